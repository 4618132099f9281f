#pragma once

/* The pages of a tree: their settings, their order, and which of them are due. */

#include "model/tree.h"

/* How long a page shows. With `video`, `seconds` is 0. */
struct page_time {
	double seconds;
	bool video;
};

/* Reads the `for` of a `page` or a `show`. False if it is neither a duration nor `video`. */
bool page_time_parse(const char *text, struct page_time *time);

/* All zeros unless the page of this name has a `for`. */
struct page_time tree_page_time(const struct tree *tree, const char *name);

/* Merges a checked `page` command into its page's settings. Review the page after it. */
bool tree_set_page(struct tree *tree, const struct record *command, struct error *error);
void tree_forget_page_settings(struct tree *tree);

/* Writes the `page` commands that rebuild the settings, as items of a JSON array. */
void tree_encode_pages(struct buffer *out, const struct tree *tree);

/* Finds which pages are due, or whether one is. Both return the seconds until that may change. */
double tree_review_page(struct tree *tree, const char *name, double wall);
double tree_review_pages(struct tree *tree, double wall);

/* Whether an object names it. */
bool tree_has_page(const struct tree *tree, const char *name);

/* True unless its settings keep it out of the cycle now. */
bool tree_page_is_due(const struct tree *tree, const char *name);

/* Below 0 if `a` comes first, by `order` and then by name, with numbers as numbers. */
int tree_compare_pages(const struct tree *tree, const char *a, const char *b);

/* The next page that is due and has a visible node, or with "" the first. NULL after the last. */
const char *tree_page_after(const struct tree *tree, const char *name);
