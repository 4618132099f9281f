#pragma once

#include "text/shape.h"

/* Shaped text at one size, to be cut into lines. */
struct glyph_run {
	const struct shaped_glyph *glyphs;
	const float *advances; /* In pixels. */
	size_t count;
	const struct span *spans;
	double size;
};

struct line {
	size_t first, end; /* Its glyphs. */
	size_t next;       /* The next line's first. Past the run's count if this is the last. */
	double width;      /* With the indent. */
	double indent;
	bool splits_word;
};

/* The line that starts at glyph `first`, wrapped at `width`, which may be infinite. */
struct line line_take(const struct glyph_run *run, size_t first, double width);

/* Drops whole clusters from its end until it is no wider than `width`, and then any spaces. */
void line_truncate(struct line *line, const struct glyph_run *run, double width);

/* Fills `order` with the indexes of the line's glyphs, from left to right. */
void line_order(const struct line *line, const struct glyph_run *run, uint32_t *order);
