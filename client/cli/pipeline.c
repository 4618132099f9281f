#include "client/cli/pipeline.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/connection/reply.h"

struct note {
	struct location location;
	size_t command_count; /* In the line, if this is its first command. */
};

static void worsen(struct pipeline *pipeline, enum status status) {
	pipeline->status = MAX(pipeline->status, status);
}

static struct note *note_at(const struct pipeline *pipeline, size_t index) {
	return (struct note *)pipeline->notes.data + index;
}

static size_t note_count(const struct pipeline *pipeline) {
	return pipeline->notes.length / sizeof(struct note);
}

static void refuse(struct pipeline *pipeline, struct location location, const char *message) {
	worsen(pipeline, report(STATUS_REFUSED, "%s:%lu: %s", location.name, location.line, message));
}

void pipeline_refuse(struct pipeline *pipeline, const struct fault *fault,
                     struct location location) {
	location.line += fault->line ? fault->line - 1 : 0;
	refuse(pipeline, location, fault->message);
	pipeline->batch_failed = true;
}

void pipeline_fail(struct pipeline *pipeline, const struct fault *fault) {
	worsen(pipeline, report_fault(fault));
	pipeline->batch_failed = true;
}

bool pipeline_init(struct pipeline *pipeline, struct cli *cli) {
	*pipeline =
		(struct pipeline){cli, cli->flags[FLAG_PRINT] ? STATUS_DONE : link_open(&cli->link)};
	return !pipeline->status;
}

void pipeline_add(struct pipeline *pipeline, const char *json, size_t bytes,
                  struct location location) {
	struct fault fault;
	if (pipeline->cli->flags[FLAG_PRINT] && !json_check_command(json, bytes, &fault)) {
		pipeline_refuse(pipeline, &fault, location);
		return;
	}
	if (pipeline->in_batch && pipeline->batch_count++) {
		buffer_append_text(&pipeline->unsent, ",");
	}
	json_compact(&pipeline->unsent, json, bytes);
	buffer_append_text(&pipeline->unsent, pipeline->in_batch ? "" : "\n");
	buffer_append(&pipeline->notes, &(struct note){location, 1}, sizeof(struct note));
}

void pipeline_open_batch(struct pipeline *pipeline) {
	pipeline->in_batch = true;
	pipeline->batch_failed = false;
	pipeline->batch_start = pipeline->unsent.length;
	pipeline->batch_count = 0;
	buffer_append_text(&pipeline->unsent, "[");
}

void pipeline_close_batch(struct pipeline *pipeline) {
	pipeline->in_batch = false;
	if (pipeline->notes.failed) {
		return;
	}
	size_t first = note_count(pipeline) - pipeline->batch_count;
	if (!pipeline->batch_failed && pipeline->batch_count) {
		note_at(pipeline, first)->command_count = pipeline->batch_count;
		buffer_append_text(&pipeline->unsent, "]\n");
	} else {
		pipeline->notes.length = first * sizeof(struct note);
		pipeline->unsent.length = pipeline->batch_start;
	}
}

void pipeline_warn(struct location location, const char *message) {
	report(STATUS_DONE, "%s:%lu: warning: %s", location.name, location.line, message);
}

/* Where the command was written that an item of a batch's `errors` or `warnings` is about. */
static struct location location_of(const cJSON *item, const struct note *notes) {
	double index = json_number(item, "index");
	return notes[index >= 0 && index < notes->command_count ? (size_t)index : 0].location;
}

static void refuse_each(struct pipeline *pipeline, const cJSON *reply, const struct note *notes) {
	const cJSON *errors = json_member(reply, "errors");
	if (!errors || !errors->child) {
		refuse(pipeline, notes->location, reply_error(reply));
		return;
	}
	for (const cJSON *error = errors->child; error; error = error->next) {
		const char *message = json_string(error, "message");
		refuse(pipeline, location_of(error, notes), message ? message : reply_error(reply));
	}
}

