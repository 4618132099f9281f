#include "client/run/job.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/run/tile.h"
#include "protocol/limits.h"

#define MAX_TEXT_BYTES (4 << 20)
#define MAX_PICTURE_BYTES (16 << 20)

void job_run(struct job *job, struct process_options options, double timeout_seconds, double now) {
	const struct screen_file *file = job->context->file;
	char label[200];
	snprintf(label, sizeof label, "%.160s:%lu", file->name, job->entry->line);
	options.folder = file->folder;
	options.label = label;
	options.id = entry_id(job->entry);
	options.capture = job->type->take_output && job->entry->op;
	job->process = PROCESS_NONE;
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

void job_collect_output(struct job *job, const char *data, size_t bytes, double now) {
	size_t limit = job->converting                     ? LIMIT_LINE_BYTES
	               : job->entry->op->payload == F_DATA ? MAX_PICTURE_BYTES
	                                                   : MAX_TEXT_BYTES;
	buffer_append(&job->output, data, bytes);
	if (job->output.length > limit || job->output.failed) {
		char reason[48];
		snprintf(reason, sizeof reason, "over %zu MiB of output", limit >> 20);
		tile_fail(job, job->output.failed ? "out of memory" : reason);
		process_stop(&job->process);
		buffer_finish(&job->output);
	}
}

void job_repeat(struct job *job, double now) {
	double every = job->entry->every_seconds;
	bool on_time = isfinite(job->started_seconds) && now - job->due_seconds < every / 2;
	job->due_seconds =
		!every || job->context->once ? INFINITY : (on_time ? job->due_seconds : now) + every;
}
