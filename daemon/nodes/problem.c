/* A message that only the strip shows. */

#include "render/draw.h"

static bool draw_problem(struct draw_context *context) {
	return true;
}

const struct node_type problem_type = {.draw = draw_problem};
