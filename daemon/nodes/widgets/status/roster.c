#include "nodes/widgets/status/roster.h"

#include <stdio.h>
#include <stdlib.h>

#include "format/translation.h"
#include "model/node.h"
#include "nodes/widgets/reading.h"
#include "nodes/widgets/status/tally.h"

static void add_present(struct roster *roster, struct draw_context *context,
                        const struct states *states) {
	const struct value *expire = record_find(context->record, F_EXPIRE);
	bool removes = expire && expire->keyword == EXPIRE_REMOVE;
	for (size_t i = 0; i < states->count; i++) {
		double remaining = states->items[i]->renewed_at - roster->stale_before;
		if (remaining > 0) {
			draw_changes_in(context, remaining);
		}
		if (remaining > 0 || !removes) {
			roster->items[roster->count++] = states->items[i];
		}
	}
}

static int compare_names(const void *left, const void *right) {
	return states_compare_names(*(const struct state *const *)left,
	                            *(const struct state *const *)right);
}

static void add_absent(struct roster *roster, const struct value *expected) {
	size_t present = roster->count, kept = 0;
	struct state *absent = roster->absent;
	value_for_each(name, expected) {
		*absent = (struct state){value_text(name), .renewed_at = INFINITY, .is_absent = true};
		if (*absent->name &&
		    !bsearch(&absent, roster->items, present, sizeof(struct state *), compare_names)) {
			roster->items[roster->count++] = absent++;
		}
	}
	qsort(roster->items, roster->count, sizeof(struct state *), states_compare);
	/* A name that `expect` has twice is missed once. */
	for (size_t i = 0; i < roster->count; i++) {
		if (!kept || !roster->items[i]->is_absent ||
		    compare_names(&roster->items[i], &roster->items[kept - 1]) != 0) {
			roster->items[kept++] = roster->items[i];
		}
	}
	roster->count = kept;
}

void roster_init(struct roster *roster, struct draw_context *context) {
	const struct states *states = context->state ? context->state : &(struct states){0};
	const struct value *ttl = record_find(context->record, F_TTL);
	/* When the whole tile is stale, its heading says so once. */
	*roster = (struct roster){
		reading_format(context),
		.stale_before = ttl && !context->stale ? context->now - ttl->number : -INFINITY,
	};
	/* Until its source has answered, nobody knows what is missing. */
	bool awaits_data = !states->has_data && record_find(context->record, F_SOURCE);
	const struct value *expected = awaits_data ? NULL : record_find(context->record, F_EXPECT);
	size_t count = expected ? expected->count : 0;
	struct budget *budget = context->resources->budget;
	roster->items = budget_calloc(budget, states->count + count + 1, sizeof(struct state *));
	roster->absent = budget_calloc(budget, count + 1, sizeof *roster->absent);
	if (!roster->items || !roster->absent) {
		context->drawing->fault = DRAWING_NO_MEMORY;
		return;
	}
	add_present(roster, context, states);
	if (expected) {
		add_absent(roster, expected);
	}
}

void roster_finish(struct roster *roster) {
	budget_free(roster->items);
	budget_free(roster->absent);
}

static void show_word(struct shown *shown, const char *word, enum severity severity) {
	*shown = (struct shown){NAN, severity, .is_word = true, .redraw_in = INFINITY};
	snprintf(shown->text, sizeof shown->text, "%s", word);
}

void roster_show(const struct roster *roster, size_t index, struct shown *shown) {
	const struct state *state = roster->items[index];
	if (state->is_absent) {
		show_word(shown, translate(roster->format.locale, "missing"), SEVERITY_CRIT);
		return;
	}
	state_show(&roster->format, &state->value, shown);
	if (roster_is_stale(roster, index)) {
		show_word(shown, translate(roster->format.locale, "stale"),
		          shown->severity == SEVERITY_CRIT ? SEVERITY_CRIT : SEVERITY_UNKNOWN);
	}
}
