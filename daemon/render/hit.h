#pragma once

#include "render/view.h"

/*
 * The node that a finger at this pixel touches, or NULL. That is the topmost one there, except
 * that a control is still reached through an outline or a few words that leave most of it in sight.
 */
struct node *view_node_at(const struct view *view, struct point at);

/* Whether it is a control, or has rows that scroll. */
static inline bool view_node_has_targets(const struct view_node *view_node) {
	return view_node->node->type->input || view_node->scroll.window > 0;
}

/* The same as view_node_at, as if no dialog or notice showed. */
struct node *view_object_at(const struct view *view, struct point at);

/* Whether it is a control that takes no touch or key now. */
bool control_is_disabled(const struct node *node);
