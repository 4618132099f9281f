#include "client/cli/sender.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/connection/reply.h"

struct note {
	struct source source;
	size_t command_count; /* In the line, if this is its first command. */
};

static void worsen(struct sender *sender, enum status status) {
	sender->status = MAX(sender->status, status);
}

static struct note *note_at(const struct sender *sender, size_t index) {
	return (struct note *)sender->notes.data + index;
}

static size_t note_count(const struct sender *sender) {
	return sender->notes.length / sizeof(struct note);
}

static void refuse(struct sender *sender, struct source source, const char *message) {
	worsen(sender, report(STATUS_REFUSED, "%s:%lu: %s", source.name, source.line, message));
}

void sender_refuse(struct sender *sender, const struct fault *fault, struct source source) {
	source.line += fault->line ? fault->line - 1 : 0;
	refuse(sender, source, fault->message);
	sender->batch_failed = true;
}

void sender_fail(struct sender *sender, const struct fault *fault) {
	worsen(sender, report_fault(fault));
	sender->batch_failed = true;
}

bool sender_init(struct sender *sender, struct cli *cli) {
	*sender = (struct sender){cli, cli->flags[FLAG_PRINT] ? STATUS_DONE : link_open(&cli->link)};
	return !sender->status;
}

void sender_add(struct sender *sender, const char *json, size_t bytes, struct source source) {
	struct fault fault;
	if (sender->cli->flags[FLAG_PRINT] && !json_check_command(json, bytes, &fault)) {
		sender_refuse(sender, &fault, source);
		return;
	}
	if (sender->in_batch && sender->batch_count++) {
		buffer_append_text(&sender->unsent, ",");
	}
	json_compact(&sender->unsent, json, bytes);
	buffer_append_text(&sender->unsent, sender->in_batch ? "" : "\n");
	buffer_append(&sender->notes, &(struct note){source, 1}, sizeof(struct note));
}

void sender_open_batch(struct sender *sender) {
	sender->in_batch = true;
	sender->batch_failed = false;
	sender->batch_start = sender->unsent.length;
	sender->batch_count = 0;
	buffer_append_text(&sender->unsent, "[");
}

void sender_close_batch(struct sender *sender) {
	sender->in_batch = false;
	if (sender->notes.failed) {
		return;
	}
	size_t first = note_count(sender) - sender->batch_count;
	if (!sender->batch_failed && sender->batch_count) {
		note_at(sender, first)->command_count = sender->batch_count;
		buffer_append_text(&sender->unsent, "]\n");
	} else {
		sender->notes.length = first * sizeof(struct note);
		sender->unsent.length = sender->batch_start;
	}
}

void sender_warn(struct source source, const char *message) {
	report(STATUS_DONE, "%s:%lu: warning: %s", source.name, source.line, message);
}

/* Where the command was written that an item of a batch's `errors` or `warnings` is about. */
static struct source source_of(const cJSON *item, const struct note *notes) {
	double index = json_number(item, "index");
	return notes[index >= 0 && index < notes->command_count ? (size_t)index : 0].source;
}

static void refuse_each(struct sender *sender, const cJSON *reply, const struct note *notes) {
	const cJSON *errors = json_member(reply, "errors");
	if (!errors || !errors->child) {
		refuse(sender, notes->source, reply_error(reply));
		return;
	}
	for (const cJSON *error = errors->child; error; error = error->next) {
		const char *message = json_string(error, "message");
		refuse(sender, source_of(error, notes), message ? message : reply_error(reply));
	}
}

static void warn_each(const cJSON *reply, const struct note *notes) {
	const cJSON *warnings = json_member(reply, "warnings");
	if (!warnings || !warnings->child) {
		sender_warn(notes->source, reply_warning(reply));
		return;
	}
	for (const cJSON *warning = warnings->child; warning; warning = warning->next) {
		const char *message = json_string(warning, "message");
		sender_warn(source_of(warning, notes), message ? message : reply_warning(reply));
	}
}

