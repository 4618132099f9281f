#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/cli.h"
#include "client/command.h"
#include "client/json_text.h"
#include "client/reply.h"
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
static void print_event(const char *line, bool as_json) {
	cJSON *event = reply_parse(line);
	char *name = json_string(event, "event"), *id = json_string(event, "id");
	if (name && as_json) {
		json_print(line, strlen(line));
	} else if (name) {
		print_word(name, ' ');
		print_coordinate(json_number(event, "x"));
		print_coordinate(json_number(event, "y"));
		print_word(id ? id : json_string(event, "key"), '\n');
	}
	cJSON_Delete(event);
}

/* Prints events until the reader of the output leaves, as head does, or the output fails. */
static void follow(struct cli *cli, const struct buffer *subscribe) {
	struct link *link = &cli->link;
	for (;;) {
		for (const char *line; (line = link_take_line(link));) {
			print_event(line, cli->flags[FLAG_JSON]);
		}
		struct pollfd ready[] = {{STDOUT_FILENO, 0}, {link->fd, POLLIN}};
		if (fflush(stdout) != 0 ||
		    poll(ready, 2, link->fd < 0 ? LINK_RETRY_MILLISECONDS : -1) < 0 || ready[0].revents) {
			return;
		}
		bool alive = link->fd >= 0 ? link_receive(link)
		                           : link_try(link) &&
		                                 link_write_line(link, subscribe->data, subscribe->length);
		if (!alive) {
			link_close(link);
		}
	}
}

enum status run_events(struct cli *cli) {
	cli->words[0] = "subscribe";
	struct command command;
	struct fault fault;
	enum status status;
	if (!command_parse(&command, cli->words, cli->word_count, &fault) ||
	    !command_close(&command, &fault)) {
		status = report_fault(&fault);
	} else if (cli->flags[FLAG_PRINT]) {
		status = json_print_command(command.json.data, command.json.length);
	} else if (!(status = reply_ask(&cli->link, command.json.data, command.json.length, NULL))) {
		follow(cli, &command.json);
	}
	command_finish(&command);
	return status;
}
