#include "client/run/timetable.h"

#include <stdlib.h>

#include "protocol/json.h"
#include "protocol/json_writer.h"

/* Longer ago than any line's latest time. */
#define REPLAY_SECONDS (9 * 86400)

struct occurrence {
	time_t moment;
	struct entry *entry;
};

/* Times that the clocks skip all fall on one moment, and keep their order. */
static int compare_occurrences(const void *a, const void *b) {
	const struct occurrence *first = a, *second = b;
	if (first->moment != second->moment) {
		return first->moment < second->moment ? -1 : 1;
	}
	int minutes = first->entry->schedule.minute - second->entry->schedule.minute;
	return minutes ? minutes : (int)(first->entry - second->entry);
}

static void add_occurrence(struct frame *frame, struct occurrence occurrence, time_t now) {
	struct entry *entry = occurrence.entry;
	struct command command;
	struct fault fault;
	bool opened = entry_open_command(entry, &command, &fault);
	command.link = frame->file->link;
	if (opened && (!entry->file || entry_attach_file(&command, entry->file, &fault))) {
		/* A notice that is replayed must not get its whole ttl again. */
		if (json_member(entry->fields, "ttl") && !json_member(entry->fields, "age")) {
			json_put_number(&command.json, fields[F_AGE].name, now - occurrence.moment);
		}
		frame_add_command(frame, entry, &command);
	} else {
		screen_file_report(frame->file, entry->line, fault.message);
	}
	command_finish(&command);
}

static void add_since(struct frame *frame, time_t since, time_t now, timetable_filter_fn *filter,
                      const void *data) {
	struct buffer due = {0};
	struct entry *entry;
	for (size_t i = 0; (entry = entry_list_at_line(&frame->file->entries, i)); i++) {
		if (!filter || filter(entry, data)) {
			struct occurrence latest = {schedule_latest(&entry->schedule, now), entry};
			buffer_append(&due, &latest, latest.moment > since ? sizeof latest : 0);
		}
	}
	struct occurrence *occurrences = (struct occurrence *)due.data;
	size_t count = due.length / sizeof *occurrences;
	if (count) {
		qsort(occurrences, count, sizeof *occurrences, compare_occurrences);
	}
	for (size_t i = 0; i < count; i++) {
		add_occurrence(frame, occurrences[i], now);
	}
	frame->json.failed |= due.failed;
	buffer_finish(&due);
}

void timetable_add_due(struct frame *frame, time_t since, time_t now) {
	add_since(frame, since, now, NULL, NULL);
}

void timetable_add_replay(struct frame *frame, time_t now, timetable_filter_fn *filter,
                          const void *data) {
	add_since(frame, now - REPLAY_SECONDS, now, filter, data);
}
