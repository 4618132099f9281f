#include "render/hit.h"

/* The side of the square under a fingertip, in pixels. */
#define FINGER 16
/* No paint is likely to leave this very colour, so a pixel that still has it was not painted. */
#define UNPAINTED 0xff7b02c9

/* Whether a node paints nearly all of the part of a control that is under the finger. */
static bool hides(const struct view_node *view_node, struct box under_finger) {
	uint32_t pixels[FINGER * FINGER];
	struct surface surface = {pixels, box_width(under_finger), under_finger};
	surface_fill(&surface, UNPAINTED);
	drawing_paint(&view_node->drawing, &surface);
	int64_t painted = 0;
	for (int64_t i = 0; i < box_area(under_finger); i++) {
		painted += pixels[i] != UNPAINTED;
	}
	return 4 * painted >= 3 * box_area(under_finger);
}

static bool is_at(const struct view_node *view_node, int x, int y) {
	return view_node && box_has_pixel(view_node_extent(view_node), x, y);
}

/* The first node above a control that hides it there, or else the control. */
static const struct view_node *cover_or_control(const struct view *view, size_t index, int x,
                                                int y) {
	struct box finger = {x - FINGER / 2, y - FINGER / 2, x + FINGER / 2, y + FINGER / 2};
	for (size_t above = view->stack_count - 1; above > index; above--) {
		const struct view_node *cover = view->stack[above];
		if (is_at(cover, x, y) && hides(cover, box_intersect(finger, view_node_extent(cover)))) {
			return cover;
		}
	}
	return view->stack[index];
}

struct node *view_node_at(const struct view *view, int x, int y) {
	struct node *topmost = NULL;
	for (size_t i = view->stack_count; i-- > 0;) {
		if (!is_at(view->stack[i], x, y)) {
			continue;
		}
		if (view->stack[i]->node->type->input) {
			return cover_or_control(view, i, x, y)->node;
		}
		topmost = topmost ? topmost : view->stack[i]->node;
	}
	return topmost;
}
