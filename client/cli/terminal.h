#pragma once

#include <stdint.h>

#include "protocol/buffer.h"

struct picture {
	int width, height;
	const uint8_t *rgb;
};

struct terminal_size {
	int columns, rows;
};

/* Standard output's, or else what $COLUMNS and $LINES say, or else 80 by 24. */
struct terminal_size terminal_size(void);

/* Appends lines of coloured half blocks, two pixels a character, averaged down to fit. */
void terminal_draw(struct buffer *out, const struct picture *picture, struct terminal_size size);
