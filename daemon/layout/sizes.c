#include "layout/sizes.h"

/* On a screen this low, such as an OLED, every pixel goes to the contents. */
#define TINY_SCREEN 100
#define TINY_TILE 40

/* Labels grow more slowly than their tiles do, and on small screens they stay readable. */
static double label_size(struct box screen, double tile_height, bool tiny_screen) {
	double scaled = 0.088 * sqrt(tile_height * sizes_usual_height(screen));
	double readable = CLAMP(7.2 + tile_height / 11.5, MIN_FONT_SIZE, tiny_screen ? 11 : 20);
	return fmax(scaled, readable);
}

struct sizes sizes_choose(struct box screen, double tile_height, double font_size) {
	double shorter = MIN(box_width(screen), box_height(screen));
	bool tiny_screen = shorter < TINY_SCREEN;
	font_size = font_size > 0 ? fmax(font_size, MIN_FONT_SIZE)
	                          : label_size(screen, tile_height, tiny_screen);
	struct sizes sizes = {.font_size = round(font_size)};
	sizes.padding = tiny_screen || tile_height < TINY_TILE
	                    ? 2
	                    : round(fmin(0.92 * font_size, 0.11 * tile_height));
	sizes.radius = round(0.62 * sizes.padding);
	sizes.gap = floor(fmin(0.58 * font_size, fmin(0.025 * shorter, 0.08 * tile_height)));
	sizes.margin = tiny_screen ? 0 : CLAMP(round(0.022 * shorter), sizes.gap, 2 * sizes.gap);
	return sizes;
}
