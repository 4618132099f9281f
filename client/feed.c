#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/cli.h"
#include "client/command.h"
#include "client/input.h"
#include "client/json_text.h"
#include "client/reply.h"
#include "protocol/json_writer.h"
#include "protocol/utf8.h"

/* How much input is kept for a daemon that is away. The oldest lines go first. */
#define BACKLOG_BYTES (1 << 20)

struct feed {
	struct cli *cli;
	struct command command;
	const char *field; /* The one that each line is for. */
	struct buffer json, text;
	struct buffer backlog; /* Input that has not been delivered. */
	unsigned long line;    /* The number of the first line in the backlog. */
	bool skipping;         /* The rest of a line that was too long. */
	bool after_return;
	double arrival_seconds, age_seconds;
	enum status status;
};

static bool prepare(struct feed *feed, struct fault *fault) {
	const struct command *command = &feed->command;
	const struct op *op = command->op;
	enum field_id field = command_fed_field(op);
	if (!field) {
		return fault_usage(fault, "%s has no value or text to feed", op->name);
	}
	feed->field = fields[field].name;
	if (!command->given[F_ID]) {
		return fault_usage(fault, "feed needs an id, as in scanout feed %s NAME", op->name);
	}
	if (command->given[field] || command->file || command->given[command_field(op, "values")]) {
		return fault_usage(fault, "feed takes each %s from standard input, and from nowhere else",
		                   feed->field);
	}
	return !command->json.failed || fault_no_memory(fault);
}

/*
 * Every line carries all the fields, so the object comes back whole after a restart or a clear.
 * `text` is NULL for the fields alone.
 */
static void compose(struct feed *feed, const char *text) {
	buffer_truncate(&feed->json, 0);
	json_compact(&feed->json, feed->command.json.data, feed->command.json.length);
	if (text) {
		json_put_string(&feed->json, feed->field, text);
	}
	/* What waited for the daemon must not pass for a new reading. */
	if (text && feed->age_seconds > 0 && !feed->command.given[F_AGE]) {
		json_put_number(&feed->json, fields[F_AGE].name, feed->age_seconds);
	}
	json_close(&feed->json, '}');
}

static void warn(struct feed *feed, const char *message) {
	feed->status = report(STATUS_REFUSED, "stdin:%lu: %s", feed->line, message);
}

static void disconnect(struct feed *feed) {
	link_close(&feed->cli->link);
	report(STATUS_DONE, "the daemon went away; waiting for it");
}

/* False if the daemon went away. */
static bool deliver(struct feed *feed, const char *text) {
	compose(feed, text);
	const struct buffer *json = &feed->json;
	struct fault fault;
	if (json->failed) {
		warn(feed, "out of memory");
	} else if (!feed->cli->flags[FLAG_PRINT]) {
		const char *line = reply_await(&feed->cli->link, json->data, json->length);
		cJSON *reply = line ? reply_parse(line) : NULL;
		if (!reply) {
			disconnect(feed);
			return false;
		}
		if (reply_error(reply)) {
			warn(feed, reply_error(reply));
		}
		cJSON_Delete(reply);
	} else if (json_check_command(json->data, json->length, &fault)) {
		json_print(json->data, json->length);
	} else {
		warn(feed, fault.message);
	}
	return true;
}

static bool deliver_line(struct feed *feed, const char *line, size_t length) {
	size_t start = utf8_bom_bytes(line, length);
	buffer_truncate(&feed->text, 0);
	buffer_append(&feed->text, line + start, length - start);
	buffer_append(&feed->text, "", 1);
	if (feed->text.failed) {
		warn(feed, "out of memory");
		return true;
	}
	/* A NUL would cut the text short. As an invalid byte, it is replaced like any other. */
	for (char *at = feed->text.data; (at += strlen(at)) < feed->text.data + length - start;) {
		*at = '\xff';
	}
	return deliver(feed, feed->text.data);
}

static bool is_online(const struct feed *feed) {
	return feed->cli->flags[FLAG_PRINT] || feed->cli->link.fd >= 0;
}

