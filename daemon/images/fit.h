#pragma once

#include "images/image.h"

/* Where an image lands on the screen, and which of its pixels that takes. */
struct fit {
	struct rect shape;       /* What it covers, under `transform`. */
	struct matrix transform; /* The pen's; or none, when `shape` is in whole screen pixels. */
	struct matrix to_screen; /* From the pixels of the image at its own size. */
	struct image_view view;
	bool nearest;
	bool still; /* Its caller may set this, where dithering it well is worth the time. */
};

/* False if none of it is on the screen. */
bool fit_init(struct fit *fit, const struct image *image, const struct image_placement *placement,
              struct matrix transform, struct box screen);

/* `bitmap` shows `view`, which need not be the one that the fit asked for. */
void fit_draw(const struct fit *fit, struct drawing *drawing, const struct pen *pen,
              struct bitmap *bitmap, const struct image_view *view);
