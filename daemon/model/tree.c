#include "model/tree.h"

#include <string.h>

#include "model/image_names.h"
#include "protocol/limits.h"
#include "protocol/words.h"

void tree_init(struct tree *tree, struct budget *budget) {
	*tree = (struct tree){.budget = budget};
	node_init(&tree->root);
	node_init(&tree->overlays);
	list_init(&tree->image_users);
}

void tree_trim(struct tree *tree) {
	index_finish(&tree->by_id);
	if (!tree->pages.count) {
		index_finish(&tree->pages);
	}
	tree->screenfuls = 0;
}

struct node *tree_require(const struct tree *tree, const char *id, struct error *error) {
	struct node *node = tree_find(tree, id);
	if (!node) {
		struct suggestion suggestion = {.typed = id};
		error_set(error, ERROR_NOT_FOUND, "id", "there is no object \"%s\"%s", id,
		          index_suggest(&tree->by_id, &suggestion));
	}
	return node;
}

bool tree_reserve(struct tree *tree, size_t count) {
	return index_reserve(&tree->by_id, tree->budget, count);
}

void tree_add(struct tree *tree, struct node *node, struct node *parent) {
	index_add(&tree->by_id, tree->budget, node->id, node);
	tree->player_count += node_can_play(node);
	node->serial = ++tree->last_serial;
	tree_move(node, parent);
}

void tree_move(struct node *node, struct node *parent) {
	if (node->parent != parent) {
		list_remove(&node->sibling_link);
		list_append(&parent->children, &node->sibling_link);
		node->parent = parent;
	}
}

struct page *tree_hold_page(struct tree *tree, const char *name) {
	struct page *page = index_find(&tree->pages, name);
	if (!page) {
		size_t bytes = strlen(name) + 1;
		page = budget_calloc(tree->budget, 1, sizeof *page + bytes);
		if (!page ||
		    !index_add(&tree->pages, tree->budget, memcpy(page->name, name, bytes), page)) {
			budget_free(page);
			return NULL;
		}
	}
	page->node_count++;
	return page;
}

void tree_drop_page_if_unused(struct tree *tree, struct page *page) {
	if (!page->node_count && !page->settings) {
		index_remove(&tree->pages, page->name);
		budget_free(page);
	}
}

void tree_release_page(struct tree *tree, struct page *page) {
	if (page) {
		page->node_count--;
		tree_drop_page_if_unused(tree, page);
	}
}

/* Takes the node off the lists that its record put it on. */
static void unlist(struct tree *tree, struct node *node) {
	if (node->page) {
		node->page->visible_count -= record_boolean(node->record, F_VISIBLE);
		tree_release_page(tree, node->page);
	}
	list_remove(&node->image_link);
}

void tree_remove(struct tree *tree, struct node *node) {
	unlist(tree, node);
	list_remove(&node->sibling_link);
	index_remove(&tree->by_id, node->id);
	tree->player_count -= node_can_play(node);
	tree->screenfuls -= node->screenfuls;
}

void tree_set_record(struct tree *tree, struct node *node, struct record *record,
                     struct page *page) {
	unlist(tree, node);
	budget_free(node->record);
	node->record = record;
	node->z = record_number(record, F_Z);
	node->page = page;
	if (page) {
		page->visible_count += record_boolean(record, F_VISIBLE);
	}
	if (record_names_image(record, NULL)) {
		list_append(&tree->image_users, &node->image_link);
	}
}

/* How many groups deep it is, counting itself. */
static int depth_of(const struct node *group) {
	return node_is_root(group) ? 0 : 1 + depth_of(group->parent);
}

/* How many levels of groups lie inside it. */
static int levels_inside(const struct node *group) {
	int levels = 0;
	node_for_each_child(child, group) {
		if (child->type->arrange) {
			int below = 1 + levels_inside(child);
			levels = MAX(levels, below);
		}
	}
	return levels;
}

bool tree_check_nesting(const struct tree *tree, const struct node *old,
                        const struct record *record, struct error *error) {
	const char *id = record_text(record, F_ID), *name = record_text(record, F_GROUP);
	if (old && record_op(old->record) != record_op(record) && !list_empty(&old->children)) {
		return error_set(error, ERROR_BAD_VALUE, "id",
		                 "\"%s\" is a group with members; use another id, or remove it first", id);
	}
	if (!name) {
		return true;
	}
	const struct node *group = tree_find(tree, name);
	if (strcmp(name, id) == 0 || (old && node_is_within(group, old))) {
		return error_set(error, ERROR_BAD_VALUE, "group",
		                 "group \"%s\" would put \"%s\" inside itself", name, id);
	}
	if (group && !group->type->arrange) {
		return error_set(error, ERROR_BAD_VALUE, "group", "\"%s\" is a %s, and not a group", name,
		                 ops[record_op(group->record)].name);
	}
	if (!record_is(record, OP_HOLDS_MEMBERS) ||
	    (old && old->type->arrange && old->parent == group)) {
		return true;
	}
	int depth = (group ? depth_of(group) : 1) + 1 + (old ? levels_inside(old) : 0);
	return depth <= LIMIT_GROUP_DEPTH ||
	       error_set(error, ERROR_LIMIT, "group",
	                 "in \"%s\", groups would be %d deep, past the limit of %d", name, depth,
	                 LIMIT_GROUP_DEPTH);
}

bool tree_check_screenfuls(const struct tree *tree, double more, struct error *error) {
	return more <= 0 || tree->screenfuls + more <= LIMIT_SCREENFULS + 1e-6 ||
	       error_set(error, ERROR_LIMIT, NULL,
	                 "repainting the objects would be past the limit of %d screenfuls of work",
	                 LIMIT_SCREENFULS);
}
