#pragma once

#include "client/feeder.h"
#include "client/run/channel.h"
#include "client/run/process.h"
#include "client/run/screen_file.h"
#include "client/run/watch.h"

#define JOB_NOTE_BYTES 200
#define JOB_READ_BYTES (64 << 10)

/* What all jobs share. */
struct job_context {
	const struct screen_file *file;
	struct channel *channel;
	bool once;   /* Each job does its work one time. */
	bool failed; /* Some job has. */
};

/* The work that keeps one line live. Times are on the steady clock, and INFINITY is never. */
struct job {
	const struct job_type *type;
	struct job_context *context;
	const struct entry *entry;

	double due_seconds;      /* When it next starts. */
	double started_seconds;  /* When it last did. */
	double deadline_seconds; /* When its process is stopped. */
	double resume_seconds;   /* Its output is not read until then. */
	struct process process;
	struct buffer output;
	bool converting; /* Its process is the converter. */
	int slides_skipped;
	struct watch *watch;
	char note[JOB_NOTE_BYTES]; /* Why it last failed, or "". */

	/* A followed command's. */
	struct feeder feeder;
	bool has_sent;
	double backoff_seconds, wake_seconds, latest_seconds;
	/* The line that a followed command last gave, or the slide that shows. */
	char *latest;

	/* An action's: the value to go back to, the one that its command has, and the one that waits.
	 */
	cJSON *settled, *tried, *wanted;
};

/* Only `start` is required. */
struct job_type {
	void (*start)(struct job *job, double now);
	size_t read_bytes; /* The most that take_output gets at once, up to JOB_READ_BYTES. */
	void (*take_output)(struct job *job, const char *data, size_t bytes, double now);
	void (*wake)(struct job *job, double now); /* At `wake_seconds`. */
	/* Its process has ended. `failure` is NULL after a success, and when it was stopped. */
	void (*finish)(struct job *job, const char *failure, double now);
	/* The daemon is new, or has lost the object. The default is to start again at once. */
	void (*restore)(struct job *job, double now);
};

extern const struct job_type periodic_job; /* exec= with every=, and an `every` line. */
extern const struct job_type follower_job; /* exec= alone. */
extern const struct job_type action_job;   /* on=. */
extern const struct job_type file_job;     /* file=. */
extern const struct job_type video_job;    /* A video's file=. */

/* Starts the options' command or function. On failure, calls the type's `finish`. */
void job_run(struct job *job, struct process_options options, double timeout_seconds, double now);

/* A `take_output` that keeps it all in `output`, and stops a process that prints too much. */
void job_collect_output(struct job *job, const char *data, size_t bytes, double now);

/* Reads some of what its process has printed. False if there was nothing. */
bool job_read_output(struct job *job, double now);

/* Sets the next start to one interval after this one, with no drift and no catching up. */
void job_repeat(struct job *job, double now);

/* Has the action run for a tap or a change of its object, in place of any that is waiting. */
void action_take_event(struct job *job, const cJSON *event, double now);
