/* A command that runs at intervals, whose whole output is one update. */

#include <ctype.h>

#include "client/run/converter.h"
#include "client/run/tile.h"

static void start(struct job *job, double now) {
	job_repeat(job, now);
	job_run(job, (struct process_options){.command = job->entry->exec}, job->entry->timeout_seconds,
	        now);
}

static void deliver(struct job *job, double now) {
	const struct entry *entry = job->entry;
	const char *data = job->output.data;
	size_t text_bytes = job->output.length;
	while (text_bytes && isspace((unsigned char)data[text_bytes - 1])) {
		text_bytes--;
	}
	bool is_fed = !entry->op->payload || (tile_appends(entry) && !entry->has_options);
	if (!text_bytes && is_fed && entry->op->payload == F_LINES) {
		tile_renew(job); /* A log often has nothing new to say. */
	} else if (!text_bytes) {
		tile_fail(job, "no output");
	} else if (is_fed) {
		tile_send_lines(job, data, text_bytes, now, now);
	} else if (converter_is_needed(entry)) {
		converter_start(job, NULL, now);
	} else {
		tile_send_output(job, data, job->output.length);
	}
}

static void finish(struct job *job, const char *failure, double now) {
	if (job->converting) {
		converter_finish(job, failure);
	} else if (failure) {
		tile_fail(job, failure);
	} else if (!job->process.stopped && job->entry->op) {
		deliver(job, now);
	} else if (!job->process.stopped) {
		tile_clear_note(job);
	}
	buffer_finish(&job->output);
}

const struct job_type periodic_job = {
	.start = start,
	.read_bytes = JOB_READ_BYTES,
	.take_output = job_collect_output,
	.finish = finish,
};
