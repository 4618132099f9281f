#include "client/run/screen_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "client/input.h"
#include "client/run/line.h"
#include "protocol/json.h"
#include "protocol/limits.h"
#include "protocol/number.h"

#define MAX_MISTAKES 20

struct reader {
	struct screen_file *file;
	struct line_context context;
	int mistakes, sources;
};

void screen_file_finish(struct screen_file *file) {
	entry_list_finish(&file->entries);
	free(file->folder);
	file->folder = NULL;
}

void screen_file_report(const struct screen_file *file, unsigned long line, const char *message) {
	if (line) {
		report(STATUS_REFUSED, "%s:%lu: %s", file->name, line, message);
	} else {
		report(STATUS_REFUSED, "%s: %s", file->name, message);
	}
}

static void refuse(struct reader *reader, unsigned long line, const struct fault *fault) {
	if (reader->mistakes++ < MAX_MISTAKES) {
		screen_file_report(reader->file, line, fault->message);
	}
}

static bool check_limits(struct reader *reader, const struct entry *entry, struct fault *fault) {
	reader->sources += (entry_has_source(entry) || entry->kind == ENTRY_AT) + (entry->on != NULL);
	if (reader->sources > SCREEN_FILE_MAX_SOURCES) {
		return fault_at(fault, 0, "this is past the limit of %d commands, files and at lines",
		                SCREEN_FILE_MAX_SOURCES);
	}
	return entry_list_count(&reader->file->entries) < LIMIT_OBJECTS ||
	       fault_at(fault, 0, "this is past the limit of %d lines", LIMIT_OBJECTS);
}

/* Returns false if the rest of the file is not worth reading. */
static bool add_line(struct reader *reader, struct script_line line, const char *source) {
	struct entry entry;
	struct fault fault;
	bool parsed = line_parse(&entry, &reader->context, line, source, &fault);
	if (!parsed || !check_limits(reader, &entry, &fault)) {
		entry_finish(&entry);
	} else if (entry_list_add(&reader->file->entries, &entry) || fault_no_memory(&fault)) {
		return true;
	}
	refuse(reader, line.number, &fault);
	return !parsed && reader->mistakes < MAX_MISTAKES;
}

static void read_lines(struct reader *reader, const char *data, size_t bytes) {
	struct script script;
	struct script_line line;
	struct fault fault;
	/* The script takes the quotes out of its text, in place. */
	char *typed = NULL;
	bool valid = script_init(&script, data, bytes, &fault) &&
	             ((typed = strdup(script.text.data)) || fault_no_memory(&fault));
	for (bool more = true;
	     more && valid && (valid = script_next(&script, &line, &fault)) && line.count;) {
		char *end = typed + (script.at - script.text.data), next = *end;
		*end = '\0';
		more = add_line(reader, line, typed + (line.words[0] - script.text.data));
		*end = next;
	}
	if (!valid) {
		refuse(reader, fault.line, &fault);
	}
	free(typed);
	script_finish(&script);
}

static void refuse_repeats(struct reader *reader) {
	const struct buffer *index = &reader->file->entries.index;
	struct entry *const *sorted = (struct entry *const *)index->data;
	for (size_t i = 1; i < index->length / sizeof *sorted; i++) {
		const struct entry *first = sorted[i - 1], *second = sorted[i];
		if (strcmp(first->key, second->key) == 0) {
			struct fault fault;
			fault_at(&fault, 0, "line %lu has %s%.128s%s already; a \\ at its end continues a line",
			         first->line, entry_id(first) ? "the id \"" : "this ",
			         entry_id(first) ? entry_id(first) : first->op->name,
			         entry_id(first) ? "\"" : "");
			refuse(reader, second->line, &fault);
		}
	}
}

/*
 * The daemon would make a missing group by itself, but with no owner and no order. As an entry, it
 * takes its first member's place, and goes with its last.
 */
