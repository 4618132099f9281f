#pragma once

#include <stdbool.h>

/* What standard output can show. */

enum terminal_graphics {
	GRAPHICS_BLOCKS, /* Only coloured characters. */
	GRAPHICS_SIXEL,
	GRAPHICS_KITTY,
};

struct terminal {
	enum terminal_graphics graphics;
	int columns, rows;
	int cell_width, cell_height;             /* In pixels. 0 if it does not say. */
	int most_sixel_width, most_sixel_height; /* In pixels. 0 if it does not say. */
};

/* Asks a terminal which graphics it has. Anything else, such as a pipe, gets blocks. */
struct terminal terminal_ask(void);

/* Reads its size again: standard output's, or else what $COLUMNS and $LINES say, or else 80 by 24.
 */
void terminal_measure(struct terminal *terminal);
