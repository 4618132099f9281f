#pragma once

#include "text/fonts.h"

/* Up to this size, glyphs are hinted, and those in shades of grey have several phases. */
#define GLYPH_SMALL_SIZE 40
#define GLYPH_PHASES 4

struct glyph_request {
	struct typeface *face;
	unsigned id;
	double size;
	int phase; /* How far right of a whole pixel it starts, out of GLYPH_PHASES. */
	bool mono;
};

/* One glyph's pixels. */
struct glyph {
	struct cache_entry entry;
	struct bitmap *bitmap; /* A mask, or a colour picture. NULL if it has no ink. */
	int left, top;         /* From its origin to the bitmap's corner, with y down. */
	int advance;           /* As hinted. */
	float scale;           /* Past 1 for a picture that is smaller than was asked for. */
};

/* A reference. NULL when out of memory. */
struct glyph *glyph_get(struct fonts *fonts, const struct glyph_request *request);
void glyph_finish(void *entry);

/* Adds its unhinted outline, if it has one: with `cut`, only the part that is inside. */
void glyph_trace(const struct glyph_request *request, struct point origin, const struct rect *cut,
                 struct path *path);
