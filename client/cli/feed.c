#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/input.h"
#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "client/data/feeder.h"

struct feed {
	struct link *link;
	struct feeder feeder;
	bool prints, is_widget;
	bool has_backlog;                  /* Lines are waiting for the daemon. */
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

static void disconnect(struct feed *feed) {
	report(STATUS_DONE, "the daemon %s; waiting for it",
	       feed->link->timed_out ? "does not answer" : "went away");
	link_close(feed->link);
}

/* Sends the feeder's command, and returns the reply. NULL if the daemon went away. */
static cJSON *exchange(struct feed *feed) {
	const char *line = reply_await(feed->link, feed->feeder.json.data, feed->feeder.json.length);
	cJSON *reply = line ? reply_parse(line) : NULL;
	if (!reply) {
		disconnect(feed);
	}
	return reply;
}

/* False if the daemon is away. */
static bool send_line(struct feed *feed, unsigned long line) {
	cJSON *reply = feed->link->fd >= 0 ? exchange(feed) : NULL;
	if (!reply) {
		return false;
	}
	if (reply_error(reply)) {
		refuse_line(feed, line, reply_error(reply));
	}
	pass_on_warning(feed, line, reply_warning(reply));
	cJSON_Delete(reply);
	return true;
}

static void print_line(struct feed *feed, unsigned long line) {
	const struct buffer *json = &feed->feeder.json;
	struct fault fault;
	if (json_check_command(json->data, json->length, &fault)) {
		json_print(json->data, json->length);
	} else {
		refuse_line(feed, line, fault.message);
	}
}

/* Delivers lines until there are no more, or the daemon is away. */
static void deliver_lines(struct feed *feed, double arrival) {
	unsigned long line;
	struct fault fault;
	enum feeder_result result;
	/* With --print there is no daemon to wait for, so no line has an age. */
	while ((result = feeder_peek(&feed->feeder, feed->prints ? arrival : link_clock_seconds(),
	                             &line, &fault)) != FEEDER_EMPTY) {
		if (result == FEEDER_BAD_LINE) {
			refuse_line(feed, line, fault.message);
		} else if (feed->prints) {
			print_line(feed, line);
		} else if (!send_line(feed, line)) {
			break;
		}
		feeder_pop(&feed->feeder);
	}
	feed->has_backlog = result != FEEDER_EMPTY;
	fflush(stdout);
}

/* A daemon that has come back may have lost the widget, which should show before its next line. */
static void reconnect(struct feed *feed) {
	if (link_try(feed->link) && feed->is_widget && !feed->has_backlog &&
	    feeder_fields(&feed->feeder)) {
		cJSON_Delete(exchange(feed));
	}
}

/* Waits for something to do, and looks after the connection. True if there is input to read. */
static bool await_input(struct feed *feed) {
	struct link *link = feed->link;
	bool away = !feed->prints && link->fd < 0;
	struct pollfd ready[] = {{STDIN_FILENO, POLLIN}, {link->fd, POLLIN}};
	poll(ready, ARRAY_LENGTH(ready),
	     away ? LINK_RETRY_MILLISECONDS : link_milliseconds_until(feeder_due(&feed->feeder)));
	if (ready[1].revents && !link_receive(link)) {
		disconnect(feed);
	}
	return ready[0].revents;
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
		feeder_add(&feed->feeder, chunk.data, chunk.length, now);
		if (count == 0) {
			feeder_end(&feed->feeder, now);
		} else if (!feed->prints && feed->link->fd < 0) {
			reconnect(feed);
		}
		deliver_lines(feed, now);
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
	deliver_lines(feed, link_clock_seconds());
	return feed->has_backlog ? STATUS_NO_DAEMON : feed->status;
}

/* A widget shows at once, with no value yet. */
static enum status begin(struct feed *feed) {
	if (feed->prints) {
		return STATUS_DONE;
	}
	if (!feed->is_widget) {
		return link_open(feed->link);
	}
	const struct buffer *json = &feed->feeder.json;
	return feeder_fields(&feed->feeder) ? reply_ask(feed->link, json->data, json->length, NULL)
	                                    : report_no_memory();
}

enum status run_feed(struct cli *cli) {
	if (cli->word_count < 2) {
		return report(STATUS_USAGE, "feed needs an op and an id, as in scanout feed chart load");
	}
	struct feed feed = {.link = &cli->link, .prints = cli->flags[FLAG_PRINT]};
	struct command command;
	struct fault fault;
	bool valid = command_parse(&command, cli->words + 1, cli->word_count - 1, &fault) &&
	             feeder_init(&feed.feeder, &command, &fault);
	feed.is_widget = valid && command.op->flags & OP_IS_WIDGET;
	command_finish(&command);
	enum status status = valid ? begin(&feed) : report_fault(&fault);
	status = status ? status : follow_input(&feed);
	status = status ? status : deliver_backlog(&feed);
	feeder_finish(&feed.feeder);
	return status;
}
