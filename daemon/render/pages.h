#pragma once

#include "model/tree.h"
#include "protocol/limits.h"

/* Which page one screen shows. */
struct pages {
	char chosen[LIMIT_NAME_BYTES + 1]; /* Empty for the first in name order. */
	char start[LIMIT_NAME_BYTES + 1];  /* What `show` asked for. */
	/*
	 * The chosen page has had objects, or the scene was cleared since it was chosen. Whenever it
	 * has none now, the first page shows in its place, so that the screen is not left blank.
	 */
	bool may_yield;
	double cycle_seconds; /* 0 without a carousel. */
	double turn_at;
	bool swipes; /* A swipe turns the page. */
};

/* NULL when there is none. It lasts until an object or the page changes. */
const char *pages_current(const struct pages *pages, const struct tree *tree);

/* Call it before a node leaves its page. */
void pages_note_departure(struct pages *pages, const struct node *node);

/* Whether the carousel has anywhere to go. */
bool pages_can_turn(const struct pages *pages, const struct tree *tree);
void pages_turn(struct pages *pages, const struct tree *tree, double now);

/* Turns to the page that a person chose. A carousel goes on from there, after a whole turn. */
void pages_turn_to(struct pages *pages, const char *page, double now);

/* The names in `order`, or if that is NULL, the first pages by name. Returns how many. */
int pages_list(const struct tree *tree, const struct value *order,
               const char *names[LIMIT_OPTIONS]);

/* Carries out a `show`. */
void pages_show(struct pages *pages, const struct record *show, double now);

/* Whether it takes a `show` to get here. The next writes its members. */
bool pages_were_chosen(const struct pages *pages, const struct tree *tree);
void pages_encode_members(struct buffer *out, const struct pages *pages, const struct tree *tree);
