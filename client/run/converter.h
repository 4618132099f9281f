#pragma once

#include "client/run/job.h"

/*
 * A picture is read, converted and encoded in a process of its own, since that can take minutes. It
 * is the job's process: its output goes to the job's `output`, and the job's `finish` is called.
 */

static inline bool converter_is_needed(const struct entry *entry) {
	return entry->op->payload == F_DATA;
}

/* The picture is the file at `path`, or with NULL, the job's `output`. */
void converter_start(struct job *job, const char *path, double now);

/* Sends the picture, or says on the tile why there is none. Returns whether the daemon took it. */
bool converter_finish(struct job *job, const char *failure);
