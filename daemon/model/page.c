#include "model/page.h"

#include <string.h>

#include "base/clock.h"
#include "layout/layout.h"
#include "model/timetable.h"
#include "protocol/encode.h"
#include "protocol/limits.h"
#include "protocol/number.h"

bool page_time_parse(const char *text, struct page_time *time) {
	*time = (struct page_time){.video = words_equal(text, "video")};
	return time->video ||
	       (number_parse(text, duration_units, &time->seconds, NULL) && time->seconds > 0);
}

struct page_time tree_page_time(const struct tree *tree, const char *name) {
	const struct page *page = index_find(&tree->pages, name);
	const char *text = page && page->settings ? record_text(page->settings, F_PAGE_TIME) : NULL;
	struct page_time time = {0};
	if (text) {
		page_time_parse(text, &time);
	}
	return time;
}

static bool has_time(const struct record *settings) {
	return settings && record_find(settings, F_PAGE_TIME);
}

/* Takes over `settings`, which may be NULL. The page goes if nothing else holds it. */
static void replace_settings(struct tree *tree, struct page *page, struct record *settings) {
	tree->timed_page_count += (size_t)has_time(settings) - has_time(page->settings);
	tree->page_revision += !value_equal((struct value *)settings, (struct value *)page->settings);
	budget_free(page->settings);
	page->settings = settings;
	page->order = settings ? record_number(settings, F_PAGE_ORDER) : 0;
	page->resting &= settings != NULL;
	tree_drop_page_if_unused(tree, page);
}

bool tree_set_page(struct tree *tree, const struct record *command, struct error *error) {
	const char *name = record_text(command, F_ID);
	if (tree->pages.count >= LIMIT_OBJECTS && !index_find(&tree->pages, name)) {
		return error_set(error, ERROR_LIMIT, "id", "the scene is at the limit of %d pages",
		                 LIMIT_OBJECTS);
	}
	struct page *page = tree_hold_page(tree, name);
	if (!page) {
		return error_no_memory(error);
	}
	struct buffer merged = budget_buffer(tree->budget);
	record_merge(&merged, page->settings, command, FIELD_TRANSIENT);
	bool failed = merged.failed;
	const struct value *head = failed ? NULL : &record_in(&merged)->head;
	if (failed || value_next(value_first(head)) == value_next(head)) {
		buffer_finish(&merged); /* It has no field left but its name. */
	}
	if (!failed) {
		replace_settings(tree, page, (struct record *)merged.data);
	}
	tree_release_page(tree, page);
	return !failed || error_no_memory(error);
}

void tree_forget_page_settings(struct tree *tree) {
	for (size_t i = tree->pages.count; i-- > 0;) {
		replace_settings(tree, index_item(&tree->pages, i), NULL);
	}
}

void tree_encode_pages(struct buffer *out, const struct tree *tree) {
	index_for_each(struct page, page, &tree->pages) {
		if (page->settings) {
			record_encode(out, NULL, page->settings);
		}
	}
}

static double review(struct tree *tree, struct page *page, double wall) {
	double steady_for = NEVER;
	bool resting = page->settings && !(record_boolean(page->settings, F_PAGE_ENABLED) &&
	                                   timetable_is_due(page->settings, wall, &steady_for));
	tree->page_revision += resting != page->resting;
	page->resting = resting;
	return steady_for;
}

double tree_review_page(struct tree *tree, const char *name, double wall) {
	struct page *page = index_find(&tree->pages, name);
	return page ? review(tree, page, wall) : NEVER;
}

double tree_review_pages(struct tree *tree, double wall) {
	double steady_for = NEVER;
	index_for_each(struct page, page, &tree->pages) {
		steady_for = fmin(steady_for, review(tree, page, wall));
	}
	return steady_for;
}

bool tree_has_page(const struct tree *tree, const char *name) {
	const struct page *page = index_find(&tree->pages, name);
	return page && page->node_count;
}

bool tree_page_is_due(const struct tree *tree, const char *name) {
	const struct page *page = index_find(&tree->pages, name);
	return !page || !page->resting;
}

static double order_of(const struct tree *tree, const char *name) {
	const struct page *page = index_find(&tree->pages, name);
	return page ? page->order : *name ? 0 : -INFINITY;
}

static int compare(double order, const char *name, double other_order, const char *other_name) {
	return order != other_order ? (order < other_order ? -1 : 1)
	                            : layout_compare_ids(name, other_name);
}

int tree_compare_pages(const struct tree *tree, const char *a, const char *b) {
	return compare(order_of(tree, a), a, order_of(tree, b), b);
}

const char *tree_page_after(const struct tree *tree, const char *name) {
	double order = order_of(tree, name);
	const struct page *next = NULL;
	index_for_each(struct page, page, &tree->pages) {
		if (page->visible_count && !page->resting &&
		    compare(page->order, page->name, order, name) > 0 &&
		    (!next || compare(page->order, page->name, next->order, next->name) < 0)) {
			next = page;
		}
	}
	return next ? next->name : NULL;
}
