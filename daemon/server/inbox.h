#pragma once

#include "base/budget.h"
#include "protocol/error.h"

/* Cuts what a socket brings into lines. */
struct inbox {
	struct buffer buffer;
	size_t start, scanned; /* Of the line in hand, and how far it is known to have no end. */
	size_t read_bytes;     /* How much to ask for next. */
	int descriptor;        /* The last that came with the bytes, until a command takes it; or -1. */
	bool ended;
	bool skipping; /* The rest of a refused line. */
	bool starved;  /* The line in hand has no room to grow. */
};

enum inbox_status {
	INBOX_LINE,
	INBOX_REFUSED, /* A line was past a limit, and is being skipped. */
	INBOX_EMPTY,
	INBOX_ENDED,
};

/* False when out of memory. */
bool inbox_init(struct inbox *inbox, struct budget *budget);
void inbox_finish(struct inbox *inbox);

/* Reads once; false if nothing came. It may move the lines, so call it only after INBOX_EMPTY. */
bool inbox_fill(struct inbox *inbox, int fd);

/* Whether the last read filled its room, so that more is likely to be waiting. */
bool inbox_expects_more(const struct inbox *inbox);

/* The next line that is not blank, without a BOM. It stays the next until inbox_drop. */
enum inbox_status inbox_peek(struct inbox *inbox, const char **line, size_t *length,
                             struct error *error);
void inbox_drop(struct inbox *inbox);

/* Whether a client may cause this descriptor to stay open, without starving the daemon of them. */
bool descriptor_leaves_room(int descriptor);
