#pragma once

#include "model/tree.h"

/* Picks nodes by a command's `match` and `owner`. One that is NULL lets all pass. */
struct node_filter {
	const char *glob, *owner;
};

static inline struct node_filter filter_from(const struct record *record) {
	return (struct node_filter){record_text(record, F_MATCH), record_text(record, F_OWNER)};
}

bool filter_passes(const struct node_filter *filter, const struct node *node);

/* The part of the tree's `by_id` outside which no node passes. */
struct index_range filter_candidates(const struct node_filter *filter, const struct tree *tree);
