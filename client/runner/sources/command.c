/* exec=: a command that runs at intervals, or that keeps running and is followed. */

#include <string.h>

#include "client/runner/base/process.h"
#include "client/runner/sources/source.h"
#include "protocol/json.h"

/* Pauses after each read hold up a flood, and bound what it costs the daemon. */
#define PAUSE_SECONDS 0.05
#define PAUSE_PER_LINE_SECONDS 0.001
/* With --once, how long a followed command may take for its first output, and then for the rest. */
#define ONCE_FIRST_SECONDS 10
#define ONCE_REST_SECONDS 0.5

struct command_source {
	struct source source;
	struct process process;
	bool has_printed;
};

static bool claims(const cJSON *settings, const char *op) {
	return json_member(settings, "exec");
}

static double take_piece(void *owner) {
	struct command_source *command = owner;
	struct buffer *output = &command->process.output;
	double pause = PAUSE_SECONDS;
	for (size_t i = 0; i < output->length; i++) {
		pause += output->data[i] == '\n' ? PAUSE_PER_LINE_SECONDS : 0;
	}
	if (output->length) {
		if (command->source.all->once && !command->has_printed) {
			timer_start_real(&command->process.deadline, ONCE_REST_SECONDS);
		}
		command->has_printed = true;
		source_deliver(&command->source,
		               &(struct message){MESSAGE_PIECE, output->data, output->length});
	}
	buffer_truncate(output, 0);
	return pause;
}

static void end_following(struct command_source *command, const char *failure) {
	struct source *source = &command->source;
	take_piece(command);
	if (!failure) {
		source_deliver(source, &(struct message){MESSAGE_PIECE, ""});
	}
	/* With --once, a command that has printed something has done its work. */
	if (!source->all->once || !command->has_printed || command->process.exit_status > 0) {
		source_fail(source, failure ? failure : "the command ended");
	}
}

static void ended(void *owner, const char *failure) {
	struct command_source *command = owner;
	const struct buffer *output = &command->process.output;
	if (!command->source.every_seconds) {
		end_following(command, failure);
	} else if (failure) {
		source_fail(&command->source, failure);
	} else {
		source_deliver(
			&command->source,
			&(struct message){MESSAGE_POLLED, output->length ? output->data : "", output->length});
	}
	source_done(&command->source, 0);
}

static void init(struct source *source) {
	struct command_source *command = (struct command_source *)source;
	process_init(&command->process, source->all->loop, ended, command);
	command->process.printed = source->every_seconds ? NULL : take_piece;
}

static void start(struct source *source) {
	const cJSON *settings = source->settings;
	bool is_once = source->all->once;
	process_start(&((struct command_source *)source)->process,
	              &(struct process_options){
					  .command = json_string(settings, "exec"),
					  .folder = json_string(settings, "folder"),
					  .label = source->label,
					  .id = json_string(settings, "id"),
					  .key = json_string(settings, "key"),
					  .timeout_seconds = source->every_seconds ? source->timeout_seconds
	                                     : is_once             ? ONCE_FIRST_SECONDS
	                                                           : 0,
					  .output_limit = json_member(settings, "task")      ? 0
	                                  : json_member(settings, "picture") ? SOURCE_PICTURE_BYTES
	                                                                     : SOURCE_TEXT_BYTES,
				  });
}

/* A followed command goes on running, and what it printed cannot be had again. */
static void repeat(struct source *source) {
	if (source->every_seconds || !source->running) {
		source_start_after(source, 0);
	}
}

static void finish(struct source *source) {
	process_finish(&((struct command_source *)source)->process);
}

const struct source_type command_source = {
	.bytes = sizeof(struct command_source),
	.claims = claims,
	.init = init,
	.start = start,
	.repeat = repeat,
	.finish = finish,
	.starts_process = true,
};
