#include "raster/palette.h"

#include <math.h>
#include <stdlib.h>

#include "protocol/macros.h"

/* The share of a hue that no ink can give would pile up, and stain what comes after it. */
#define MAX_HUE_ERROR 96
#define MAX_LUMA_ERROR 160
/* Colours that are this far apart must not end up as one ink. */
#define DISTINCT_DISTANCE (48 * 48)
#define LEAST_CHROMA 28
#define MAX_HUE_RADIANS 0.7

/* YCbCr, with the weights of BT.601. */
struct tone tone_of(uint32_t color) {
	int red = color >> 16 & 0xff, green = color >> 8 & 0xff, blue = color & 0xff;
	int luma = (77 * red + 150 * green + 29 * blue + 128) >> 8;
	return (struct tone){luma, (blue - luma) * 144 / 256, (red - luma) * 183 / 256};
}

static int distance(struct tone a, struct tone b) {
	int luma = a.luma - b.luma, blue = a.blue - b.blue, red = a.red - b.red;
	return luma * luma + blue * blue + red * red;
}

static bool is_grey(struct tone tone) {
	return tone.blue * tone.blue + tone.red * tone.red < LEAST_CHROMA * LEAST_CHROMA;
}

bool palette_add(struct palette *palette, uint32_t ink) {
	for (int i = 0; i < palette->count; i++) {
		if (palette->inks[i] == ink) {
			return true;
		}
	}
	if (palette->count == PALETTE_MAX_INKS) {
		return false;
	}
	struct tone tone = tone_of(ink);
	int at = palette->count++;
	for (; at > 0 && palette->tones[at - 1].luma > tone.luma; at--) {
		palette->inks[at] = palette->inks[at - 1];
		palette->tones[at] = palette->tones[at - 1];
	}
	palette->inks[at] = ink;
	palette->tones[at] = tone;
	palette->has_colors |= !is_grey(tone);
	return true;
}

/* A grey never takes a coloured ink, however near that is in luma. */
static int nearest_but(const struct palette *palette, struct tone tone, int excluded,
                       bool keeps_grey) {
	int nearest = excluded == 0, least = INT32_MAX;
	for (int i = 0; i < palette->count; i++) {
		int apart = distance(tone, palette->tones[i]);
		if (apart < least && i != excluded && (!keeps_grey || is_grey(palette->tones[i]))) {
			least = apart;
			nearest = i;
		}
	}
	return nearest;
}

int palette_nearest(const struct palette *palette, struct tone tone) {
	return nearest_but(palette, tone, -1, is_grey(tone));
}

uint32_t palette_nearest_over(const struct palette *palette, uint32_t color, uint32_t behind) {
	struct tone tone = tone_of(color), under = tone_of(behind);
	int nearest = palette_nearest(palette, tone);
	if (nearest == palette_nearest(palette, under) && palette->inks[nearest] != color &&
	    distance(tone, under) >= DISTINCT_DISTANCE) {
		nearest = nearest_but(palette, tone, nearest, is_grey(tone));
	}
	return palette->inks[nearest];
}

uint32_t palette_match_hue(const struct palette *palette, uint32_t color) {
	struct tone tone = tone_of(color);
	uint32_t match = 0;
	double least = MAX_HUE_RADIANS;
	for (int i = 0; i < palette->count && !is_grey(tone); i++) {
		struct tone ink = palette->tones[i];
		double angle = fabs(atan2(tone.blue * ink.red - tone.red * ink.blue,
		                          tone.blue * ink.blue + tone.red * ink.red));
		if (!is_grey(ink) && angle < least) {
			least = angle;
			match = palette->inks[i];
		}
	}
	return match;
}

int palette_take(const struct palette *palette, struct tone tone, struct tone *error) {
	bool keeps_grey = abs(tone.blue) + abs(tone.red) < 4;
	tone = (struct tone){tone.luma + error->luma, tone.blue + error->blue, tone.red + error->red};
	int nearest = nearest_but(palette, tone, -1, keeps_grey);
	struct tone ink = palette->tones[nearest];
	*error = (struct tone){CLAMP(tone.luma - ink.luma, -MAX_LUMA_ERROR, MAX_LUMA_ERROR),
	                       CLAMP(tone.blue - ink.blue, -MAX_HUE_ERROR, MAX_HUE_ERROR),
	                       CLAMP(tone.red - ink.red, -MAX_HUE_ERROR, MAX_HUE_ERROR)};
	return nearest;
}

void palette_mix(const struct palette *palette, uint32_t color,
                 uint32_t pattern[PALETTE_PATTERN_PIXELS]) {
	int uses[PALETTE_MAX_INKS] = {0};
	struct tone tone = tone_of(color), error = {0};
	for (int i = 0; i < PALETTE_PATTERN_PIXELS; i++) {
		uses[palette_take(palette, tone, &error)]++;
	}
	for (int ink = 0; ink < palette->count; ink++) {
		while (uses[ink]--) {
			*pattern++ = palette->inks[ink];
		}
	}
}
