#include "nodes/controls/items/ticks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "nodes/controls/items/row.h"
#include "protocol/json_writer.h"
#include "protocol/words.h"

/* After each key, for the number that tells it from others like it, and for the NUL. */
#define SUFFIX_BYTES sizeof "#10000"

static int compare_keys(const void *left, const void *right) {
	return strcmp((*(struct tick *const *)left)->key, (*(struct tick *const *)right)->key);
}

static int compare_keys_and_places(const void *left, const void *right) {
	const struct tick *a = *(struct tick *const *)left, *b = *(struct tick *const *)right;
	int order = strcmp(a->key, b->key);
	return order ? order : (a > b) - (a < b);
}

static struct tick *find_tick(const struct ticks *ticks, const char *key) {
	const struct tick *wanted = &(struct tick){(char *)key};
	struct tick **found =
		ticks ? bsearch(&wanted, ticks->by_key, ticks->count, sizeof(struct tick *), compare_keys)
			  : NULL;
	return found ? *found : NULL;
}

static void sort_and_number_keys(struct ticks *ticks) {
	struct tick **sorted = ticks->by_key;
	qsort(sorted, ticks->count, sizeof(struct tick *), compare_keys_and_places);
	for (size_t first = 0, i = 1; i < ticks->count; i++) {
		if (strcmp(sorted[i]->key, sorted[first]->key) != 0) {
			first = i;
		} else {
			snprintf(strchr(sorted[i]->key, '\0'), SUFFIX_BYTES, "#%hu",
			         (unsigned short)(i - first + 1));
		}
	}
	qsort(sorted, ticks->count, sizeof(struct tick *), compare_keys_and_places);
}

static bool says_done(const char *text) {
	static const char *const words[] = {"true", "yes", "on", "1", "x", "done", "completed", NULL};
	return words_take_any(&text, words) >= 0 && !*words_skip_space(text);
}

/* One block, with the ticks that the rows themselves state. NULL when out of memory. */
static struct ticks *create_ticks(struct budget *budget, const struct item_columns *columns,
                                  const struct value *rows) {
	char digits[NUMBER_TEXT_BYTES];
	size_t bytes =
		sizeof(struct ticks) + rows->count * (sizeof(struct tick) + sizeof(struct tick *));
	value_for_each(row, rows) {
		bytes += strlen(item_text(columns, row, ITEM_KEY, digits)) + SUFFIX_BYTES;
	}
	struct ticks *ticks = budget_alloc(budget, bytes);
	if (!ticks) {
		return NULL;
	}
	*ticks = (struct ticks){0, (struct tick **)&ticks->rows[rows->count]};
	char *key = (char *)&ticks->by_key[rows->count];
	value_for_each(row, rows) {
		struct tick *tick = ticks->by_key[ticks->count] = &ticks->rows[ticks->count];
		*tick = (struct tick){key, says_done(item_text(columns, row, ITEM_DONE, digits))};
		key = stpcpy(key, item_text(columns, row, ITEM_KEY, digits)) + SUFFIX_BYTES;
		ticks->count++;
	}
	sort_and_number_keys(ticks);
	return ticks;
}

static struct ticks *read_rows(const struct ticks *old, const struct node_change *change) {
	static const struct value no_rows = {sizeof no_rows, VALUE_LIST};
	const struct value *rows = record_find(change->record, F_ITEM_ROWS);
	struct item_columns columns = item_columns_find(change->record);
	struct ticks *ticks = create_ticks(change->budget, &columns, rows ? rows : &no_rows);
	const struct value *headings = record_find(change->record, F_HEADINGS);
	bool states_ticks = headings && columns.of[ITEM_DONE] < headings->count;
	for (size_t i = 0; ticks && !states_ticks && i < ticks->count; i++) {
		const struct tick *before = find_tick(old, ticks->rows[i].key);
		ticks->rows[i].done = before && before->done;
	}
	return ticks;
}

static void tick_only(struct ticks *ticks, const struct value *keys) {
	for (size_t i = 0; i < ticks->count; i++) {
		ticks->rows[i].done = false;
	}
	value_for_each(key, keys) {
		struct tick *tick = find_tick(ticks, value_text(key));
		if (tick) {
			tick->done = true;
		}
	}
}

bool ticks_update(void **state, const struct node_change *change) {
	const struct record *update = change->update;
	bool new_rows =
		!*state || record_mentions(update, F_ITEM_ROWS) || record_mentions(update, F_HEADINGS);
	struct ticks *ticks = new_rows ? read_rows(*state, change) : *state;
	if (!ticks) {
		return error_no_memory(change->error);
	}
	const char *key = record_text(update, F_ROW_KEY);
	struct tick *tick = key ? find_tick(ticks, key) : NULL;
	if (key && !tick) {
		budget_free(new_rows ? ticks : NULL);
		return error_set(change->error, ERROR_NOT_FOUND, "key", "no row has the key \"%.48s\"",
		                 key);
	}
	if (record_find(update, F_TICKED)) {
		tick_only(ticks, record_find(update, F_TICKED));
	}
	if (tick) {
		tick->done = record_boolean(update, F_TICK);
	}
	budget_free(new_rows ? *state : NULL);
	*state = ticks;
	return true;
}

void ticks_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct ticks *ticks = state;
	json_open(out, fields[F_TICKED].name, '[');
	for (size_t i = 0; i < ticks->count; i++) {
		if (ticks->rows[i].done) {
			json_put_string(out, NULL, ticks->rows[i].key);
		}
	}
	json_close(out, ']');
}

size_t ticks_count_done(const struct ticks *ticks) {
	size_t done = 0;
	for (size_t i = 0; i < ticks->count; i++) {
		done += ticks->rows[i].done;
	}
	return done;
}
