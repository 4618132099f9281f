#pragma once

#include "format/format.h"
#include "nodes/card.h"

/* A widget's value as it shows, and the format that it was written in. */
struct reading {
	struct format format;
	struct shown shown;
};

/* The format of the widget that is being drawn, in the theme's locale. */
struct format reading_format(const struct draw_context *context);

/* The value in a field, which may be easing. If it ticks by itself, a redraw is asked for. */
struct reading reading_of_field(struct draw_context *context, enum field_id field);

struct reading reading_of_number(const struct format *format, double number);

/* A text that shows as it is. */
struct reading reading_of_word(const char *word);

/* The colour of its severity, or else of its look in `map`, or else `plain`. */
struct paint reading_paint(const struct card *card, const struct shown *shown, struct paint plain);

/* For a node type's `describe`: writes the members `shown` and `severity`. */
void reading_describe(struct buffer *out, const struct shown *shown);

/*
 * For a node type's `check`: refuses a scale that ends no higher than it starts, and warns of a
 * limit or a `value`, which may be NULL, that cannot be judged.
 */
bool reading_check(const struct node_change *change, const struct value *value);

/* The same for a bar or a gauge, whose scale is from 0 to 100 unless it says otherwise. */
bool reading_check_level(const struct node_change *change);