static void warn_each(const cJSON *reply, const struct note *notes) {
	const cJSON *warnings = json_member(reply, "warnings");
	if (!warnings || !warnings->child) {
		pipeline_warn(notes->location, reply_warning(reply));
		return;
	}
	for (const cJSON *warning = warnings->child; warning; warning = warning->next) {
		const char *message = json_string(warning, "message");
		pipeline_warn(location_of(warning, notes), message ? message : reply_warning(reply));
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
static const struct note *take_notes(struct pipeline *pipeline) {
	if (pipeline->answered == note_count(pipeline)) {
		return NULL;
	}
	const struct note *notes = note_at(pipeline, pipeline->answered);
	pipeline->answered += notes->command_count;
	return notes;
}

/* The daemon discards answers when this program is held up for long by its own output. */
static void skip_dropped(struct pipeline *pipeline, double count) {
	const struct note *first = take_notes(pipeline);
	for (size_t skipped = 1; skipped < count && take_notes(pipeline); skipped++) {
	}
	if (first) {
		refuse(pipeline, first->location,
		       "answers from here on were lost: the output was not read");
	}
}

static void take_reply(struct pipeline *pipeline, const char *line) {
	if (strcmp(line, REPLY_OK) == 0) {
		take_notes(pipeline);
		return;
	}
	cJSON *reply = reply_parse(line);
	if (!reply) {
		worsen(pipeline, STATUS_NO_DAEMON);
		return;
	}
	const char *event = json_string(reply, "event");
	const struct note *notes = event ? NULL : take_notes(pipeline);
	if (event && strcmp(event, "dropped") == 0) {
		skip_dropped(pipeline, json_number(reply, "count"));
	} else if (has_results(reply) && !json_print(line, strlen(line))) {
		worsen(pipeline, STATUS_REFUSED);
	}
	if (notes && reply_warning(reply)) {
		warn_each(reply, notes);
	}
	if (notes && reply_error(reply)) {
		refuse_each(pipeline, reply, notes);
	}
	cJSON_Delete(reply);
}

static bool is_readable(const struct link *link) {
	return link->fd >= 0 && poll(&(struct pollfd){link->fd, POLLIN}, 1, 0) > 0;
}

/* `sent` notes are owed an answer. A daemon that leaves owing none may be back for the next. */
static void take_replies(struct pipeline *pipeline, size_t sent, bool wait) {
	struct link *link = &pipeline->cli->link;
	while (pipeline->status != STATUS_NO_DAEMON) {
		const char *line = link_take_line(link);
		if (line) {
			take_reply(pipeline, line);
		} else if (!(wait && pipeline->answered < sent) && !is_readable(link)) {
			break;
		} else if (!link_receive(link)) {
			worsen(pipeline, pipeline->answered < sent ? link_lost(link) : STATUS_DONE);
			link_close(link);
		}
	}
}

static bool transmit(struct pipeline *pipeline, bool wait) {
	struct link *link = &pipeline->cli->link;
	take_replies(pipeline, pipeline->sent, false);
	if (pipeline->unsent.length && pipeline->status != STATUS_NO_DAEMON) {
		enum status status = link_open(link);
		if (status) {
			worsen(pipeline, status);
			return false;
		}
		/* If the daemon went away, what it did answer is still to be read. */
		wait |= !link_write(link, pipeline->unsent.data, pipeline->unsent.length);
	}
	take_replies(pipeline, note_count(pipeline), wait);
	return pipeline->status != STATUS_NO_DAEMON;
}

bool pipeline_flush(struct pipeline *pipeline, bool wait) {
	if (pipeline->stopped || pipeline->in_batch) {
		return !pipeline->stopped;
	}
	if (pipeline->unsent.failed || pipeline->notes.failed) {
		worsen(pipeline, report_no_memory());
		pipeline->stopped = true;
	} else if (!pipeline->cli->flags[FLAG_PRINT]) {
		pipeline->stopped = !transmit(pipeline, wait);
	} else if (pipeline->unsent.length) {
		fwrite(pipeline->unsent.data, 1, pipeline->unsent.length, stdout);
		pipeline->answered = note_count(pipeline);
	}
	buffer_truncate(&pipeline->unsent, 0);
	buffer_consume(&pipeline->notes, pipeline->answered * sizeof(struct note));
	pipeline->answered = 0;
	pipeline->sent = note_count(pipeline);
	fflush(stdout);
	return !pipeline->stopped;
}

enum status pipeline_finish(struct pipeline *pipeline) {
	pipeline_flush(pipeline, true);
	buffer_finish(&pipeline->unsent);
	buffer_finish(&pipeline->notes);
	return pipeline->status;
}
