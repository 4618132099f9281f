#include "render/hit.h"

#include "protocol/quantity.h"
#include "protocol/words.h"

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

/* The strip of problems takes no touch. */
static bool is_at(const struct view_node *view_node, int x, int y) {
	return view_node && record_op(view_node->node->record) != OP_PROBLEM &&
	       box_has_pixel(view_node_extent(view_node), x, y);
}

/* The first node above a control that hides it there, or else the control. */
static const struct view_node *cover_or_control(const struct view *view, size_t index, size_t end,
                                                int x, int y) {
	struct box finger = {x - FINGER / 2, y - FINGER / 2, x + FINGER / 2, y + FINGER / 2};
	for (size_t above = end - 1; above > index; above--) {
		const struct view_node *cover = view->stack[above];
		if (is_at(cover, x, y) && hides(cover, box_intersect(finger, view_node_extent(cover)))) {
			return cover;
		}
	}
	return view->stack[index];
}

/* Among the lowest `end` nodes of the stack. */
static struct node *find_node(const struct view *view, size_t end, struct point at) {
	int x = (int)floor(at.x), y = (int)floor(at.y);
	struct node *topmost = NULL;
	for (size_t i = end; i-- > 0;) {
		if (!is_at(view->stack[i], x, y)) {
			continue;
		}
		if (view->stack[i]->node->type->input) {
			return cover_or_control(view, i, end, x, y)->node;
		}
		topmost = topmost ? topmost : view->stack[i]->node;
	}
	return topmost;
}

struct node *view_node_at(const struct view *view, struct point at) {
	return find_node(view, view->stack_count, at);
}

static bool is_object(const struct view_node *view_node) {
	return view_node && record_op(view_node->node->record) != OP_PROBLEM &&
	       !node_is_overlay(view_node->node);
}

struct node *view_object_at(const struct view *view, struct point at) {
	size_t end = view->stack_count;
	while (end > 0 && !is_object(view->stack[end - 1])) {
		end--;
	}
	return find_node(view, end, at);
}

/*
 * A device whose state is merely unknown can still be switched or set. A step, though, starts from
 * the value, and one from nowhere would set a thermostat to its minimum.
 */
static bool is_unavailable(const struct record *record) {
	enum field_id field = control_value_field(record);
	const struct value *value = field ? record_find(record, field) : NULL;
	const char *word = value && value->kind == VALUE_TEXT ? value_text(value) : NULL;
	if (record_op(record) != OP_STEPPER) {
		return word && words_equal(word, "unavailable");
	}
	return value ? value->kind == VALUE_MISSING || (word && quantity_is_missing(word))
	             : record_find(record, F_SOURCE) != NULL;
}

bool control_is_disabled(const struct node *node) {
	const struct record *record = node->record;
	return record_is(record, OP_IS_CONTROL) && (!record_boolean(record, F_CONTROL_ENABLED) ||
	                                            node_lacks_handler(node) || is_unavailable(record));
}
