#pragma once

#include "client/cli/cli.h"

/* Where a command was written. */
struct source {
	const char *name;
	unsigned long line;
};

/*
 * Sends many commands without waiting for each answer, prints their results, and reports each
 * error with its source. With --print it checks and prints them instead.
 */
struct sender {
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
bool sender_init(struct sender *sender, struct cli *cli);

/* The JSON must be valid. */
void sender_add(struct sender *sender, const char *json, size_t bytes, struct source source);

/* Reports a fault in a command that was not added. Its line counts from the source's. */
void sender_refuse(struct sender *sender, const struct fault *fault, struct source source);

/* Reports a doubt about a command, which leaves the status as it is. */
void sender_warn(struct source source, const char *message);

/* Reports a fault that says where it is. */
void sender_fail(struct sender *sender, const struct fault *fault);

/* What is added between these is one line, which is dropped if there is a fault meanwhile. */
void sender_open_batch(struct sender *sender);
void sender_close_batch(struct sender *sender);

/* Sends, unless a batch is open; with `wait`, takes every answer. False if the daemon is gone. */
bool sender_flush(struct sender *sender, bool wait);

/* Flushes, frees, and returns the exit status. */
enum status sender_finish(struct sender *sender);
