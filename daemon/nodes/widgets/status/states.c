#include "nodes/widgets/status/states.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "format/format.h"
#include "layout/layout.h"
#include "nodes/widgets/pairs.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

#define LISTED_VALUE_BYTES 256

static const struct value missing = {sizeof missing, VALUE_MISSING, F_STATE};

bool states_check(const struct node_change *change) {
	if (record_mentions(change->update, F_STATE) && !record_find(change->update, F_STATE_NAME)) {
		return error_set(change->error, ERROR_MISSING_FIELD, "name",
		                 "status needs name with value, to tell which state it is of");
	}
	return pairs_check(record_find(change->update, F_STATES), change->error);
}

/* When the state that is given at this place in an update was last heard of. */
static double renewal_time(const struct node_change *change, size_t index) {
	const struct value *ages = record_find(change->update, F_STATE_AGES);
	double older = ages && index < ages->count ? value_first(ages)[index].number : 0;
	return change->now - record_number(change->update, F_AGE) - older;
}

static struct state *create_state(struct budget *budget, const char *name,
                                  const struct value *value, size_t rank) {
	size_t name_offset = offsetof(struct state, value) + value->bytes, bytes = strlen(name) + 1;
	char *block = budget_alloc(budget, name_offset + bytes);
	struct state *state = (struct state *)block;
	if (state) {
		state->name = memcpy(block + name_offset, name, bytes);
		state->rank = rank;
		state->is_absent = false;
		memcpy(block + offsetof(struct state, value), value, value->bytes);
	}
	return state;
}

static void finish(struct states *states) {
	for (size_t i = 0; i < states->count; i++) {
		budget_free(states->items[i]);
	}
	budget_free(states->items);
}

void states_destroy(void *state) {
	finish(state);
	budget_free(state);
}

static bool reserve(struct states *states, struct budget *budget, size_t count) {
	return budget_reserve(budget, &states->items, &states->capacity, count, sizeof(struct state *));
}

int states_compare_names(const struct state *a, const struct state *b) {
	return layout_compare_ids(a->name, b->name);
}

