#pragma once

#include "protocol/ansi.h"

struct budget;

/* No more of a line than this is shown. */
#define LINE_SHOWN_BYTES 1000

struct line {
	struct ansi_style style; /* What the lines before it left in force. */
	size_t columns;          /* About how wide it shows. */
	char text[];             /* As it was given, with its escape codes. */
};

/* The line as a terminal would leave it, with codes for its colours alone. Returns `out`. */
const char *line_render(const struct line *line, char out[LINE_SHOWN_BYTES]);

/* A ring of a log's last lines, each in a block of its own. All zeros is empty, with no room. */
struct lines {
	struct line **ring;
	size_t start, count, capacity;
	struct ansi_style style; /* What the last line left in force. */
	bool was_given;          /* An update has replaced its lines, if only by none. */
};

/* Frees the memory, and leaves it empty. */
void lines_finish(struct lines *lines);

/* Sets how many lines are kept. When out of memory it returns false, and nothing has changed. */
bool lines_resize(struct lines *lines, struct budget *budget, size_t capacity);

/* Adds each line of a text. When out of memory it returns false, with only some of them added. */
bool lines_append(struct lines *lines, struct budget *budget, const char *text);

/* Moves all the lines of `from` to the end of `to`, and finishes `from`. */
void lines_move(struct lines *to, struct lines *from);

void lines_clear(struct lines *lines);

/* Where the line of that index is in the ring. 0 is the oldest. */
static inline size_t lines_slot(const struct lines *lines, size_t index) {
	size_t at = lines->start + index;
	return at < lines->capacity ? at : at - lines->capacity;
}

static inline struct line *lines_at(const struct lines *lines, size_t index) {
	return lines->ring[lines_slot(lines, index)];
}
