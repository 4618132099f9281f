/* A command that keeps running, each of whose lines is an update. */

#include <math.h>
#include <string.h>

#include "client/run/tile.h"

#define FIRST_BACKOFF_SECONDS 1
#define LAST_BACKOFF_SECONDS 60
/* Small reads and pauses after them hold up a flood, and bound what it costs the daemon. */
#define READ_BYTES 4096
#define PAUSE_SECONDS 0.05
#define PAUSE_PER_UPDATE_SECONDS 0.001
/* With --once, how long it may take to print its first line, and then the others. */
#define ONCE_FIRST_SECONDS 10
#define ONCE_REST_SECONDS 0.5

static void start(struct job *job, double now) {
	job->due_seconds = INFINITY;
	job_run(job, (struct process_options){.command = job->entry->exec},
	        job->context->once ? ONCE_FIRST_SECONDS : INFINITY, now);
}

/* While the daemon is away, the lines wait in the feeder. */
static int flush(struct job *job, double now) {
	bool can_send = channel_is_open(job->context->channel);
	int updates = can_send ? tile_send_queue(job, &job->feeder, now) : 0;
	job->resume_seconds = now + PAUSE_SECONDS + updates * PAUSE_PER_UPDATE_SECONDS;
	job->wake_seconds = can_send ? feeder_due(&job->feeder) : INFINITY;
	if (updates && job->context->once) {
		job->deadline_seconds = MIN(job->deadline_seconds, now + ONCE_REST_SECONDS);
	}
	return updates;
}

static void wake(struct job *job, double now) {
	flush(job, now);
}

static void take_output(struct job *job, const char *data, size_t bytes, double now) {
	if (tile_prepare_feeder(job, &job->feeder)) {
		feeder_add(&job->feeder, data, bytes, now);
		flush(job, now);
	}
}

static void finish(struct job *job, const char *failure, double now) {
	/* What a command was printing when it failed may be half a number. */
	if (failure || job->process.stopped) {
		buffer_truncate(&job->feeder.partial, 0);
	}
	if (tile_prepare_feeder(job, &job->feeder)) {
		feeder_end(&job->feeder, now);
		flush(job, now);
	}
	if (failure) {
		tile_fail(job, failure);
	}
	bool ran_well = now - job->started_seconds >= LAST_BACKOFF_SECONDS;
	job->backoff_seconds =
		CLAMP(ran_well ? 0 : 2 * job->backoff_seconds, FIRST_BACKOFF_SECONDS, LAST_BACKOFF_SECONDS);
	job->due_seconds = job->context->once ? INFINITY : now + job->backoff_seconds;
}

/* The command goes on running, and may not print again for days. */
static void restore(struct job *job, double now) {
	if (tile_prepare_feeder(job, &job->feeder) && !flush(job, now) && job->latest &&
	    !tile_appends(job->entry)) {
		tile_send_lines(job, job->latest, strlen(job->latest), job->latest_seconds, now);
	}
	if (!job->process.guard) {
		job->due_seconds = now;
	}
}

const struct job_type follower_job = {
	.start = start,
	.read_bytes = READ_BYTES,
	.take_output = take_output,
	.wake = wake,
	.finish = finish,
	.restore = restore,
};
