#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/input.h"
#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "client/data/binding.h"
#include "client/data/stream.h"

/* A message that has waited less is sent as new. */
#define LEAST_AGE_SECONDS 0.05

struct feed {
	struct link *link;
	/* Every message carries all its fields, so the object comes back whole after a restart. */
	struct command command;
	double given_age;
	struct stream stream;
	struct buffer line; /* The command that is being sent. */
	bool prints;
	bool has_backlog;                  /* Messages are waiting for the daemon. */
	char warning[FAULT_MESSAGE_BYTES]; /* The latest, which is not printed again for each line. */
	enum status status;
};

static void refuse_line(struct feed *feed, unsigned long line, const char *message) {
	feed->status = report(STATUS_REFUSED, "stdin:%lu: %s", line, message);
}

static void pass_on_warning(struct feed *feed, unsigned long line, const char *warning) {
	if (warning && strcmp(warning, feed->warning) != 0) {
		report(STATUS_DONE, "stdin:%lu: warning: %s", line, warning);
	}
	snprintf(feed->warning, sizeof feed->warning, "%s", warning ? warning : "");
}

static void report_absence(const struct feed *feed) {
	report(STATUS_DONE, "the daemon %s; waiting for it",
	       feed->link->timed_out ? "does not answer" : "went away");
}

static bool write_line(struct feed *feed, const struct command *command, struct fault *fault) {
	buffer_truncate(&feed->line, 0);
	return command_write(command, &feed->line, fault);
}

/* Sends the line, and returns the reply. NULL if the daemon went away. */
static cJSON *exchange(struct feed *feed) {
	const char *answer = reply_await(feed->link, feed->line.data, feed->line.length);
	cJSON *reply = answer ? reply_parse(answer) : NULL;
	if (!reply) {
		report_absence(feed);
		link_close(feed->link);
	}
	return reply;
}

static bool put_age(const struct feed *feed, struct command *command, double waited,
                    struct fault *fault) {
	long long milliseconds = (long long)(waited * 1e3 + 0.5);
	return waited < LEAST_AGE_SECONDS ||
	       command_put(command, fields[F_AGE].name,
	                   cJSON_CreateNumber(feed->given_age + (double)milliseconds / 1e3), fault);
}

/* A line is only text, unless the command says how to read it or what to take of it. */
static bool bind_message(struct command *command, const struct stream_message *message,
                         struct fault *fault) {
	struct data_request request = {
		command->reading, .now = (double)time(NULL), .warning = command->warning,
		.warning_bytes = sizeof command->warning,
		.fallback =
			command->reading.pick || command->reading.by ? FALLBACK_JSON_OR_TEXT : FALLBACK_TEXT};
	cJSON *data = stream_parse(message, &request, fault);
	bool valid = data && binding_append(command, data, fault);
	cJSON_Delete(data);
	return valid;
}

/* False if the daemon is away. */
static bool send_line(struct feed *feed, unsigned long number, const char *warning) {
	cJSON *reply = feed->prints ? NULL : exchange(feed);
	if (feed->prints) {
		json_print(feed->line.data, feed->line.length);
	} else if (!reply) {
		return false;
	} else if (reply_error(reply)) {
		refuse_line(feed, number, reply_error(reply));
	}
	pass_on_warning(feed, number, *warning ? warning : reply_warning(reply));
	cJSON_Delete(reply);
	return true;
}

/* False if the daemon is away. With --print there is none to wait for, so nothing has an age. */
static bool deliver(struct feed *feed, const struct stream_message *message) {
	if (!feed->prints && feed->link->fd < 0) {
		return false;
	}
	struct command command;
	struct fault fault;
	double waited = feed->prints ? 0 : link_clock_seconds() - message->arrival;
	bool valid = (command_copy(&command, &feed->command) || fault_no_memory(&fault)) &&
	             bind_message(&command, message, &fault) &&
	             put_age(feed, &command, waited, &fault) && write_line(feed, &command, &fault) &&
	             (!feed->prints || json_check_command(feed->line.data, feed->line.length, &fault));
	if (!valid) {
		refuse_line(feed, message->line, fault.message);
	}
	bool is_done = !valid || send_line(feed, message->line, command.warning);
	command_finish(&command);
	return is_done;
}

/* Delivers messages until there are no more, or the daemon is away. */
static void deliver_all(struct feed *feed) {
	struct stream_message message;
	while ((feed->has_backlog = stream_peek(&feed->stream, link_clock_seconds(), &message)) &&
	       deliver(feed, &message)) {
		stream_pop(&feed->stream);
	}
	fflush(stdout);
}

