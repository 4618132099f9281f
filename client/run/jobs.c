#include "client/run/jobs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "client/run/tile.h"
#include "protocol/json.h"

/* The time between two starts, unless the intervals are too short for it. */
#define SPACING_SECONDS 0.025
#define EXIT_WAIT_SECONDS 3

#define jobs_for_each(item, jobs)                                                               \
	for (struct job * (item) = (jobs)->items; (item) && (item) < (jobs)->items + (jobs)->count; \
	     (item)++)

static void retire(struct jobs *jobs, struct job *job) {
	process_stop(&job->process);
	buffer_append(&jobs->stopping, &job->process.guard, job->process.guard ? sizeof(pid_t) : 0);
	buffer_finish(&job->output);
	feeder_finish(&job->feeder);
	watch_destroy(job->watch);
	free(job->latest);
	cJSON_Delete(job->settled);
	cJSON_Delete(job->tried);
	cJSON_Delete(job->wanted);
}

static void retire_all(struct jobs *jobs) {
	jobs_for_each(job, jobs) {
		if (job->type) {
			retire(jobs, job);
		}
	}
	free(jobs->items);
	jobs->items = NULL;
	jobs->count = 0;
}

static void collect_retired(struct jobs *jobs) {
	pid_t *guards = (pid_t *)jobs->stopping.data;
	size_t kept = 0;
	for (size_t i = 0; i < jobs->stopping.length / sizeof *guards; i++) {
		if (waitpid(guards[i], NULL, WNOHANG) == 0) {
			guards[kept++] = guards[i];
		}
	}
	buffer_truncate(&jobs->stopping, kept * sizeof *guards);
}

void jobs_finish(struct jobs *jobs) {
	retire_all(jobs);
	double deadline = link_clock_seconds() + EXIT_WAIT_SECONDS;
	while (collect_retired(jobs), jobs->stopping.length && link_clock_seconds() < deadline) {
		poll(NULL, 0, 5);
	}
	buffer_finish(&jobs->stopping);
}

static const struct job_type *source_type(const struct entry *entry) {
	return entry->video           ? &video_job
	       : entry->file          ? &file_job
	       : entry->every_seconds ? &periodic_job
	                              : &follower_job;
}

static bool can_go_on(const struct job *job, const struct job_type *type,
                      const struct entry *entry) {
	return job->type == type && (type == &action_job ? strcmp(job->entry->key, entry->key) == 0 &&
	                                                       strcmp(job->entry->on, entry->on) == 0
	                                                 : entry_has_same_source(job->entry, entry));
}

static struct job take_or_create(struct jobs *jobs, const struct job_type *type,
                                 const struct entry *entry, bool same_folder, double now) {
	jobs_for_each(old, jobs) {
		if (same_folder && can_go_on(old, type, entry)) {
			struct job job = *old;
			job.entry = entry;
			old->type = NULL;
			return job;
		}
	}
	bool is_watched = type == &file_job && !entry->every_seconds && !jobs->context.once;
	return (struct job){
		.type = type,
		.context = &jobs->context,
		.entry = entry,
		.due_seconds = type == &action_job ? INFINITY : now,
		.started_seconds = -INFINITY,
		.deadline_seconds = INFINITY,
		.wake_seconds = INFINITY,
		.process = PROCESS_NONE,
		.watch = is_watched ? watch_create(jobs->watcher, entry->file, true) : NULL,
	};
}

bool jobs_adopt(struct jobs *jobs, const struct screen_file *file, double now) {
	size_t count = 0;
	double starts_per_second = 0;
	entry_list_for_each(entry, &file->entries) {
		count += entry_has_source(entry) + (entry->on != NULL);
		starts_per_second += entry->every_seconds ? 1 / entry->every_seconds : 0;
	}
	struct job *items = calloc(count + 1, sizeof *items), *next = items;
	if (!items) {
		return false;
	}
	bool same_folder = jobs->count && strcmp(jobs->context.file->folder, file->folder) == 0;
	entry_list_for_each(entry, &file->entries) {
		if (entry_has_source(entry)) {
			*next++ = take_or_create(jobs, source_type(entry), entry, same_folder, now);
		}
		if (entry->on) {
			*next++ = take_or_create(jobs, &action_job, entry, same_folder, now);
		}
	}
	retire_all(jobs);
	jobs->items = items;
	jobs->count = count;
	jobs->context.file = file;
	jobs->spacing_seconds = 1 / MAX(1 / SPACING_SECONDS, 2 * starts_per_second);
	return true;
}

