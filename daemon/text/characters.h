#pragma once

#include "text/fonts.h"
#include "text/styled_text.h"

/* What Unicode's algorithms say about each of a text's characters. */
struct characters {
	size_t count;
	const uint32_t *codes; /* Borrowed from the text. */
	int8_t *levels;        /* Bidirectional embedding levels: odd is right to left. */
	int8_t *paragraph_levels;
	bool *may_break_after;
};

/* False when out of memory. Finish it either way. */
bool characters_init(struct characters *characters, struct fonts *fonts,
                     const struct styled_text *text);
void characters_finish(struct characters *characters);
