#pragma once

/* The words on the strip. */

#include "render/view_node.h"

/* All that there is to say. */
struct strip_summary {
	const struct view_node *worst; /* Of those out of sight, or NULL. */
	size_t count, problem_count;
};

double strip_line_font_size(struct box screen);

/* Draws the plate, with the worst trouble at its left and the problems at its right. */
void strip_line_draw(struct draw_context *context, const struct strip_summary *summary,
                     struct rect box);