static void restore(struct job *job, double now) {
	if (job->type->restore) {
		job->type->restore(job, now);
	} else {
		job->due_seconds = now;
		job->started_seconds = -INFINITY;
	}
}

void jobs_restore(struct jobs *jobs, bool all, double now) {
	jobs_for_each(job, jobs) {
		if (job->type == &file_job && job->entry->file_sent) {
			job->due_seconds = now;
			job_repeat(job, now);
			*job->note = '\0';
		} else if (all || job->entry->lacks_data) {
			restore(job, now);
		}
	}
}

/* A touch must not wait its turn behind a hundred other commands. */
static double start_time(const struct jobs *jobs, const struct job *job) {
	if (job->process.guard || !channel_is_open(jobs->context.channel)) {
		return INFINITY;
	}
	return job->type == &action_job ? job->due_seconds
	                                : MAX(job->due_seconds, jobs->next_start_seconds);
}

double jobs_prepare(const struct jobs *jobs, struct pollfd *ready, double now) {
	double next = INFINITY;
	jobs_for_each(job, jobs) {
		bool paused = job->resume_seconds > now;
		*ready++ = (struct pollfd){paused ? -1 : job->process.output, POLLIN};
		next = MIN(next, MIN(start_time(jobs, job), job->deadline_seconds));
		next = MIN(next, paused ? job->resume_seconds : job->wake_seconds);
	}
	return next;
}

static struct job *find_job(struct jobs *jobs, const char *id, const struct job_type *type) {
	jobs_for_each(job, jobs) {
		if (job->type == type && entry_id(job->entry) && strcmp(entry_id(job->entry), id) == 0) {
			return job;
		}
	}
	return NULL;
}

static void collect(struct jobs *jobs, struct job *job, double now) {
	int status;
	if (!job->process.guard || waitpid(job->process.guard, &status, WNOHANG) <= 0) {
		return;
	}
	job->process.guard = 0;
	job->deadline_seconds = INFINITY;
	/* Enough to empty the pipe. A writer whose guard was killed could refill it for ever. */
	for (int reads = 0; reads < 32 && job_read_output(job, now); reads++) {
	}
	process_close_output(&job->process);
	job->process.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
	char failure[32];
	snprintf(failure, sizeof failure, WIFEXITED(status) ? "exit %d" : "signal %d",
	         WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
	job->type->finish(job, status && !job->process.stopped ? failure : NULL, now);
	/* An action has probably changed what its own tile shows. */
	struct job *source = job->type == &action_job && !*job->note
	                         ? find_job(jobs, entry_id(job->entry), &periodic_job)
	                         : NULL;
	if (source) {
		source->due_seconds = now;
	}
}

static void enforce_deadline(struct job *job, double now) {
	if (now < job->deadline_seconds) {
		return;
	}
	job->deadline_seconds = INFINITY;
	/* With --once, a followed command that has printed something has done its work. */
	if (!job->process.stopped && !(job->type == &follower_job && job->has_sent)) {
		tile_fail(job, "timed out");
	}
	process_stop(&job->process);
}

static void start_most_overdue(struct jobs *jobs, double now) {
	struct job *chosen = NULL;
	jobs_for_each(job, jobs) {
		if (start_time(jobs, job) <= now && (!chosen || job->due_seconds < chosen->due_seconds)) {
			chosen = job;
		}
	}
	if (chosen) {
		jobs->next_start_seconds = now + jobs->spacing_seconds;
		chosen->type->start(chosen, now);
		chosen->started_seconds = now;
	}
}

void jobs_advance(struct jobs *jobs, const struct pollfd *ready, double now) {
	jobs_for_each(job, jobs) {
		if (ready++->revents) {
			job_read_output(job, now);
		}
		if (now >= job->wake_seconds) {
			job->type->wake(job, now);
		}
		collect(jobs, job, now);
		enforce_deadline(job, now);
	}
	collect_retired(jobs);
	start_most_overdue(jobs, link_clock_seconds());
}

void jobs_check_files(struct jobs *jobs, double now) {
	jobs_for_each(job, jobs) {
		if (job->watch && watch_is_ready(job->watch, now)) {
			job->due_seconds = now;
		}
	}
}

void jobs_take_event(struct jobs *jobs, const cJSON *event, double now) {
	const char *id = json_string(event, "id");
	struct job *job = id ? find_job(jobs, id, &action_job) : NULL;
	if (job) {
		action_take_event(job, event, now);
	}
}

bool jobs_have_work(const struct jobs *jobs) {
	jobs_for_each(job, jobs) {
		if (job->process.guard || isfinite(job->due_seconds)) {
			return true;
		}
	}
	return false;
}
