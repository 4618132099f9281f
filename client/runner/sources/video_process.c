#include "client/runner/sources/video_process.h"

#include <stdio.h>
#include <string.h>

#include "client/connection/reply.h"
#include "client/data/payload.h"
#include "client/media/video.h"
#include "client/runner/base/memory.h"
#include "protocol/json.h"

#define ONCE_SECONDS 20
#define PICTURE_SECONDS 120
#define OUTPUT_BYTES 4096

struct job {
	const struct source *source;
	const char *address;
	enum video_length length;
};

/* The child prints a line for each change: a cause, or nothing if a picture is on show. */
static void print_state(const char *cause) {
	dprintf(fileno(stdout), "%.*s\n", (int)strcspn(cause ?: "", "\n"), cause ?: "");
}

static struct link own_link(const struct source *source) {
	struct link link = *source->all->channel->link;
	link.fd = -1;
	link.input = (struct buffer){0};
	link_close(&link);
	return link;
}

static int play(const void *data) {
	const struct job *job = data;
	struct link link = own_link(job->source);
	struct video_request request = {
		job->address,
		.id = json_string(json_member(job->source->settings, "object"), "id"),
		.length = job->length,
		.tell_state = print_state,
	};
	struct fault fault;
	if (!video_play(&link, &request, &fault)) {
		print_state(fault.message);
		return STATUS_REFUSED;
	}
	return STATUS_DONE;
}

/* The line's other fields only said at what size to convert. They may have been changed since. */
static void keep_picture_alone(struct command *command) {
	static const char *const kept[] = {"id", "data", "animate"};
	cJSON *members = cJSON_CreateObject();
	json_set_string(members, "op", ops[OP_SET].name);
	for (size_t i = 0; i < ARRAY_LENGTH(kept); i++) {
		cJSON *member = cJSON_DetachItemFromObjectCaseSensitive(command->fields, kept[i]);
		if (member) {
			json_set(members, kept[i], member);
		}
	}
	cJSON_Delete(command->fields);
	command->fields = members;
}

/* The process exits when this returns, which frees all. */
static int show_picture(const void *data) {
	const struct job *job = data;
	const cJSON *object = json_member(job->source->settings, "object");
	struct link link = own_link(job->source);
	struct command command;
	struct buffer line = {0};
	struct fault fault;
	command_init(&command, &ops[OP_IMAGE], cJSON_Duplicate(object, true));
	command.file = job->address;
	command.link = &link;
	bool valid = payload_attach(&command, &fault);
	keep_picture_alone(&command);
	if (!valid || !command_write(&command, &line, &fault)) {
		size_t named = strlen(job->address);
		bool has_name = strncmp(fault.message, job->address, named) == 0;
		print_state(has_name ? fault.message + named + strspn(fault.message + named, ": ")
		                     : fault.message);
		return STATUS_REFUSED;
	}
	const char *answer = link_try(&link) ? reply_await(&link, line.data, line.length) : NULL;
	cJSON *reply = answer ? cJSON_Parse(answer) : NULL;
	const char *code = json_string(json_member(reply, "error"), "code");
	if (!reply || (code && strcmp(code, "not_found") == 0)) {
		return STATUS_NO_DAEMON;
	}
	print_state(reply_error(reply));
	return code ? STATUS_REFUSED : STATUS_DONE;
}

static double take_lines(void *owner) {
	struct video_process *player = owner;
	struct buffer *output = &player->process.output;
	for (const char *end; output->length && (end = memchr(output->data, '\n', output->length));) {
		size_t length = end - output->data;
		snprintf(player->cause, sizeof player->cause, "%.*s", (int)length, output->data);
		buffer_consume(output, length + 1);
		if (!length) {
			cJSON *nothing = cJSON_CreateObject();
			source_deliver(player->source, &(struct message){.fields = nothing});
			cJSON_Delete(nothing);
		} else if (player->troubled) {
			player->troubled(player->source, player->cause);
		}
	}
	return 0;
}

static void end(void *owner, const char *failure) {
	struct video_process *player = owner;
	take_lines(player);
	player->ended(player->source, video_process_was_refused(player) ? player->cause : failure);
}

void video_process_init(struct video_process *player, struct source *source,
                        void (*ended)(struct source *source, const char *cause)) {
	*player = (struct video_process){.source = source, .ended = ended};
	process_init(&player->process, source->all->loop, end, player);
	player->process.printed = take_lines;
}

static void start(struct video_process *player, int (*function)(const void *), struct job job,
                  double timeout_seconds) {
	*player->cause = '\0';
	process_start(&player->process, &(struct process_options){.function = function,
	                                                          .data = &job,
	                                                          .label = job.source->label,
	                                                          .timeout_seconds = timeout_seconds,
	                                                          .output_limit = OUTPUT_BYTES});
}

void video_process_play(struct video_process *player, const char *address, bool loop) {
	bool once = player->source->all->once;
	enum video_length length = once ? VIDEO_FIRST_FRAME : loop ? VIDEO_LOOP : VIDEO_TO_END;
	start(player, play, (struct job){player->source, address, length}, once ? ONCE_SECONDS : 0);
}

void video_process_show_picture(struct video_process *player, const char *path) {
	start(player, show_picture, (struct job){player->source, path}, PICTURE_SECONDS);
}

bool video_process_was_refused(const struct video_process *player) {
	return player->process.exit_status == STATUS_REFUSED && *player->cause;
}
