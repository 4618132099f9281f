#pragma once

#include "protocol/record.h"
#include "raster/palette.h"
#include "text/text.h"

/* How widgets look. Colours are 0xAARRGGBB. */
struct theme {
	uint32_t background, tile, text, muted, track, accent, warn, crit;
	bool mono; /* Black and white alone: states are marked, not coloured. */
	const struct palette
		*inks;          /* The coloured inks that such a theme keeps all the same, or NULL. */
	bool glass;         /* Plates blur what lies under them. */
	const char *font;   /* NULL for the default. It points into the record. */
	double font_size;   /* Of labels; 0 for what suits the tiles. */
	bool covers_canvas; /* The background was asked for, so it hides what scripts painted. */
	struct box area;    /* What the tiles share. */
	enum layout layout;
	int columns; /* 0 for what fits best. */
};

/* `record` holds the `theme` commands so far, merged; it is NULL before the first. `palette` is the
 * screen's, or NULL. */
void theme_init(struct theme *theme, const struct record *record, struct box screen,
                bool mono_screen, const struct palette *palette);

/* For a mono theme: the ink of that colour's hue, if it has one that shows on tiles, or `plain`. */
uint32_t theme_ink(const struct theme *theme, uint32_t color, uint32_t plain);

/* The colour of a chart's series. The first is the accent. */
uint32_t theme_series_color(const struct theme *theme, size_t series);

/* Fills in the colours of a terminal, and returns them. A mono theme has none, and gives NULL. */
const uint32_t *theme_palette(const struct theme *theme, uint32_t palette[TEXT_PALETTE_COLORS]);

/* Goes `share` of the way from one colour to another. */
uint32_t theme_mix(uint32_t from, uint32_t to, double share);

/* Whether dark text shows better on this colour than light text. */
bool theme_is_light(uint32_t color);
