#pragma once

/* How each state of a status stands, and how many there are of each kind. */

#include "format/format.h"
#include "nodes/card.h"
#include "nodes/widgets/status/roster.h"

#define TALLY_MAX_KINDS 6
#define TALLY_WORD_BYTES 32

/* As format_show, but a usual word such as "up" or "failed" needs no `map` to have a look. */
void state_show(const struct format *format, const struct value *value, struct shown *shown);

/* Whether the format cannot tell if this value is good or bad. */
bool state_is_unknown(const struct format *format, const struct value *value);

struct tally {
	size_t count;
	struct tally_kind {
		char word[TALLY_WORD_BYTES];
		enum severity severity;
		size_t count;
	} kinds[TALLY_MAX_KINDS]; /* The worst is first. */
};

/* The states counted in two ways. */
struct tallies {
	struct tally by_word; /* Such as "2 down". With too many words, it is the same as the other. */
	struct tally by_severity; /* Such as "2 crit". */
	bool has_too_many_words;
	double redraw_in; /* Set by tallies_count alone. */
};

/* Start from all zeros, add each state, and then end. */
void tallies_add(struct tallies *tallies, const struct shown *shown);
void tallies_end(struct tallies *tallies);

/* Does that for the states of a status. */
void tallies_count(struct tallies *tallies, const struct roster *roster);

/* Draws the counts beside the label, or else on a line of the body. A strip has nothing else. */
void tallies_place(struct card *card, const struct tallies *tallies);

/* For a node type's `describe`: writes the members `shown` and `severity`. */
void tallies_describe(struct buffer *out, const struct tallies *tallies);
