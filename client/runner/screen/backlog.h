#pragma once

#include "client/runner/net/channel.h"

/* The samples and log lines that came while the daemon was away. Past 1 MiB, the oldest go. */
struct backlog {
	struct channel *channel;
	struct list commands;
	size_t bytes;
};

void backlog_init(struct backlog *backlog, struct channel *channel);
void backlog_finish(struct backlog *backlog);

/* Keeps a copy. */
void backlog_add(struct backlog *backlog, const cJSON *command);

/* Sends each with the time that it has waited as its `age`, and forgets it. */
void backlog_send(struct backlog *backlog);
