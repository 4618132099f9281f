#pragma once

#include "base/budget.h"
#include "images/image.h"
#include "output/display_options.h"
#include "state/folder.h"

/* docs/state.md describes it. Every version that was ever written must keep opening. */
#define STATE_FORMAT 3

#define CANVAS_MAX_BANDS 32
#define CANVAS_LEAST_BAND_ROWS 64

/* A canvas is saved in bands, from the top, so that a small change rewrites little of it. */
struct canvas_parts {
	int count;
	struct part bands[CANVAS_MAX_BANDS];
};

/* Which parts make up the saved state. All zeros is empty. */
struct manifest {
	int format;
	double saved_at;     /* On the wall clock. */
	double memory_bytes; /* The limit that the scene was within, or NAN. */
	struct part scene;
	struct canvas_parts canvases[MAX_SCREENS];
	struct manifest_image {
		struct part part;
		enum image_format format;
		int width, height;   /* Of raw pixels; 0 for a file, which says so itself. */
		struct image *image; /* While it is being saved. The manifest holds a reference. */
	} * images;
	size_t image_count, image_capacity;
};

void manifest_finish(struct manifest *manifest);

/* False when out of memory. */
bool manifest_add_image(struct manifest *manifest, struct budget *budget, struct image *image);

void manifest_encode(struct buffer *out, const struct manifest *manifest);

/* Fails with not_found where there is none. */
bool manifest_read(struct manifest *manifest, int folder, struct budget *budget,
                   struct error *error);
