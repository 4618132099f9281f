#pragma once

/* What is wrong in a scene, as one screen knows it: each node's verdict, and sums of them. */

#include "render/view_node.h"

/* Judges the nodes that changed or are due, and asks for the layout or the strip that follows. */
void view_judge(struct view *view, double now);

/* Its worst state, where being stale counts as unknown. */
static inline enum severity trouble_severity(const struct view_node *view_node) {
	return MAX(view_node->verdict->severity,
	           view_node->node->stale ? SEVERITY_UNKNOWN : SEVERITY_OK);
}

/* How many things about it are critical, stale or unknown. */
static inline size_t trouble_count(const struct view_node *view_node) {
	return MAX(view_node->verdict->count, view_node->node->stale);
}

/* Takes NULL. */
static inline bool trouble_is_critical(const struct view_node *view_node) {
	return view_node && view_node->verdict->named == SEVERITY_CRIT;
}

/* Whether neither it nor a group around it has visible=false. */
bool node_is_visible(const struct node *node);

/* The page that it or its nearest group names, or NULL. */
const char *node_page_name(const struct node *node);

/* Its label, or its id if it has none. */
const char *node_title(const struct node *node);

static inline bool node_is_problem(const struct node *node) {
	return record_op(node->record) == OP_PROBLEM;
}
