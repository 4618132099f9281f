#pragma once

/* Buttons of one size that share a room: a choice's options, tabs, or a dialog's answers. */

#include "nodes/controls/parts.h"
#include "protocol/limits.h"

struct option_list {
	int count;
	const char *names[LIMIT_OPTIONS];    /* The part of each is its index plus 1. */
	const char *captions[LIMIT_OPTIONS]; /* Unless NULL, it shows in place of the name. */
	const struct value *icons, *map;     /* Either may be NULL. */
	enum severity marks[LIMIT_OPTIONS];  /* An alarm shows beside its option. */
	int current;                         /* An index, or -1. */
	enum part_face face, current_face;
	struct text_style style;
	double gap;
};

/* Takes the names from a list. */
void options_set_names(struct option_list *options, const struct value *list);

/* In any letter case. -1 if it is none of them, or NULL. */
int options_find(const struct option_list *options, const char *name);

/* How many fit side by side in that width, with rows of equal length where that can be. */
int options_columns(const struct card *card, const struct option_list *options, double width);

/* The width that the longest one needs. */
double options_widest(const struct card *card, const struct option_list *options);

/* A caption in the middle of a rect, followed by the mark if that is an alarm. */
void options_draw_caption(const struct card *card, struct rect rect, const char *icon,
                          struct label label, enum severity mark, uint32_t color);

/* The size that they need on one line. */
struct point options_measure(const struct card *card, const struct option_list *options);

void options_draw(const struct card *card, const struct option_list *options, struct rect room);

/* For a node type's `check`: refuses a name that is there twice, since it could not be told apart.
 */
bool options_check(const struct node_change *change, enum field_id field);
