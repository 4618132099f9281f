#pragma once

#include "base/budget.h"

/* The lines that a client has yet to read. */
struct outbox {
	struct buffer buffer;
	size_t sent;    /* How much of the buffer the socket has taken. */
	size_t dropped; /* Lines that the client has not been told it missed. */
	bool deaf;      /* It counts as write-only until it reads again. */
	bool gone;      /* It has closed its end. */
};

void outbox_init(struct outbox *outbox, struct budget *budget);
void outbox_finish(struct outbox *outbox);

static inline size_t outbox_backlog(const struct outbox *outbox) {
	return outbox->buffer.length - outbox->sent;
}

/* Whether the client should get no further before it reads. */
bool outbox_is_full(struct outbox *outbox);

/* Queues a whole line, or counts it as dropped. */
void outbox_add(struct outbox *outbox, const char *line, size_t length);

/* The same, but a long line is taken over, not copied. `line` stays a valid buffer. */
void outbox_take(struct outbox *outbox, struct buffer *line);

/* Writes what the socket takes. True if that was anything. */
bool outbox_flush(struct outbox *outbox, int fd);

/* Makes the client write-only, and drops the lines that it has not begun to read. */
void outbox_give_up(struct outbox *outbox);
