/* A command that runs when its object is touched. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/run/tile.h"

#define DEFAULT_TIMEOUT_SECONDS 60

void action_request(struct job *job, const char *value, double now) {
	free(job->latest);
	job->latest = strdup(value);
	job->due_seconds = job->latest ? now : INFINITY;
}

static void start(struct job *job, double now) {
	double timeout = job->entry->timeout_seconds;
	job->due_seconds = INFINITY;
	job_run(job, (struct process_options){.command = job->entry->on, .value = job->latest},
	        timeout ? timeout : DEFAULT_TIMEOUT_SECONDS, now);
}

static void finish(struct job *job, const char *failure, double now) {
	if (failure) {
		tile_fail(job, failure);
	} else if (!job->process.stopped) {
		tile_clear_note(job);
	}
}

/* A touch is never repeated. */
static void restore(struct job *job, double now) {
}

const struct job_type action_job = {.start = start, .finish = finish, .restore = restore};
