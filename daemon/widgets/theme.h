#pragma once

#include "protocol/record.h"
#include "raster/geometry.h"

/* How widgets look. Colours are 0xAARRGGBB. */
struct theme {
	uint32_t background, tile, text, muted, track, accent, warn, crit;
	bool mono;        /* Black and white alone: states are marked, not coloured. */
	const char *font; /* NULL for the default. It points into the record. */
	struct box area;  /* What the tiles share. */
	int columns;      /* 0 for what fits best. */
};

/* `record` holds the `theme` commands so far, merged; it is NULL before the first. */
void theme_resolve(struct theme *theme, const struct record *record, struct box screen,
                   bool mono_screen);
