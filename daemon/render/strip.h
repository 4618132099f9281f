#pragma once

/* The line at the foot of a screen, which names trouble that is out of sight, and each problem. */

#include "render/view_node.h"

/* It is stacked and drawn as a node is, but is in no tree. */
struct strip {
	struct node node;
	struct record record;
	struct view_node view_node;
	bool is_off;    /* The theme says strip=false. */
	struct box box; /* Empty while there is nothing to say. A square for only a mark. */
	/* The tiles at the top level have no heading, so the strip's node draws their "1/2" too. */
	struct turns turns;
	struct box turns_box;
};

void strip_init(struct view *view);
void strip_finish(struct view *view);

/* Whether the nodes' next places leave it something to say. */
bool strip_is_needed(const struct view *view);

/* Gives it its box. Unless `has_tiles`, it is only a mark. Returns the area that is left for tiles.
 */
struct box strip_take_room(struct view *view, struct box area, bool has_tiles);

/* Has it drawn again by the next refresh, if it shows. */
void strip_invalidate(struct view *view);
