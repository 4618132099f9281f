#include <poll.h>
#include <string.h>

#include "client/cli/pipeline.h"
#include "client/command/input.h"
#include "client/command/json_text.h"
#include "protocol/json_stream.h"
#include "protocol/limits.h"

/* A value may be longer than a line, since it may be indented, or be a dump with many images. */
#define LONGEST_VALUE_BYTES (8 * LIMIT_LINE_BYTES)

static bool is_quiet(const cJSON *command) {
	const char *op = json_string(command, "op");
	return op && strcasecmp(op, "quiet") == 0;
}

/* Answers are matched to lines by their order, so quiet is not passed on. This is silent anyway. */
static void add_command(struct pipeline *pipeline, const cJSON *command, struct json_piece piece,
                        const char *name) {
	if (!is_quiet(command)) {
		pipeline_add(pipeline, piece.text, piece.length, (struct location){name, piece.line});
	}
}

static void add_items(struct pipeline *pipeline, const cJSON *array, struct json_piece piece,
                      const char *name) {
	struct json_stream items = {.line = piece.line};
	buffer_append(&items.input, piece.text + 1, piece.length - 2); /* Without the brackets. */
	struct json_piece item;
	for (const cJSON *command = array->child; command && json_stream_next(&items, true, &item);
	     command = command->next) {
		if (!cJSON_IsObject(command)) {
			struct fault fault;
			fault_at(&fault, 0, "an array may hold only commands, such as {\"op\":\"ping\"}");
			pipeline_refuse(pipeline, &fault, (struct location){name, item.line});
			break;
		}
		add_command(pipeline, command, item, name);
	}
	pipeline->unsent.failed |= items.input.failed;
	buffer_finish(&items.input);
}

static void add_value(struct pipeline *pipeline, struct json_piece piece, const char *name) {
	struct fault fault;
	cJSON *json = json_read(piece.text, piece.length, &fault);
	if (!json) {
		pipeline_refuse(pipeline, &fault, (struct location){name, piece.line});
	} else if (!cJSON_IsArray(json)) {
		add_command(pipeline, json, piece, name);
	} else if (pipeline->in_batch) {
		add_items(pipeline, json, piece, name);
	} else {
		pipeline_open_batch(pipeline);
		add_items(pipeline, json, piece, name);
		pipeline_close_batch(pipeline);
	}
	cJSON_Delete(json);
}

static bool has_more_ready(const struct input *input) {
	return poll(&(struct pollfd){input->fd, POLLIN}, 1, 0) > 0;
}

static bool stream_input(struct pipeline *pipeline, struct input *input, struct json_stream *stream,
                         struct fault *fault) {
	ssize_t count;
	do {
		if ((count = input_read(input, &stream->input, fault)) < 0) {
			return false;
		}
		if (memchr(stream->input.data + stream->input.length - count, '\0', count)) {
			return input_refuse_binary(fault) || fault_locate(fault, input->name);
		}
		for (struct json_piece piece; json_stream_next_request(stream, !count, &piece);) {
			add_value(pipeline, piece, input->name);
		}
		if (stream->input.length > LONGEST_VALUE_BYTES) {
			fault_at(fault, stream->line_of_start, "this JSON value has not ended after %d MiB",
			         LONGEST_VALUE_BYTES >> 20);
			return fault_locate(fault, input->name);
		}
		/* Errors must show before this waits for a pipe, which may be for hours. */
	} while (pipeline_flush(pipeline, !has_more_ready(input)) && count);
	return true;
}

static void send_file(struct pipeline *pipeline, const char *path) {
	struct input input;
	struct fault fault;
	bool valid = input_open(&input, path, &fault);
	if (valid) {
		struct json_stream stream = {.line = 1};
		valid = stream_input(pipeline, &input, &stream, &fault);
		buffer_finish(&stream.input);
		input_close(&input);
	}
	if (!valid) {
		pipeline_fail(pipeline, &fault);
	}
}

enum status run_send(struct cli *cli) {
	struct pipeline pipeline;
	if (!pipeline_init(&pipeline, cli)) {
		return pipeline.status;
	}
	if (cli->flags[FLAG_ATOMIC]) {
		pipeline_open_batch(&pipeline);
	}
	if (cli->word_count == 1) {
		send_file(&pipeline, "-");
	}
	for (int i = 1; i < cli->word_count && !pipeline.stopped; i++) {
		send_file(&pipeline, cli->words[i]);
	}
	if (cli->flags[FLAG_ATOMIC]) {
		pipeline_close_batch(&pipeline);
	}
	return pipeline_finish(&pipeline);
}
