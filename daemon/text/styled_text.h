#pragma once

#include <stdint.h>

#include "base/budget.h"

enum span_flag {
	SPAN_BOLD = 1 << 0,
	SPAN_ITALIC = 1 << 1,
	SPAN_CODE = 1 << 2,
	SPAN_STRIKE = 1 << 3,
	SPAN_UNDERLINE = 1 << 4,
	SPAN_DIM = 1 << 5,
	SPAN_INVERSE = 1 << 6,
	SPAN_MARKER = 1 << 7, /* A list item's bullet or number, which hangs in the indent. */
};

/* The flags that select a font. They are the lowest bits, so they can index an array. */
#define SPAN_FONT_FLAGS (SPAN_BOLD | SPAN_ITALIC | SPAN_CODE)

struct span_color {
	enum {
		SPAN_COLOR_NONE,
		SPAN_COLOR_PALETTE, /* `value` is one of a terminal's 16 colours. */
		SPAN_COLOR_ARGB,
	} kind;
	uint32_t value;
};

/* How a stretch of a text differs from the text's own style. */
struct span {
	unsigned flags;
	float scale; /* Multiplies the font size. */
	float indent_em;
	struct span_color color, background;
};

#define SPAN_PLAIN ((struct span){.scale = 1})

/* Characters, each with its span. After running out of memory, `failed` stays set. */
struct styled_text {
	struct budget *budget;
	bool one_line; /* Line breaks become spaces, and nothing is indented. */
	bool failed;

	uint32_t *codes; /* Composed. Every line break is '\n', and '\t' is the only other control. */
	uint16_t *span_indexes;
	size_t count, code_capacity, index_capacity;

	struct span *spans; /* The first is SPAN_PLAIN. */
	size_t span_count, span_capacity;

	uint32_t last_code;
	unsigned attached; /* The marks and invisible characters in a row so far. */
};

void styled_text_init(struct styled_text *text, struct budget *budget, bool one_line);
void styled_text_finish(struct styled_text *text);

/* Sets the span of the characters that are added from now on. */
void styled_text_set_span(struct styled_text *text, struct span span);

void styled_text_add_code(struct styled_text *text, uint32_t code);
void styled_text_add(struct styled_text *text, const char *utf8, size_t length);
