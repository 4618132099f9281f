/* A video's file=, which a process of its own plays. */

#include <math.h>

#include "client/run/tile.h"
#include "client/video.h"
#include "protocol/json_writer.h"

#define RETRY_SECONDS 10
#define ONCE_SECONDS 20

/* The line's fields are sent by the screen file, and may change while this plays. */
static int play(const void *data) {
	const struct job *job = data;
	struct link link = *job->context->file->link;
	link.fd = -1;
	link.input = (struct buffer){0};
	link_close(&link);
	struct video_request request = {job->entry->video, .id = entry_id(job->entry),
	                                .once = job->context->once};
	json_open(&request.command, NULL, '{');
	json_put_string(&request.command, "op", ops[OP_VIDEO].name);
	json_put_string(&request.command, "id", request.id);
	return video_play(&link, &request);
}

static void start(struct job *job, double now) {
	job->due_seconds = INFINITY;
	tile_clear_note(job);
	job_run(job, (struct process_options){.function = play, .data = job},
	        job->context->once ? ONCE_SECONDS : INFINITY, now);
}

static void finish(struct job *job, const char *failure, double now) {
	if (failure) {
		tile_fail(job, failure);
	}
	job->due_seconds = job->context->once ? INFINITY : now + RETRY_SECONDS;
}

/* The player finds a new daemon by itself. */
static void restore(struct job *job, double now) {
	job->due_seconds = job->process.guard ? INFINITY : now;
}

const struct job_type video_job = {.start = start, .finish = finish, .restore = restore};
