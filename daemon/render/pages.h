#pragma once

#include "base/list.h"
#include "protocol/limits.h"
#include "protocol/record.h"

/* Which page shows. Pages exist by being named in objects, so these take the list of them all. */
struct pages {
	char chosen[LIMIT_NAME_BYTES + 1]; /* Empty for the first in name order. */
	char start[LIMIT_NAME_BYTES + 1];  /* What `show` asked for. */
	double cycle_seconds;              /* 0 without a carousel. */
	double turn_at;
};

/* NULL when there is none. It lasts until an object or the page changes. */
const char *pages_current(const struct pages *pages, const struct list *objects);

/* Whether the carousel has anywhere to go. */
bool pages_can_turn(const struct pages *pages, const struct list *objects);
void pages_turn(struct pages *pages, const struct list *objects, double now);

/* Carries out a `show`. */
void pages_show(struct pages *pages, const struct record *show, double now);

static inline bool pages_were_chosen(const struct pages *pages) {
	return *pages->chosen || pages->cycle_seconds > 0;
}

/* Writes the `show` that leads here. */
void pages_encode(struct buffer *out, const char *key, const struct pages *pages);