static void work_off_backlog(struct feed *feed) {
	struct buffer *backlog = &feed->backlog;
	size_t done = 0;
	for (const char *end; done < backlog->length &&
	                      (end = memchr(backlog->data + done, '\n', backlog->length - done));
	     done = end + 1 - backlog->data, feed->line++, feed->skipping = false) {
		const char *line = backlog->data + done;
		if (feed->skipping || (is_online(feed) && deliver_line(feed, line, end - line))) {
			continue;
		}
		if (backlog->length - done <= BACKLOG_BYTES) {
			break;
		}
	}
	buffer_consume(backlog, done);
	if (backlog->length > BACKLOG_BYTES) {
		if (!feed->skipping) {
			warn(feed, "the line is far past the limit of 64 KiB for a text");
		}
		feed->skipping = true;
		buffer_truncate(backlog, 0);
	}
	fflush(stdout);
}

static bool is_widget(const struct feed *feed) {
	return feed->command.op->flags & OP_IS_WIDGET;
}

static void resume(struct feed *feed) {
	if (!is_widget(feed) || deliver(feed, NULL)) {
		feed->age_seconds = link_clock_seconds() - feed->arrival_seconds;
		work_off_backlog(feed);
		feed->age_seconds = 0;
	}
}

/* Returns once there is input, and looks after the connection until then. */
static void await_input(struct feed *feed) {
	struct link *link = &feed->cli->link;
	struct pollfd ready[2];
	do {
		ready[0] = (struct pollfd){STDIN_FILENO, POLLIN};
		ready[1] = (struct pollfd){link->fd, POLLIN};
		poll(ready, 2, is_online(feed) ? -1 : LINK_RETRY_MILLISECONDS);
		if (ready[1].revents && !link_receive(link)) {
			disconnect(feed);
		}
		if (!is_online(feed) && link_try(link)) {
			resume(feed);
		}
	} while (!ready[0].revents);
}

/* Serial devices and progress meters end a line with CR alone, and it must not wait for an LF. */
static void unify_line_ends(struct feed *feed, size_t start) {
	struct buffer *backlog = &feed->backlog;
	size_t length = start;
	for (size_t at = start; at < backlog->length; at++) {
		char c = backlog->data[at];
		if (c != '\n' || !feed->after_return) {
			backlog->data[length++] = c == '\r' ? '\n' : c;
		}
		feed->after_return = c == '\r';
	}
	backlog->length = length;
}

static enum status pump(struct feed *feed) {
	struct input input = {input_name("-"), STDIN_FILENO};
	struct buffer *backlog = &feed->backlog;
	struct fault fault;
	for (ssize_t count = 1; count; work_off_backlog(feed)) {
		await_input(feed);
		if ((count = input_read(&input, backlog, &fault)) < 0) {
			return report_fault(&fault);
		}
		if (count) {
			unify_line_ends(feed, backlog->length - count);
			feed->arrival_seconds = link_clock_seconds();
		} else if (backlog->length && backlog->data[backlog->length - 1] != '\n') {
			buffer_append_text(backlog, "\n");
		}
	}
	if (!backlog->length) {
		return feed->status;
	}
	enum status status = link_open(&feed->cli->link);
	if (status) {
		return status;
	}
	resume(feed);
	return backlog->length ? STATUS_NO_DAEMON : feed->status;
}

/* A fault in the fields would refuse every line. And a widget shows at once, with no value yet. */
static enum status begin(struct feed *feed) {
	compose(feed, NULL);
	const struct buffer *json = &feed->json;
	struct fault fault;
	if (json->failed) {
		return report_no_memory();
	}
	if (!json_check_command(json->data, json->length, &fault)) {
		return report_fault(&fault);
	}
	if (feed->cli->flags[FLAG_PRINT]) {
		return STATUS_DONE;
	}
	return is_widget(feed) ? reply_ask(&feed->cli->link, json->data, json->length, NULL)
	                       : link_open(&feed->cli->link);
}

enum status run_feed(struct cli *cli) {
	if (cli->word_count < 2) {
		return report(STATUS_USAGE, "feed needs an op and an id, as in scanout feed chart load");
	}
	struct feed feed = {.cli = cli, .line = 1};
	struct fault fault;
	bool valid = command_parse(&feed.command, cli->words + 1, cli->word_count - 1, &fault) &&
	             prepare(&feed, &fault);
	enum status status = valid ? begin(&feed) : report_fault(&fault);
	status = status ? status : pump(&feed);
	command_finish(&feed.command);
	buffer_finish(&feed.json);
	buffer_finish(&feed.text);
	buffer_finish(&feed.backlog);
	return status;
}
