#pragma once

/* The escape codes that programs write for a terminal: dropping them, and reading their colours. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ansi_color_kind {
	ANSI_DEFAULT,
	ANSI_PALETTE, /* 0 to 7: black, red, green, yellow, blue, magenta, cyan, white. 8 to 15: bright.
	               */
	ANSI_RGB,     /* 0xRRGGBB. Colours 16 to 255 of a 256-colour terminal come as this too. */
};

struct ansi_color {
	enum ansi_color_kind kind;
	uint32_t value;
};

enum ansi_attribute {
	ANSI_BOLD = 1 << 0,
	ANSI_DIM = 1 << 1,
	ANSI_ITALIC = 1 << 2,
	ANSI_UNDERLINE = 1 << 3,
	ANSI_INVERSE = 1 << 4,
	ANSI_STRIKE = 1 << 5,
};

/* All zeros is plain text. */
struct ansi_style {
	struct ansi_color foreground, background;
	unsigned attributes;
};

/* A stretch of text in one style. It is not NUL-terminated. */
struct ansi_span {
	const char *text;
	size_t length;
	struct ansi_style style;
};

/* Start with `{text}`. */
struct ansi_reader {
	const char *next;
	struct ansi_style style;
};

/*
 * Gives the next stretch between escape codes, which points into the text and is never empty.
 * Line breaks and other control characters stay in it. Returns false at the end.
 */
bool ansi_read_span(struct ansi_reader *reader, struct ansi_span *span);

bool ansi_has_escapes(const char *text);

/*
 * Copies the text without its escape codes, and returns the new length. Characters that do not fit
 * in `bytes` with a NUL are left off. `out` may be `text`.
 */
size_t ansi_strip(char *out, size_t bytes, const char *text);

/* One line as a terminal would leave it. The caller provides the memory. */
struct ansi_line {
	char *text;
	size_t bytes;            /* The size of `text`. What does not fit is left off. */
	struct ansi_span *spans; /* They point into `text`. Past `max_spans`, the last style goes on. */
	size_t max_spans;        /* May be 0. */
	size_t length, span_count;
	struct ansi_style style; /* Before the line, and then after it. */
};

/*
 * Escape codes, control characters and invalid UTF-8 go, and tabs become spaces. A carriage return,
 * or a code that erases the line or moves to its start, starts the line again if more text follows.
 */
void ansi_render_line(struct ansi_line *line, const char *text);
