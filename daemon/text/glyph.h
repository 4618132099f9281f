#pragma once

#include "text/fonts.h"

/* Up to this size, glyphs are hinted, and anti-aliased ones are placed in quarter pixels. */
#define GLYPH_SMALL_SIZE 40
#define GLYPH_PHASES 4

/* Changes to an outline, which imitate a face that the font lacks. */
enum glyph_synthesis {
	GLYPH_SLANTED = 1 << 0,
	GLYPH_EMBOLDENED = 1 << 1,
};

struct glyph_request {
	struct typeface *face;
	unsigned id;
	double size;
	int phase; /* How far right of a whole pixel it starts, out of GLYPH_PHASES. */
	bool mono;
	unsigned synthesis;
	bool shadow; /* Asks for a blurred black picture of it. */
};

/* One glyph's pixels. */
struct glyph {
	struct cache_entry entry;
	struct bitmap *bitmap; /* A mask, or a colour picture. NULL if it has no ink. */
	int left, top;         /* From its origin to the bitmap's corner, with y down. */
	int advance;           /* In pixels, after hinting. */
	float scale;           /* Past 1 for a picture that is smaller than was asked for. */
};

/* Returns a reference, or NULL when out of memory. */
struct glyph *glyph_get(struct fonts *fonts, const struct glyph_request *request);
void glyph_finish(void *entry);

/* Applies the request's synthesis to an outline that has `em` units to the em. */
void glyph_synthesize(const struct glyph_request *request, FT_Outline *outline, double em);
