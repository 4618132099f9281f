#include "nodes/widgets/history.h"

#include <string.h>

#include "base/budget.h"
#include "base/clock.h"
#include "nodes/widgets/reading.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"

/* A ring of values, each in a block of its own. NULL is a missed sample. */
struct history {
	enum field_id field; /* F_SAMPLES or F_LINES. */
	double interval;     /* 0 for none. */
	double newest_at;
	size_t start, count, capacity;
	struct value *entries[];
};

static size_t slot(const struct history *history, size_t index) {
	index += history->start;
	return index < history->capacity ? index : index - history->capacity;
}

static struct history *history_create(struct budget *budget, size_t capacity) {
	struct history *history =
		budget_alloc(budget, sizeof *history + capacity * sizeof *history->entries);
	if (history) {
		*history = (struct history){.capacity = capacity};
	}
	return history;
}

void history_destroy(void *state) {
	struct history *history = state;
	for (size_t i = 0; history && i < history->count; i++) {
		budget_free(history->entries[slot(history, i)]);
	}
	budget_free(history);
}

static void push(struct history *history, struct value *entry) {
	if (history->count == history->capacity) {
		budget_free(history->entries[history->start]);
		history->start = slot(history, 1);
		history->count--;
	}
	history->entries[slot(history, history->count++)] = entry;
}

/* Moves all the entries, and destroys `from`. */
static void pour(struct history *to, struct history *from) {
	for (size_t i = 0; i < from->count; i++) {
		push(to, from->entries[slot(from, i)]);
	}
	budget_free(from);
}

/* A sample counts as missed once it is half an interval late. */
static size_t count_missed(const struct history *history, double now) {
	if (history->interval == 0 || history->count == 0) {
		return 0;
	}
	double missed = floor((now - history->newest_at) / history->interval - 0.5);
	return (size_t)CLAMP(missed, 0, (double)history->capacity);
}

static bool push_sample(struct history *history, struct budget *budget,
                        const struct value *sample) {
	struct value *copy = budget_alloc(budget, sample->bytes);
	if (copy) {
		push(history, memcpy(copy, sample, sample->bytes));
	}
	return copy;
}

static bool push_line(struct history *history, struct budget *budget, const char *text,
                      size_t length) {
	struct value *line = budget_calloc(budget, 1, sizeof *line + length + 1);
	if (line) {
		*line = (struct value){.bytes = sizeof *line + length + 1,
		                       .kind = VALUE_TEXT,
		                       .field = F_LINES,
		                       .length = length};
		memcpy(line + 1, text, length);
		push(history, line);
	}
	return line;
}

static bool push_lines(struct history *history, struct budget *budget, const struct value *cell) {
	char digits[NUMBER_TEXT_BYTES];
	const char *text = format_verbatim(cell, digits);
	do {
		size_t length = strcspn(text, "\n");
		if (!push_line(history, budget, text, length)) {
			return false;
		}
		text += length + (text[length] == '\n');
	} while (*text);
	return true;
}

/* Room for what an update adds, of which no more than `capacity` can stay. */
static size_t count_added(const struct value *one, const struct value *all, size_t capacity) {
	bool several = all || (one && one->kind == VALUE_TEXT && strchr(value_text(one), '\n'));
	return several ? capacity : 1;
}

/* The entries that an update brings, as a history of their own. NULL when out of memory. */
static struct history *collect(struct budget *budget, bool chart, const struct value *one,
                               const struct value *all, size_t capacity) {
	bool (*add)(struct history *, struct budget *, const struct value *) =
		chart ? push_sample : push_lines;
	struct history *added = history_create(budget, count_added(one, all, capacity));
	bool complete = added;
	if (all) {
		value_for_each(item, all) {
			complete = complete && add(added, budget, item);
		}
	}
	if (!complete || (one && !add(added, budget, one))) {
		history_destroy(added);
		return NULL;
	}
	return added;
}

static bool resize(struct history **history, struct budget *budget, size_t capacity) {
	struct history *old = *history;
	if (old && old->capacity == capacity) {
		return true;
	}
	struct history *resized = history_create(budget, capacity);
	if (!resized) {
		return false;
	}
	if (old) {
		resized->newest_at = old->newest_at;
		pour(resized, old);
	}
	*history = resized;
	return true;
}

static void empty(struct history *history) {
	while (history->count) {
		budget_free(history->entries[slot(history, --history->count)]);
	}
}

bool history_update(void **state, const struct node_change *change) {
	const struct record *merged = change->record, *update = change->update;
	struct budget *budget = change->budget;
	struct history *history = *state;
	double now = change->now;
	bool chart = record_op(merged) == OP_CHART;
	enum field_id field = chart ? F_SAMPLES : F_LINES;
	const struct value *one = record_find(update, chart ? F_SAMPLE : F_LINE);
	size_t capacity = (size_t)record_number(merged, F_HISTORY);
	struct history *added = collect(budget, chart, one, record_find(update, field), capacity);
	if (!added || !resize(&history, budget, capacity)) {
		history_destroy(added);
		return error_no_memory(change->error);
	}
	*state = history;
	history->field = field;
	history->interval = record_number(merged, F_INTERVAL);
	if (record_mentions(update, field)) {
		empty(history);
	}
	if (added->count) {
		for (size_t missed = count_missed(history, now); missed; missed--) {
			push(history, NULL);
		}
		history->newest_at = now;
	}
	pour(history, added);
	return true;
}

struct history_window history_window(const struct history *history, double now) {
	struct history_window window = {.history = history, .redraw_in = NEVER};
	if (!history) {
		return window;
	}
	size_t missed = count_missed(history, now);
	window.count = MIN(history->count + missed, history->capacity);
	window.first = history->count + missed - window.count;
	if (history->interval > 0 && window.first < history->count) {
		window.redraw_in = history->newest_at + ((double)missed + 1.5) * history->interval - now;
	}
	return window;
}

const struct value *history_entry(const struct history_window *window, size_t index) {
	const struct history *history = window->history;
	index += window->first;
	return index < history->count ? history->entries[slot(history, index)] : NULL;
}

void history_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct history *history = state;
	struct history_window window = history_window(history, now);
	if (window.count == 0) {
		return;
	}
	json_open(out, "values", '[');
	for (size_t i = 0; i < window.count; i++) {
		const struct value *entry = history_entry(&window, i);
		if (entry) {
			value_encode(out, NULL, history->field, entry);
		} else {
			json_put_null(out, NULL);
		}
	}
	json_close(out, ']');
}