static bool has_results(const cJSON *reply) {
	static const char *const routine[] = {"ok",     "applied", "error",
	                                      "errors", "warning", "warnings"};
	size_t count = 0;
	for (size_t i = 0; i < ARRAY_LENGTH(routine); i++) {
		count += json_member(reply, routine[i]) != NULL;
	}
	return count < (size_t)cJSON_GetArraySize(reply);
}

/* The notes of the oldest line that was waiting for its answer. NULL if none was. */
static const struct note *take_notes(struct sender *sender) {
	if (sender->answered == note_count(sender)) {
		return NULL;
	}
	const struct note *notes = note_at(sender, sender->answered);
	sender->answered += notes->command_count;
	return notes;
}

/* The daemon discards answers when this program is held up for long by its own output. */
static void skip_dropped(struct sender *sender, double count) {
	const struct note *first = take_notes(sender);
	for (size_t skipped = 1; skipped < count && take_notes(sender); skipped++) {
	}
	if (first) {
		refuse(sender, first->source, "answers from here on were lost: the output was not read");
	}
}

static void take_reply(struct sender *sender, const char *line) {
	if (strcmp(line, REPLY_OK) == 0) {
		take_notes(sender);
		return;
	}
	cJSON *reply = reply_parse(line);
	if (!reply) {
		worsen(sender, STATUS_NO_DAEMON);
		return;
	}
	const char *event = json_string(reply, "event");
	const struct note *notes = event ? NULL : take_notes(sender);
	if (event && strcmp(event, "dropped") == 0) {
		skip_dropped(sender, json_number(reply, "count"));
	} else if (has_results(reply) && !json_print(line, strlen(line))) {
		worsen(sender, STATUS_REFUSED);
	}
	if (notes && reply_warning(reply)) {
		warn_each(reply, notes);
	}
	if (notes && reply_error(reply)) {
		refuse_each(sender, reply, notes);
	}
	cJSON_Delete(reply);
}

static bool is_readable(const struct link *link) {
	return link->fd >= 0 && poll(&(struct pollfd){link->fd, POLLIN}, 1, 0) > 0;
}

/* `sent` notes are owed an answer. A daemon that leaves owing none may be back for the next. */
static void take_replies(struct sender *sender, size_t sent, bool wait) {
	struct link *link = &sender->cli->link;
	while (sender->status != STATUS_NO_DAEMON) {
		const char *line = link_take_line(link);
		if (line) {
			take_reply(sender, line);
		} else if (!(wait && sender->answered < sent) && !is_readable(link)) {
			break;
		} else if (!link_receive(link)) {
			worsen(sender, sender->answered < sent ? link_lost(link) : STATUS_DONE);
			link_close(link);
		}
	}
}

static bool transmit(struct sender *sender, bool wait) {
	struct link *link = &sender->cli->link;
	take_replies(sender, sender->sent, false);
	if (sender->unsent.length && sender->status != STATUS_NO_DAEMON) {
		enum status status = link_open(link);
		if (status) {
			worsen(sender, status);
			return false;
		}
		/* If the daemon went away, what it did answer is still to be read. */
		wait |= !link_write(link, sender->unsent.data, sender->unsent.length);
	}
	take_replies(sender, note_count(sender), wait);
	return sender->status != STATUS_NO_DAEMON;
}

bool sender_flush(struct sender *sender, bool wait) {
	if (sender->stopped || sender->in_batch) {
		return !sender->stopped;
	}
	if (sender->unsent.failed || sender->notes.failed) {
		worsen(sender, report_no_memory());
		sender->stopped = true;
	} else if (!sender->cli->flags[FLAG_PRINT]) {
		sender->stopped = !transmit(sender, wait);
	} else if (sender->unsent.length) {
		fwrite(sender->unsent.data, 1, sender->unsent.length, stdout);
		sender->answered = note_count(sender);
	}
	buffer_truncate(&sender->unsent, 0);
	buffer_consume(&sender->notes, sender->answered * sizeof(struct note));
	sender->answered = 0;
	sender->sent = note_count(sender);
	fflush(stdout);
	return !sender->stopped;
}

enum status sender_finish(struct sender *sender) {
	sender_flush(sender, true);
	buffer_finish(&sender->unsent);
	buffer_finish(&sender->notes);
	return sender->status;
}
