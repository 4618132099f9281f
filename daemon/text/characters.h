#pragma once

#include <stdint.h>

#include "base/budget.h"

/* A text's characters, with what Unicode's algorithms say about each. */
struct characters {
	size_t count;
	uint32_t *codes; /* Composed. Every line break is '\n', and '\t' is the only other control. */
	int8_t *levels;  /* Bidirectional embedding levels: odd is right to left. */
	int8_t *paragraph_levels;
	bool *may_break_after;
};

/* With `one_line`, line breaks become spaces. False when out of memory; finish it either way. */
bool characters_init(struct characters *characters, struct budget *budget, const char *text,
                     bool one_line);
void characters_finish(struct characters *characters);