int states_compare(const void *left, const void *right) {
	const struct state *a = *(struct state *const *)left, *b = *(struct state *const *)right;
	int order = states_compare_names(a, b);
	return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

/* `states` starts empty. Blank rows are skipped. */
static bool read_rows(struct states *states, const struct node_change *change,
                      const struct value *rows) {
	struct budget *budget = change->budget;
	size_t index = 0;
	value_for_each(row, rows) {
		double renewed_at = renewal_time(change, index++);
		char digits[NUMBER_TEXT_BYTES];
		const char *name = row->count ? format_verbatim(value_first(row), digits) : "";
		if (!*name && !*format_verbatim(pair_value(row), (char[NUMBER_TEXT_BYTES]){0})) {
			continue;
		}
		struct state *state = reserve(states, budget, states->count + 1)
		                          ? create_state(budget, name, pair_value(row), states->count)
		                          : NULL;
		if (!state) {
			return false;
		}
		state->renewed_at = renewed_at;
		states->items[states->count++] = state;
	}
	if (states->count) {
		qsort(states->items, states->count, sizeof(struct state *), states_compare);
	}
	return true;
}

/* The index of the first state of this name, or of where it would go. */
static size_t find_place(const struct states *states, const char *name) {
	size_t low = 0, high = states->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (layout_compare_ids(states->items[middle]->name, name) < 0) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

/* Sets, adds or removes the state that `name` gives. On failure the states are as they were. */
static bool change_one(struct states *states, const struct node_change *change) {
	const char *name = record_text(change->update, F_STATE_NAME);
	const struct value *value = record_find(change->update, F_STATE);
	size_t place = find_place(states, name);
	size_t old = place < states->count && strcmp(states->items[place]->name, name) == 0;
	size_t new = record_mentions(change->update, F_STATE);
	if (states->count + new - old > LIMIT_HISTORY) {
		return error_set(change->error, ERROR_LIMIT, "name",
		                 "the status is at the limit of %d states; remove some first",
		                 LIMIT_HISTORY);
	}
	struct state *state = NULL;
	if (new && !(reserve(states, change->budget, states->count + 1) &&
	             (state = create_state(change->budget, name, value ? value : &missing, 0)))) {
		return error_no_memory(change->error);
	}
	if (old) {
		budget_free(states->items[place]);
	}
	if (old != new) {
		memmove(states->items + place + new, states->items + place + old,
		        (states->count - place - old) * sizeof(struct state *));
		states->count += new - old;
	}
	if (new) {
		state->renewed_at = renewal_time(change, 0);
		states->items[place] = state;
	}
	return true;
}

/* An `age` with no state beside it vouches for all of them. */
static void note_update(struct states *states, const struct node_change *change) {
	const struct record *update = change->update;
	bool has_states = record_find(update, F_STATES) || record_find(update, F_STATE_NAME);
	for (size_t i = 0; !has_states && record_find(update, F_AGE) && i < states->count; i++) {
		states->items[i]->renewed_at = renewal_time(change, SIZE_MAX);
	}
	if (has_states || record_find(update, F_AGE)) {
		states->renewed_at = renewal_time(change, SIZE_MAX);
	}
	states->has_data |= has_states;
	states->has_ttl = record_find(change->record, F_TTL);
}

bool states_update(void **state, const struct node_change *change) {
	struct states *states = *state ?: budget_calloc(change->budget, 1, sizeof *states), fresh = {0};
	if (!states) {
		return error_no_memory(change->error);
	}
	const struct value *rows = record_find(change->update, F_STATES);
	bool replaces = record_mentions(change->update, F_STATES);
	bool changed = (!rows || read_rows(&fresh, change, rows) || error_no_memory(change->error)) &&
	               (!record_find(change->update, F_STATE_NAME) ||
	                change_one(replaces ? &fresh : states, change));
	if (changed && replaces) {
		finish(states);
		*states = fresh;
	} else {
		finish(&fresh);
	}
	if (changed) {
		note_update(states, change);
		*state = states;
	} else if (!*state) {
		finish(states);
		budget_free(states);
	}
	return changed;
}

/* Long values could add up to more than a line, so each goes by itself if `name` can say whose it
 * is. */
static bool goes_alone(const struct states *states, size_t i) {
	const char *name = states->items[i]->name;
	return states->items[i]->value.bytes > LISTED_VALUE_BYTES && *name &&
	       strlen(name) <= LIMIT_NAME_BYTES && find_place(states, name) == i &&
	       (i + 1 == states->count || strcmp(states->items[i + 1]->name, name) != 0);
}

static double age_of(const struct states *states, size_t i) {
	return fmax(round((states->renewed_at - states->items[i]->renewed_at) * 1000) / 1000, 0);
}

static void encode_ages(struct buffer *out, const struct states *states) {
	bool differ = false;
	for (size_t i = 0; states->has_ttl && i < states->count; i++) {
		differ |= age_of(states, i) > 0;
	}
	if (!differ) {
		return;
	}
	json_open(out, "ages", '[');
	for (size_t i = 0; i < states->count; i++) {
		if (!goes_alone(states, i)) {
			json_put_number(out, NULL, age_of(states, i));
		}
	}
	json_close(out, ']');
}

bool states_encode_next(struct buffer *out, const void *state, size_t *position) {
	const struct states *states = state;
	while (*position < states->count) {
		size_t i = (*position)++;
		if (goes_alone(states, i)) {
			json_put_string(out, "name", states->items[i]->name);
			value_encode(out, "value", F_STATE, &states->items[i]->value);
			if (states->has_ttl && age_of(states, i) > 0) {
				json_open(out, "ages", '[');
				json_put_number(out, NULL, age_of(states, i));
				json_close(out, ']');
			}
			return true;
		}
	}
	return false;
}

void states_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct states *states = state;
	if (!states->has_data) {
		return;
	}
	encode_ages(out, states);
	json_open(out, "rows", '[');
	for (size_t i = 0; i < states->count; i++) {
		if (goes_alone(states, i)) {
			continue;
		}
		json_open(out, NULL, '[');
		json_put_string(out, NULL, states->items[i]->name);
		value_encode(out, NULL, F_STATE, &states->items[i]->value);
		json_close(out, ']');
	}
	json_close(out, ']');
}
