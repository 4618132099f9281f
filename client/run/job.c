#include "client/run/job.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void job_run_command(struct job *job, const char *command, const char *value,
                     double timeout_seconds, double now) {
	const struct screen_file *file = job->context->file;
	char label[200];
	snprintf(label, sizeof label, "%.160s:%lu", file->name, job->entry->line);
	struct process_options options = {
		.command = command,
		.folder = file->folder,
		.label = label,
		.id = entry_id(job->entry),
		.value = value,
		.capture = job->type->take_output && job->entry->op,
	};
	if (process_start(&job->process, &options)) {
		job->deadline_seconds = now + timeout_seconds;
		return;
	}
	char failure[JOB_NOTE_BYTES];
	snprintf(failure, sizeof failure, "cannot start: %s", strerror(errno));
	job->type->finish(job, failure, now);
}

bool job_read_output(struct job *job, double now) {
	char data[JOB_READ_BYTES];
	ssize_t count =
		job->process.output < 0 ? 0 : read(job->process.output, data, job->type->read_bytes);
	if (count > 0) {
		job->type->take_output(job, data, count, now);
	} else if (count == 0 || errno != EAGAIN) {
		process_close_output(&job->process);
	}
	return count > 0;
}

void job_repeat(struct job *job, double now) {
	double every = job->entry->every_seconds;
	bool on_time = isfinite(job->started_seconds) && now - job->due_seconds < every / 2;
	job->due_seconds =
		!every || job->context->once ? INFINITY : (on_time ? job->due_seconds : now) + every;
}
