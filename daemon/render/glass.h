#pragma once

#include "base/progress.h"
#include "raster/paint.h"

struct view;

/*
 * A small, blurred copy of what lies under the tiles: the canvas, and the objects below the lowest
 * tile. Plates are painted with it, so a tile's update blurs nothing. All zeros is no glass.
 */
struct glass {
	struct downscaler *downscaler; /* Its result is `blurred`. */
	struct bitmap *blurred;
	struct bitmap *tinted; /* The same under `tint`, so that the usual plate takes one pass. */
	uint32_t tint;
	int scale;       /* Screen pixels for each of its own, each way. */
	uint64_t source; /* A checksum of what it is a copy of. */

	uint64_t begun; /* The checksum of what it is being made from... */
	int next_row;   /* ...and how far that has come. */

	/* While a cross-fade is all that changes under it: */
	uint64_t unfaded;       /* The checksum of the rest. */
	struct bitmap *ends[2]; /* What `blurred` is when that fade begins, and when it ends. */
	int end_count;          /* How many of those have been made. */
};

/* Makes or frees the copy. With no memory for it, plates are only tinted. */
void glass_follow_theme(struct view *view);
void glass_finish(struct glass *glass);

/* Call it once the drawings are up to date: PROGRESS_DONE, or PROGRESS_MORE. */
enum progress glass_refresh(struct view *view, double deadline);

static inline struct paint glass_paint(const struct glass *glass, bool tinted) {
	return (struct paint){PAINT_BITMAP, .texture = {tinted ? glass->tinted : glass->blurred,
	                                                matrix_scaling(glass->scale, glass->scale)}};
}
