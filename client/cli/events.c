#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/command.h"
#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "protocol/utf8.h"

static void print_word(char *text, char after) {
	if (text) {
		utf8_make_printable(text);
	}
	printf("%s%c", text && *text ? text : "-", after);
}

static void print_coordinate(double number) {
	if (isnan(number)) {
		print_word(NULL, ' ');
	} else {
		printf("%.15g ", number);
	}
}

/* The id comes last, so that `read` takes all of one that has spaces. */
static void print_event(const struct cli *cli, const char *line) {
	cJSON *event = reply_parse(line);
	char *name = json_string(event, "event"), *id = json_string(event, "id");
	if (name && cli->flags[FLAG_JSON]) {
		json_print(line, strlen(line));
	} else if (name) {
		print_word(name, ' ');
		print_coordinate(json_number(event, "x"));
		print_coordinate(json_number(event, "y"));
		print_word(id ? id : json_string(event, "key"), '\n');
	}
	cJSON_Delete(event);
}

static void print_change(const struct cli *cli, const char *line) {
	cJSON *event = reply_parse(line);
	if (json_string(event, "id") && strcmp(json_string(event, "id"), cli->words[1]) == 0) {
		reply_print_value(event);
	}
	cJSON_Delete(event);
}

typedef void print_function(const struct cli *cli, const char *line);

/* Prints events until the reader of the output leaves, as head does, or the output fails. */
static void follow(struct cli *cli, const struct buffer *subscribe, print_function *print) {
	struct link *link = &cli->link;
	for (;;) {
		for (const char *line; (line = link_take_line(link));) {
			print(cli, line);
		}
		struct pollfd output = {STDOUT_FILENO};
		if (fflush(stdout) != 0) {
			return;
		}
		if (link_wait(link, &output, INFINITY) == LINK_BACK &&
		    !link_write_line(link, subscribe->data, subscribe->length)) {
			link_close(link);
		}
		if (output.revents) {
			return;
		}
	}
}

static enum status subscribe(struct cli *cli, char *const *words, int count,
                             print_function *print) {
	struct command command;
	struct fault fault;
	struct buffer line = {0};
	enum status status;
	if (!command_parse(&command, words, count, &fault) || !command_write(&command, &line, &fault)) {
		status = report_fault(&fault);
	} else if (cli->flags[FLAG_PRINT]) {
		status = json_print_command(line.data, line.length);
	} else if (!(status = reply_ask(&cli->link, line.data, line.length, NULL))) {
		follow(cli, &line, print);
	}
	buffer_finish(&line);
	command_finish(&command);
	return status;
}

enum status run_events(struct cli *cli) {
	cli->words[0] = "subscribe";
	return subscribe(cli, cli->words, cli->word_count, print_event);
}

enum status run_follow(struct cli *cli) {
	if (cli->word_count != 2) {
		return report(STATUS_USAGE, "follow takes one control's id, as in scanout follow dimmer");
	}
	return subscribe(cli, (char *[]){"subscribe", "events=change"}, 2, print_change);
}
