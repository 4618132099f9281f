#include "render/pages.h"

#include <stdio.h>
#include <string.h>

#include "protocol/json_writer.h"

static bool shows_chosen(const struct pages *pages, const struct tree *tree) {
	return *pages->chosen && (!pages->may_yield || tree_has_page(tree, pages->chosen));
}

const char *pages_current(const struct pages *pages, const struct tree *tree) {
	return shows_chosen(pages, tree) ? pages->chosen : tree_page_after(tree, "");
}

void pages_note_departure(struct pages *pages, const struct node *node) {
	pages->may_yield |= node->page && strcmp(node->page->name, pages->chosen) == 0;
}

/* NULL when there is no other. */
static const char *next_page(const struct pages *pages, const struct tree *tree) {
	const char *current = pages_current(pages, tree);
	if (!current) {
		return NULL;
	}
	const char *next = tree_page_after(tree, current);
	next = next ? next : tree_page_after(tree, "");
	return next && strcmp(next, current) != 0 ? next : NULL;
}

bool pages_can_turn(const struct pages *pages, const struct tree *tree) {
	return pages->cycle_seconds > 0 && next_page(pages, tree);
}

void pages_turn(struct pages *pages, const struct tree *tree, double now) {
	const char *next = next_page(pages, tree);
	if (next) {
		snprintf(pages->chosen, sizeof pages->chosen, "%s", next);
	}
	pages->turn_at = now + pages->cycle_seconds;
}

void pages_turn_to(struct pages *pages, const char *page, double now) {
	snprintf(pages->chosen, sizeof pages->chosen, "%s", page);
	pages->may_yield = false;
	pages->turn_at = now + pages->cycle_seconds;
}

int pages_list(const struct tree *tree, const struct value *order,
               const char *names[LIMIT_OPTIONS]) {
	int count = 0;
	if (order) {
		value_for_each(name, order) {
			names[count++] = value_text(name);
		}
		return count;
	}
	for (const char *name = ""; count < LIMIT_OPTIONS && (name = tree_page_after(tree, name));) {
		names[count++] = name;
	}
	return count;
}

void pages_show(struct pages *pages, const struct record *show, double now) {
	if (record_mentions(show, F_SWIPE)) {
		pages->swipes = record_boolean(show, F_SWIPE);
	}
	if (!record_mentions(show, F_PAGE) && !record_mentions(show, F_CYCLE)) {
		return;
	}
	const char *page = record_text(show, F_PAGE);
	double cycle = record_number(show, F_CYCLE);
	bool same_start = !page || strcmp(page, pages->start) == 0;
	if (cycle > 0 && cycle == pages->cycle_seconds && same_start) {
		return;
	}
	if (record_mentions(show, F_PAGE)) {
		snprintf(pages->chosen, sizeof pages->chosen, "%s", page ? page : "");
		pages->may_yield = false;
	}
	memcpy(pages->start, pages->chosen, sizeof pages->start);
	pages->cycle_seconds = cycle;
	pages->turn_at = now + cycle;
}

bool pages_were_chosen(const struct pages *pages, const struct tree *tree) {
	return shows_chosen(pages, tree) || pages->cycle_seconds > 0 || pages->swipes;
}

void pages_encode_members(struct buffer *out, const struct pages *pages, const struct tree *tree) {
	json_put_string(out, "op", "show");
	if (shows_chosen(pages, tree)) {
		json_put_string(out, "page", pages->chosen);
	}
	if (pages->cycle_seconds > 0) {
		json_put_number(out, "cycle", pages->cycle_seconds);
	}
	if (pages->swipes) {
		json_put_boolean(out, "swipe", true);
	}
}