static bool imply_group(struct entry_list *implied, const struct reader *reader,
                        const struct entry *member, const char *id) {
	char word[sizeof "id=" + LIMIT_NAME_BYTES], order[sizeof "order=" + NUMBER_TEXT_BYTES];
	snprintf(word, sizeof word, "id=%s", id);
	snprintf(order, sizeof order, "order=%d", reader->context.rank);
	struct script_line line = {(char *[]){"group", word, order}, 3, member->line};
	struct line_context context = reader->context;
	struct entry entry;
	if (!line_parse(&entry, &context, line, "", &(struct fault){0})) {
		entry_finish(&entry);
		return false;
	}
	entry.implied = true;
	return entry_list_add(implied, &entry);
}

static bool add_implied_groups(struct reader *reader) {
	struct entry_list *entries = &reader->file->entries, implied = {0};
	bool valid = true;
	reader->context.rank = 0;
	entry_list_for_each(entry, entries) {
		const char *id = json_string(entry->fields, "group");
		reader->context.rank += entry->kind == ENTRY_OBJECT;
		if (valid && entry->kind == ENTRY_OBJECT && id && !entry_list_find_object(entries, id)) {
			valid = imply_group(&implied, reader, entry, id);
		}
	}
	valid = valid && entry_list_index(&implied);
	struct entry **sorted = (struct entry **)implied.index.data;
	for (size_t i = implied.index.length / sizeof *sorted; valid && i-- > 0;) {
		if (i == 0 || strcmp(sorted[i - 1]->key, sorted[i]->key) != 0) {
			valid = entry_list_add(entries, sorted[i]);
			*sorted[i] = (struct entry){0};
		}
	}
	entry_list_finish(&implied);
	return valid && entry_list_index(entries);
}

/*
 * Objects of one z stack in the order that they were made, so a background that is added at the top
 * of a running file would cover the rest. Where objects can overlap, each gets a z from its rank,
 * just below the default, so that other scripts still draw on top.
 */
static bool stack_by_rank(struct entry_list *entries) {
	bool overlaps = false;
	entry_list_for_each(entry, entries) {
		bool is_tile =
			entry->op && (op_requires(entry->op, F_ID) || json_member(entry->fields, "group") ||
		                  json_member(entry->fields, "tile"));
		overlaps |= entry->kind == ENTRY_OBJECT && (!is_tile || json_member(entry->fields, "x"));
	}
	int rank = 0;
	entry_list_for_each(entry, entries) {
		char z[NUMBER_TEXT_BYTES];
		if (overlaps && entry->kind == ENTRY_OBJECT && !entry->implied &&
		    !line_add_default(entry, "z", number_format(z, (++rank - 100000) / 100000.0))) {
			return false;
		}
	}
	return true;
}

bool screen_file_parse(struct screen_file *file, const char *data, size_t bytes) {
	struct reader reader = {file, {file}};
	read_lines(&reader, data, bytes);
	bool complete = entry_list_index(&file->entries);
	refuse_repeats(&reader);
	if (reader.mistakes) {
		return false;
	}
	if (!complete || !add_implied_groups(&reader) || !stack_by_rank(&file->entries)) {
		report_no_memory();
		return false;
	}
	return true;
}

static bool read_data(struct screen_file *file, const char *path, struct buffer *data,
                      struct fault *fault) {
	struct stat status;
	if (stat(path, &status) < 0 || !(file->folder = realpath(path, NULL))) {
		return fault_at(fault, 0, "cannot read it: %s", strerror(errno));
	}
	char *slash = strrchr(file->folder, '/');
	slash[slash == file->folder] = '\0';
	if (!S_ISREG(status.st_mode)) {
		return fault_at(fault, 0, "it is not a regular file");
	}
	if (status.st_size > SCREEN_FILE_MAX_BYTES) {
		return fault_at(fault, 0, "it is past the limit of %d MiB", SCREEN_FILE_MAX_BYTES >> 20);
	}
	return input_read_all(path, data, fault) &&
	       (data->length || fault_at(fault, 0, "it is empty; for a blank screen, write a # in it"));
}

bool screen_file_read(struct screen_file *file, const char *path) {
	struct buffer data = {0};
	struct fault fault;
	bool valid = read_data(file, path, &data, &fault);
	if (!valid) {
		screen_file_report(file, 0, fault.message);
	}
	valid = valid && screen_file_parse(file, data.data, data.length);
	buffer_finish(&data);
	return valid;
}
