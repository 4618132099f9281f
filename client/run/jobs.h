#pragma once

#include <poll.h>

#include "client/run/job.h"

/* All the jobs of a screen file. */
struct jobs {
	struct job_context context;
	struct watcher *watcher;
	struct job *items;
	size_t count;
	struct buffer stopping; /* The guards, as pid_t, of jobs that are gone. */
	double next_start_seconds, spacing_seconds;
};

/* Stops every command, and waits a moment for them to end. */
void jobs_finish(struct jobs *jobs);

/*
 * Makes the jobs those of `file`, which must outlive them. One whose line has the same source as
 * before goes on as it was. The file that they had must still be there. False, with no change, when
 * out of memory.
 */
bool jobs_adopt(struct jobs *jobs, const struct screen_file *file, double now);

/* Call after apply_file. With `all`, every job supplies its data again. */
void jobs_restore(struct jobs *jobs, bool all, double now);

/* Fills in an entry for each job, and returns when there will next be something to do. */
double jobs_prepare(const struct jobs *jobs, struct pollfd *ready, double now);

/* Reads outputs, collects processes that have ended, stops late ones and starts one that is due. */
void jobs_advance(struct jobs *jobs, const struct pollfd *ready, double now);

/* Call when watcher_advance says so. */
void jobs_check_files(struct jobs *jobs, double now);

void jobs_take_event(struct jobs *jobs, const cJSON *event, double now);

/* Whether any job is running or will start. */
bool jobs_have_work(const struct jobs *jobs);
