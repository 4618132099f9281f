/* scanout video ID file=...: the words, and what they must be. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/command.h"
#include "client/connection/reply.h"
#include "client/media/video.h"
#include "client/media/video/address.h"
#include "protocol/json.h"

/* Takes NAME=VALUE out of the words, and returns the value or NULL. */
static char *take_setting(struct cli *cli, const char *prefix) {
	for (int i = 1; i < cli->word_count; i++) {
		char *word = cli->words[i];
		if (strncmp(word, prefix, strlen(prefix)) == 0) {
			memmove(cli->words + i, cli->words + i + 1,
			        (--cli->word_count - i) * sizeof *cli->words);
			return word + strlen(prefix);
		}
	}
	return NULL;
}

static bool parse_size(struct video_request *request, const char *text) {
	char *end;
	long width = strtol(text, &end, 10),
		 height = (*end | 0x20) == 'x' ? strtol(end + 1, &end, 10) : 0;
	request->width = (int)CLAMP(width, 1, fields[F_FRAME_SIZE].max);
	request->height = (int)CLAMP(height, 1, fields[F_FRAME_SIZE].max);
	return !*end && request->width == width && request->height == height;
}

static enum status take_source(struct cli *cli, struct video_request *request,
                               const struct address *address) {
	const char *format = take_setting(cli, "format="), *size = take_setting(cli, "size=");
	bool is_raw = strcmp(request->source, "-") == 0;
	if (is_raw != (format || size) ||
	    (is_raw && !(format && strcmp(format, "rgb") == 0 && size && parse_size(request, size)))) {
		return report(STATUS_USAGE,
		              "raw frames need all of file=- format=rgb size=WxH, with sides up to 8192");
	}
	if (cli->flags[FLAG_PRINT]) {
		return report(STATUS_USAGE, "a video's frames are not JSON, so --print cannot show them");
	}
	if (!is_raw && address->kind == ADDRESS_FILE && access(address->path, R_OK) < 0) {
		return report(STATUS_REFUSED, "%s: %s", address->name, strerror(errno));
	}
	return STATUS_DONE;
}

/* The object comes first, so that a mistake is told at once and the tile has its place. */
static enum status create_and_play(struct cli *cli, const struct buffer *line,
                                   struct video_request *request, const struct address *address) {
	enum status status = reply_ask(&cli->link, line->data, line->length, NULL);
	if (status) {
		return status;
	}
	cJSON *command = cJSON_ParseWithLength(line->data, line->length);
	request->command = command;
	request->id = json_string(command, "id");
	struct fault fault;
	if (!request->id) {
		status = report(STATUS_USAGE, "write id= here, and not :=");
	} else if (!video_play(&cli->link, request, &fault)) {
		status = report(fault.status, "%s: %s", request->width ? "standard input" : address->name,
		                fault.message);
	}
	cJSON_Delete(command);
	return status;
}

static enum status play(struct cli *cli, const char *source, const struct address *address) {
	struct video_request request = {source};
	enum status status = take_source(cli, &request, address);
	if (status) {
		return status;
	}
	struct command command;
	struct buffer line = {0};
	struct fault fault;
	status = command_parse(&command, cli->words, cli->word_count, &fault) &&
	                 command_write(&command, &line, &fault)
	             ? create_and_play(cli, &line, &request, address)
	             : report_fault(&fault);
	command_finish(&command);
	buffer_finish(&line);
	return status;
}

enum status run_video(struct cli *cli) {
	char *argument = take_setting(cli, "file=");
	if (!argument) {
		return run_op(cli);
	}
	char *source = strdup(argument);
	if (!source) {
		return report_no_memory();
	}
	struct address address;
	address_init(&address, source);
	/* Any user can read our arguments, in the list of processes. */
	if (address.kind != ADDRESS_FILE) {
		strncpy(argument, address.name, strlen(source));
	}
	enum status status = play(cli, source, &address);
	free(source);
	return status;
}
