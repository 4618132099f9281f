#include "nodes/widgets/status/states.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "format/format.h"
#include "layout/layout.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

#define LISTED_VALUE_BYTES 256

static const struct value missing = {sizeof missing, VALUE_MISSING, F_STATE};

const struct value *states_row_value(const struct value *row) {
	return row->count > 1 ? value_next(value_first(row)) : &missing;
}

bool states_check(const struct node_change *change) {
	const struct value *rows = record_find(change->update, F_STATES);
	if (record_mentions(change->update, F_STATE) && !record_find(change->update, F_STATE_NAME)) {
		return error_set(change->error, ERROR_MISSING_FIELD, "name",
		                 "status needs name with value, to tell which state it is of");
	}
	if (!rows) {
		return true;
	}
	size_t number = 0;
	value_for_each(row, rows) {
		number++;
		if (row->count > 2) {
			return error_set(change->error, ERROR_BAD_VALUE, "rows",
			                 "rows must each be a name and a value, but row %zu has %u cells",
			                 number, row->count);
		}
	}
	return true;
}

static struct state *create_state(struct budget *budget, const char *name,
                                  const struct value *value, size_t rank) {
	size_t name_offset = offsetof(struct state, value) + value->bytes, bytes = strlen(name) + 1;
	char *block = budget_alloc(budget, name_offset + bytes);
	struct state *state = (struct state *)block;
	if (state) {
		state->name = memcpy(block + name_offset, name, bytes);
		state->rank = rank;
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

static int compare_states(const void *left, const void *right) {
	const struct state *a = *(struct state *const *)left, *b = *(struct state *const *)right;
	int order = layout_compare_ids(a->name, b->name);
	return order ? order : (a->rank > b->rank) - (a->rank < b->rank);
}

/* `states` starts empty. Blank rows are skipped. */
static bool read_rows(struct states *states, struct budget *budget, const struct value *rows) {
	value_for_each(row, rows) {
		char digits[NUMBER_TEXT_BYTES];
		const char *name = row->count ? format_verbatim(value_first(row), digits) : "";
		if (!*name && !*format_verbatim(states_row_value(row), (char[NUMBER_TEXT_BYTES]){0})) {
			continue;
		}
		struct state *state = reserve(states, budget, states->count + 1)
		                          ? create_state(budget, name, states_row_value(row), states->count)
		                          : NULL;
		if (!state) {
			return false;
		}
		states->items[states->count++] = state;
	}
	if (states->count) {
		qsort(states->items, states->count, sizeof(struct state *), compare_states);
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
		states->items[place] = state;
	}
	return true;
}

bool states_update(void **state, const struct node_change *change) {
	if (!*state && !(*state = budget_calloc(change->budget, 1, sizeof(struct states)))) {
		return error_no_memory(change->error);
	}
	struct states *states = *state, fresh = {0};
	const struct value *rows = record_find(change->update, F_STATES);
	bool replaces = record_mentions(change->update, F_STATES);
	bool changed =
		(!rows || read_rows(&fresh, change->budget, rows) || error_no_memory(change->error)) &&
		(!record_find(change->update, F_STATE_NAME) ||
	     change_one(replaces ? &fresh : states, change));
	if (changed && replaces) {
		finish(states);
		*states = fresh;
	} else {
		finish(&fresh);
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

bool states_encode_next(struct buffer *out, const void *state, size_t *position) {
	const struct states *states = state;
	while (*position < states->count) {
		size_t i = (*position)++;
		if (goes_alone(states, i)) {
			json_put_string(out, "name", states->items[i]->name);
			value_encode(out, "value", F_STATE, &states->items[i]->value);
			return true;
		}
	}
	return false;
}

void states_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct states *states = state;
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
