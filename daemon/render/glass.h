#pragma once

#include "base/progress.h"
#include "raster/paint.h"

struct view;

/*
 * A small, blurred copy of what lies under the tiles: the canvas, and the objects below the lowest
 * tile. Plates are painted with it, so a tile's update blurs nothing. All zeros is no glass.
 */
struct glass {
	struct bitmap *blurred;
	int scale;       /* Screen pixels for each of its own, each way. */
	uint64_t source; /* A checksum of what it is a copy of. */
	int next_row;    /* While it is being made. */
};

/* Makes or frees the copy. With no memory for it, plates are only tinted. */
void glass_follow_theme(struct view *view);

/* Call it once the drawings are up to date: PROGRESS_DONE, or PROGRESS_MORE. */
enum progress glass_refresh(struct view *view, double deadline);

static inline struct paint glass_paint(const struct glass *glass) {
	return (struct paint){PAINT_BITMAP,
	                      .texture = {glass->blurred, matrix_scaling(glass->scale, glass->scale)}};
}
