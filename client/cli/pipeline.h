#pragma once

#include "client/cli/cli.h"

/* Where a command was written. */
struct location {
	const char *name;
	unsigned long line;
};

/*
 * Sends many commands without waiting for each answer, prints their results, and reports each
 * error with its location. With --print it checks and prints them instead.
 */
struct pipeline {
	struct cli *cli;
	enum status status; /* The worst so far. */
	struct buffer unsent;
	struct buffer notes;   /* A struct note for each command that is yet to be answered. */
	size_t sent, answered; /* Counts of notes, from the first. */
	bool stopped;          /* The daemon is gone. */
	bool in_batch, batch_failed;
	size_t batch_start; /* Where the open batch begins in `unsent`. */
	size_t batch_count;
};

/* Connects at once, so that a pipe does not wait for nothing. On failure there is only `status`. */
bool pipeline_init(struct pipeline *pipeline, struct cli *cli);

/* The JSON must be valid. */
void pipeline_add(struct pipeline *pipeline, const char *json, size_t bytes,
                  struct location location);

/* Reports a fault in a command that was not added. Its line counts from the location's. */
void pipeline_refuse(struct pipeline *pipeline, const struct fault *fault,
                     struct location location);

/* Reports a doubt about a command, which leaves the status as it is. */
void pipeline_warn(struct location location, const char *message);

/* Reports a fault that says where it is. */
void pipeline_fail(struct pipeline *pipeline, const struct fault *fault);

/* What is added between these is one line, which is dropped if there is a fault meanwhile. */
void pipeline_open_batch(struct pipeline *pipeline);
void pipeline_close_batch(struct pipeline *pipeline);

/* Sends, unless a batch is open; with `wait`, takes every answer. False if the daemon is gone. */
bool pipeline_flush(struct pipeline *pipeline, bool wait);

/* Flushes, frees, and returns the exit status. */
enum status pipeline_finish(struct pipeline *pipeline);
