#include "client/run/converter.h"

#include <stdio.h>
#include <string.h>

#include "client/payload.h"
#include "client/run/tile.h"

#define TIMEOUT_SECONDS 120

struct source {
	const struct job *job;
	const char *path;
};

/* Prints the JSON that the picture adds to the line's command, or else why it adds none. */
static int convert(const void *data) {
	const struct source *source = data;
	const struct job *job = source->job;
	struct command command;
	struct fault fault;
	bool valid = entry_open_command(job->entry, &command, &fault);
	size_t start = command.json.length;
	command.link = job->context->file->link;
	valid = valid &&
	        (source->path ? entry_attach_file(&command, source->path, &fault)
	                      : payload_put(&command, job->output.data, job->output.length, &fault)) &&
	        (!command.json.failed || fault_no_memory(&fault));
	if (valid) {
		fwrite(command.json.data + start, 1, command.json.length - start, stdout);
	} else {
		fputs(fault.message, stdout);
	}
	command_finish(&command);
	return fflush(stdout) == 0 && valid ? STATUS_DONE : STATUS_REFUSED;
}

void converter_start(struct job *job, const char *path, double now) {
	struct source source = {job, path};
	job->converting = true;
	job_run(job, (struct process_options){.function = convert, .data = &source}, TIMEOUT_SECONDS,
	        now);
	buffer_finish(&job->output);
}

bool converter_finish(struct job *job, const char *failure) {
	bool sent = false, explained = job->process.exit_status == STATUS_REFUSED;
	job->converting = false;
	if (failure) {
		buffer_append(&job->output, "", 1);
		tile_fail(job, explained && !job->output.failed ? job->output.data : failure);
	} else if (!job->process.stopped) {
		sent = tile_send_members(job, &job->output);
	}
	buffer_finish(&job->output);
	return sent;
}
