#pragma once

#include "render/view.h"

/* What one pass over the tree found. */
struct arrangement {
	double smallest_tile;   /* As sizes_tile_height gives it; INFINITY if no tile counts. */
	double smallest_widget; /* The same, among the widgets that are placed by x y w h. */
	bool has_tiles;         /* At the top level. */
	bool takes_turns;
	bool incomplete; /* Memory ran out, so some tiles stay where they were. */
};

/*
 * Gives every node its `next_place`, with the view's sizes as they are. `turn` is as for
 * layout_arrange. It places the strip too, which takes its room first if it is wanted.
 */
struct arrangement view_arrange(struct view *view, unsigned turn, bool with_strip, double now);
