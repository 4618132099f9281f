/* A stream in each framing. How its bytes are cut into pieces must not change its messages. */

#include "client/data/stream.h"
#include "client/data/binding.h"
#include "tests/fuzz/client_checks.h"

static void append_command(struct buffer *out, const struct read_options *options,
                           const struct stream_message *message) {
	struct command command;
	struct fault fault;
	require(command_init(&command, &ops[OP_CHART], NULL));
	command.reading = *options;
	cJSON *data = stream_parse(message, &(struct data_request){*options}, &fault);
	if (!data || !binding_append(&command, data, &fault) || !command_write(&command, out, &fault)) {
		require_unquoted(&fault);
	}
	buffer_append(out, &message->line, sizeof message->line);
	cJSON_Delete(data);
	command_finish(&command);
}

static struct buffer read_in_pieces(const struct read_options *options, const char *bytes,
                                    size_t length, size_t piece) {
	struct stream stream;
	struct buffer out = {0};
	stream_init(&stream, options, !options->format);
	for (size_t at = 0; at < length; at += piece) {
		stream_add(&stream, bytes + at, MIN(piece, length - at), 0);
	}
	stream_end(&stream, 0);
	for (struct stream_message message; stream_peek(&stream, 0, &message); stream_pop(&stream)) {
		append_command(&out, options, &message);
	}
	stream_finish(&stream);
	return out;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	static const struct read_options options[] = {
		{NULL}, {"json", .pick = "a,b.0"}, {"csv"}, {"words", .skip = "1", .pick = "a"}};
	for (size_t i = 0; i < ARRAY_LENGTH(options); i++) {
		struct buffer whole = read_in_pieces(&options[i], (const char *)data, bytes, bytes);
		struct buffer cut = read_in_pieces(&options[i], (const char *)data, bytes, 1);
		require(whole.length == cut.length &&
		        (!cut.length || memcmp(whole.data, cut.data, cut.length) == 0));
		buffer_finish(&whole);
		buffer_finish(&cut);
	}
	return 0;
}
