#include <string.h>

#include "render/view.h"

static bool is_on(const struct node *node, const char *page) {
	bool named = false;
	for (; !node_is_root(node); node = node->parent) {
		if (!record_boolean(node->record, F_VISIBLE) ||
		    (node->page && strcmp(node->page->name, page) != 0)) {
			return false;
		}
		named |= node->page != NULL;
	}
	return named;
}

enum severity draw_page_severity(const struct draw_context *context, const char *page) {
	enum severity worst = SEVERITY_OK;
	tree_for_each(node, context->tree) {
		worst = node->stale && is_on(node, page) ? SEVERITY_UNKNOWN : worst;
	}
	return worst;
}
