#include "render/shared_size.h"

#include <stdlib.h>

/* A value that must be smaller than this share of another's, such as a sentence, leaves it be. */
#define LEAST_SHARE 0.6

static int compare_keys(uint64_t a, uint64_t b) {
	return a < b ? -1 : a > b;
}

/* 0 for neighbours of one type. */
static int compare_kinds(const struct view_node *a, const struct view_node *b) {
	int order = compare_keys(a->node->parent->serial, b->node->parent->serial);
	return order ? order : compare_keys(record_op(a->node->record), record_op(b->node->record));
}

static int compare_largest_first(const void *left, const void *right) {
	const struct view_node *a = *(struct view_node *const *)left;
	const struct view_node *b = *(struct view_node *const *)right;
	int order = compare_kinds(a, b);
	return order ? order : (a->fitted_size < b->fitted_size) - (a->fitted_size > b->fitted_size);
}

static void give_size(struct view *view, struct view_node *view_node, double size) {
	double shared = view_node->shared_size, fitted = view_node->fitted_size;
	if ((shared > 0 ? fmin(shared, fitted) : fitted) != size) {
		view_invalidate(view, view_node);
	}
	view_node->shared_size = size;
}

static void share_among(struct view *view, struct view_node **tiles, size_t count) {
	qsort(tiles, count, sizeof(struct view_node *), compare_largest_first);
	for (size_t first = 0, end = 0; first < count; first = end) {
		double least = tiles[first]->node->type->least_share ?: LEAST_SHARE;
		while (end < count && compare_kinds(tiles[first], tiles[end]) == 0 &&
		       tiles[end]->fitted_size >= least * tiles[first]->fitted_size) {
			end++;
		}
		for (size_t i = first; i < end; i++) {
			give_size(view, tiles[i], tiles[end - 1]->fitted_size);
		}
	}
}

void view_share_sizes(struct view *view) {
	view->needs_sharing = false;
	struct buffer tiles = budget_buffer(view->resources->budget);
	for (size_t i = 0; i < view->stack_count; i++) {
		if (view->stack[i] && view->stack[i]->fitted_size > 0) {
			buffer_append(&tiles, &view->stack[i], sizeof(struct view_node *));
		}
	}
	if (tiles.length) {
		share_among(view, (struct view_node **)tiles.data,
		            tiles.length / sizeof(struct view_node *));
	}
	buffer_finish(&tiles);
}
