#pragma once

#include "render/view.h"

/* Decides which nodes show, where, at what sizes and in what order, and notes what that changes. */
void view_layout(struct view *view, double now);

/*
 * These three keep the layout up to date, or ask for a new one. `animate` is the update's, and is
 * how long the tiles take to move.
 */
void view_layout_add(struct view *view, struct node *node, struct transition animate);
void view_layout_remove(struct view *view, struct node *node);
/* Call it while the node still has its old record. */
void view_layout_change(struct view *view, struct node *node, const struct record *record,
                        struct transition animate);

/* Whether a layout decides where the node is drawn. */
static inline bool node_depends_on_layout(const struct node *node) {
	return !node_is_top_level(node) || record_is_tile(node->record) || node->type->arrange;
}

/* When the next page or the next tiles are due. */
static inline double view_next_turn(const struct view *view) {
	return fmin(view->next_turn_at, view->pages_turn ? view->pages.turn_at : NEVER);
}
