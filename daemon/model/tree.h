#pragma once

#include "base/index.h"
#include "model/node.h"

/* A page exists for as long as a node names it, or it has settings. See page.h. */
struct page {
	size_t node_count, visible_count;
	struct record *settings; /* Its `page` commands, merged. NULL if it has none. */
	double order;
	bool resting; /* Its settings keep it out of the cycle now. */
	char name[];
};

/* All the objects: by group, by id and by page. */
struct tree {
	struct budget *budget;
	struct node root;
	struct node overlays; /* A second root, for dialogs and notices: see scene/overlay.h. */
	struct index by_id;
	struct index pages;      /* Of struct page. */
	struct list image_users; /* The nodes whose records name a loaded image. */
	double screenfuls;       /* What all the nodes cost to paint. */
	uint64_t last_serial;
	size_t timed_page_count; /* The pages that have a `for`. */
	uint64_t page_revision;  /* Counts changes to pages' settings, and to which are due. */
	size_t player_count;     /* The nodes for which node_can_play holds. */
};

/* Declares `item`, and visits each group before its members. The body must remove none. */
#define tree_for_each(item, tree) \
	for (struct node * (item) = node_next(&(tree)->root); (item); (item) = node_next(item))

void tree_init(struct tree *tree, struct budget *budget);

/* Frees the indexes of a tree that has no nodes left. It can still be used. */
void tree_trim(struct tree *tree);

static inline struct node *tree_find(const struct tree *tree, const char *id) {
	return index_find(&tree->by_id, id);
}

/* The same, with a not_found error. */
struct node *tree_require(const struct tree *tree, const char *id, struct error *error);

/* Makes room for `count` more nodes, so that tree_add cannot fail. False when out of memory. */
bool tree_reserve(struct tree *tree, size_t count);

/* Its id must be new. It becomes the last child of `parent`. */
void tree_add(struct tree *tree, struct node *node, struct node *parent);
void tree_move(struct node *node, struct node *parent);

/* It must have no children. It is the caller's to destroy. */
void tree_remove(struct tree *tree, struct node *node);

/* Keeps a page in existence, and makes it if need be. NULL when out of memory. */
struct page *tree_hold_page(struct tree *tree, const char *name);

/* Takes NULL. */
void tree_release_page(struct tree *tree, struct page *page);

/* Frees it if it has neither nodes nor settings. */
void tree_drop_page_if_unused(struct tree *tree, struct page *page);

/* Gives a node a new record, and takes over the hold on the page that this names, if any. */
void tree_set_record(struct tree *tree, struct node *node, struct record *record,
                     struct page *page);

/*
 * Refuses to give `record` to the node of its id if groups would then nest badly. `old` is the
 * node that has that id now, or NULL.
 */
bool tree_check_nesting(const struct tree *tree, const struct node *old,
                        const struct record *record, struct error *error);

/* Refuses more work for a repaint than the limit leaves. */
bool tree_check_screenfuls(const struct tree *tree, double more, struct error *error);
