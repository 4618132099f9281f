#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PALETTE_MAX_INKS 16
/* How many pixels an ordered pattern mixes. */
#define PALETTE_PATTERN_PIXELS 16

/* A colour as its luma, from 0 to 255, and two differences from that. */
struct tone {
	int luma, blue, red;
};

/* The few colours that a panel can show. Colours are 0xffRRGGBB. */
struct palette {
	int count;
	uint32_t inks[PALETTE_MAX_INKS]; /* From dark to light. */
	struct tone tones[PALETTE_MAX_INKS];
	bool has_colors; /* Otherwise all its inks are grey. */
	bool diffuses;   /* Still pictures are dithered by error diffusion. */
};

/* An ink that it has already changes nothing. False if it is full. */
bool palette_add(struct palette *palette, uint32_t ink);

struct tone tone_of(uint32_t color);

/* An index into `inks`. */
int palette_nearest(const struct palette *palette, struct tone tone);

/* The nearest ink, unless that would hide a colour that stands out from the one behind it. */
uint32_t palette_nearest_over(const struct palette *palette, uint32_t color, uint32_t behind);

/* The ink of about that hue. 0 if there is none, or the colour is nearly grey. */
uint32_t palette_match_hue(const struct palette *palette, uint32_t color);

/* Picks the ink for a colour plus an error, and leaves in `error` what that ink misses. */
int palette_take(const struct palette *palette, struct tone tone, struct tone *error);

/* Inks whose mean is near the colour, from dark to light. */
void palette_mix(const struct palette *palette, uint32_t color,
                 uint32_t pattern[PALETTE_PATTERN_PIXELS]);
