#include "render/pages.h"

#include <stdio.h>
#include <string.h>

#include "protocol/json_writer.h"
#include "scene/object.h"

/* The first page whose name comes after this one, or NULL. */
static const char *page_after(const struct list *objects, const char *name) {
	const char *best = NULL;
	list_for_each(struct object, object, objects, link) {
		const char *page = object_page(object);
		if (page && strcmp(page, name) > 0 && (!best || strcmp(page, best) < 0) &&
		    record_boolean(object->record, F_VISIBLE)) {
			best = page;
		}
	}
	return best;
}

const char *pages_current(const struct pages *pages, const struct list *objects) {
	return *pages->chosen ? pages->chosen : page_after(objects, "");
}

/* NULL when there is no other. */
static const char *next_page(const struct pages *pages, const struct list *objects) {
	const char *current = pages_current(pages, objects);
	if (!current) {
		return NULL;
	}
	const char *next = page_after(objects, current);
	next = next ? next : page_after(objects, "");
	return next && strcmp(next, current) != 0 ? next : NULL;
}

bool pages_can_turn(const struct pages *pages, const struct list *objects) {
	return pages->cycle_seconds > 0 && next_page(pages, objects);
}

void pages_turn(struct pages *pages, const struct list *objects, double now) {
	const char *next = next_page(pages, objects);
	if (next) {
		snprintf(pages->chosen, sizeof pages->chosen, "%s", next);
	}
	pages->turn_at = now + pages->cycle_seconds;
}

void pages_show(struct pages *pages, const struct record *show, double now) {
	const char *page = record_text(show, F_PAGE);
	double cycle = record_number(show, F_CYCLE);
	bool same_start = !page || strcmp(page, pages->start) == 0;
	if (cycle > 0 && cycle == pages->cycle_seconds && same_start) {
		return;
	}
	if (record_mentions(show, F_PAGE)) {
		snprintf(pages->chosen, sizeof pages->chosen, "%s", page ? page : "");
	}
	memcpy(pages->start, pages->chosen, sizeof pages->start);
	pages->cycle_seconds = cycle;
	pages->turn_at = now + cycle;
}

void pages_encode(struct buffer *out, const char *key, const struct pages *pages) {
	json_open(out, key, '{');
	json_put_string(out, "op", "show");
	if (*pages->chosen) {
		json_put_string(out, "page", pages->chosen);
	}
	if (pages->cycle_seconds > 0) {
		json_put_number(out, "cycle", pages->cycle_seconds);
	}
	json_close(out, '}');
}