static bool is_widget(const struct feed *feed) {
	return feed->command.op->flags & OP_IS_WIDGET;
}

/* Waits for something to do, and looks after the connection. True if there is input to read. */
static bool await_input(struct feed *feed) {
	struct pollfd input = {STDIN_FILENO, POLLIN};
	double due = stream_due(&feed->stream);
	if (feed->prints) {
		return poll(&input, 1, link_milliseconds_until(due)) > 0;
	}
	enum link_change change = link_wait(feed->link, &input, due);
	if (change == LINK_LOST) {
		report_absence(feed);
	}
	/* A daemon that has come back may have lost the widget, which should show before its next line.
	 */
	if (change == LINK_BACK && is_widget(feed) && !feed->has_backlog &&
	    write_line(feed, &feed->command, &(struct fault){0})) {
		cJSON_Delete(exchange(feed));
	}
	return input.revents;
}

static enum status follow_input(struct feed *feed) {
	struct input input = {input_name("-"), STDIN_FILENO};
	struct buffer chunk = {0};
	struct fault fault;
	ssize_t count = 1;
	while (count > 0) {
		buffer_truncate(&chunk, 0);
		count = await_input(feed) ? input_read(&input, &chunk, &fault) : count;
		double now = link_clock_seconds();
		stream_add(&feed->stream, chunk.data, chunk.length, now);
		if (count == 0) {
			stream_end(&feed->stream, now);
		}
		deliver_all(feed);
	}
	buffer_finish(&chunk);
	return count < 0 ? report_fault(&fault) : STATUS_DONE;
}

/* Once the input has ended, the daemon gets only as long as --wait gives it. */
static enum status deliver_backlog(struct feed *feed) {
	enum status status = feed->has_backlog ? link_open(feed->link) : STATUS_DONE;
	if (status) {
		return status;
	}
	deliver_all(feed);
	return feed->has_backlog ? STATUS_NO_DAEMON : feed->status;
}

/* A widget shows at once, with no value yet. */
static enum status begin(struct feed *feed) {
	if (feed->prints) {
		return STATUS_DONE;
	}
	return is_widget(feed) ? reply_ask(feed->link, feed->line.data, feed->line.length, NULL)
	                       : link_open(feed->link);
}

static bool check_command(const struct command *command, struct fault *fault) {
	const struct op *op = command->op;
	enum field_id field = command_fed_field(op);
	const struct parser *parser =
		command->reading.format ? parser_find(command->reading.format) : NULL;
	if (!field && !(parser && command_takes_format(op))) {
		return fault_usage(fault, "%s has no value or text to feed", op->name);
	}
	if (!command_has(command, "id")) {
		return fault_usage(fault, "feed needs an id, as in scanout feed %s NAME", op->name);
	}
	if (command->file || (field && command_has(command, fields[field].name)) ||
	    command_has(command, "values")) {
		return fault_usage(fault, "feed takes each %s from standard input, and from nowhere else",
		                   field ? fields[field].name : "message");
	}
	if (parser && parser->framing == FRAMING_NONE) {
		return fault_usage(fault, "format=%s is for a whole file: give file=-, without feed",
		                   parser->name);
	}
	return read_options_check(&command->reading, fault);
}

/* A fault in the fields would refuse every line, so they are checked first. */
static bool prepare(struct feed *feed, struct fault *fault) {
	const struct command *command = &feed->command;
	if (!check_command(command, fault) || !write_line(feed, command, fault) ||
	    !json_check_command(feed->line.data, feed->line.length, fault)) {
		return false;
	}
	struct buffer age = {0};
	command_decode(command, F_AGE, &age);
	feed->given_age = age.length ? ((const struct value *)age.data)->number : 0;
	buffer_finish(&age);
	stream_init(&feed->stream, &command->reading, shape_of(command->op) == SHAPE_LINES);
	return true;
}

enum status run_feed(struct cli *cli) {
	if (cli->word_count < 2) {
		return report(STATUS_USAGE, "feed needs an op and an id, as in scanout feed chart load");
	}
	struct feed feed = {.link = &cli->link, .prints = cli->flags[FLAG_PRINT]};
	struct fault fault;
	bool valid = command_parse(&feed.command, cli->words + 1, cli->word_count - 1, &fault) &&
	             prepare(&feed, &fault);
	enum status status = valid ? begin(&feed) : report_fault(&fault);
	status = status ? status : follow_input(&feed);
	status = status ? status : deliver_backlog(&feed);
	stream_finish(&feed.stream);
	buffer_finish(&feed.line);
	command_finish(&feed.command);
	return status;
}
