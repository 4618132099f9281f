/* scanout video ID file=...: the words, and what they must be. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "client/media/video.h"
#include "protocol/json_writer.h"

/* Takes NAME=VALUE out of the words, and returns the value or NULL. */
static const char *take_setting(struct cli *cli, const char *prefix) {
	for (int i = 1; i < cli->word_count; i++) {
		const char *word = cli->words[i];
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

static enum status take_source(struct cli *cli, struct video_request *request) {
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
	if (!is_raw && !video_source_is_url(request->source) && access(request->source, R_OK) < 0) {
		return report(STATUS_REFUSED, "%s: %s", request->source, strerror(errno));
	}
	return STATUS_DONE;
}

/* The object comes first, so that a mistake is told at once and the tile has its place. */
static enum status create_and_play(struct cli *cli, struct command *command,
                                   struct video_request *request) {
	if (!command->given[F_TTL]) {
		json_put_string(&command->json, fields[F_TTL].name, VIDEO_TTL);
	}
	if (!command->given[F_EXPIRE]) {
		json_put_string(&command->json, fields[F_EXPIRE].name, "stale");
	}
	buffer_append(&request->command, command->json.data, command->json.length);
	struct fault fault;
	if (!command_close(command, &fault)) {
		return report_fault(&fault);
	}
	enum status status = reply_ask(&cli->link, command->json.data, command->json.length, NULL);
	cJSON *json = cJSON_ParseWithLength(command->json.data, command->json.length);
	if (!status) {
		request->id = json_string(json, "id");
		status = request->id ? video_play(&cli->link, request)
		                     : report(STATUS_USAGE, "write id= here, and not :=");
	}
	cJSON_Delete(json);
	return status;
}

enum status run_video(struct cli *cli) {
	struct video_request request = {take_setting(cli, "file=")};
	if (!request.source) {
		return run_op(cli);
	}
	enum status status = take_source(cli, &request);
	if (status) {
		return status;
	}
	struct command command;
	struct fault fault;
	status = command_parse(&command, cli->words, cli->word_count, &fault)
	             ? create_and_play(cli, &command, &request)
	             : report_fault(&fault);
	command_finish(&command);
	buffer_finish(&request.command);
	return status;
}
