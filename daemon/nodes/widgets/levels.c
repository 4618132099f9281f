#include "nodes/widgets/levels.h"

#include "base/budget.h"
#include "nodes/widgets/bars.h"
#include "nodes/widgets/chart/named_values.h"
#include "nodes/widgets/recent.h"

/* Each part is the state of its own hooks, and may be NULL. The newer of the two shows. */
struct levels {
	void *recent;
	void *store;
};

static const struct levels *levels_of(const void *state) {
	static const struct levels none;
	return state ? state : &none;
}

/* Gives the context the state of the part that shows, and returns whether that is the store. */
static bool enter(struct draw_context *context) {
	const struct levels *levels = levels_of(context->state);
	context->state = levels->store ? levels->store : levels->recent;
	return levels->store;
}

static size_t count_named(const struct draw_context *context) {
	const struct store *store = levels_of(context->state)->store;
	return store ? store->count : 0;
}

static bool brings_names(const struct record *update) {
	return record_find(update, F_STATES) || record_find(update, F_DATASETS) ||
	       record_find(update, F_MORE_DATASETS);
}

bool levels_check(const struct node_change *change) {
	if (brings_names(change->update) && record_boolean(change->record, F_RATE)) {
		return error_set(change->error, ERROR_BAD_VALUE, "rate",
		                 "rate works on one value, and not on rows; a chart takes both");
	}
	return series_views_check(change) && reading_check_level(change);
}

void levels_destroy(void *state) {
	recent_destroy(levels_of(state)->recent);
	store_destroy(levels_of(state)->store);
	budget_free(state);
}

bool levels_update(void **state, const struct node_change *change) {
	struct levels *levels = *state ? *state : budget_calloc(change->budget, 1, sizeof *levels);
	if (!levels) {
		return error_no_memory(change->error);
	}
	const struct record *update = change->update;
	bool has_names = brings_names(update);
	bool done = has_names ? named_values_update(&levels->store, change)
	                      : recent_update(&levels->recent, change);
	if (done && !has_names && record_mentions_any(update, FIELD_RENEWS)) {
		store_destroy(levels->store);
		levels->store = NULL;
	}
	if (!done && !*state) {
		levels_destroy(levels);
		return false;
	}
	*state = levels;
	return done;
}

void levels_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct levels *levels = state;
	if (levels->store) {
		store_encode(out, levels->store, now, wall);
	} else if (levels->recent) {
		recent_encode(out, levels->recent, now, wall);
	}
}

bool levels_encode_next(struct buffer *out, const void *state, size_t *position) {
	const struct levels *levels = state;
	return levels->store && store_encode_next(out, levels->store, position);
}

void levels_describe(struct buffer *out, struct draw_context *context) {
	const void *state = context->state;
	(enter(context) ? named_values_describe : recent_describe)(out, context);
	context->state = state;
}

void levels_judge(struct verdict *verdict, struct draw_context *context) {
	const void *state = context->state;
	(enter(context) ? named_values_judge : recent_judge)(verdict, context);
	context->state = state;
}

static struct reading first_named_reading(struct draw_context *context) {
	struct series_views views;
	struct format format = reading_format(context);
	struct reading reading = reading_of_number(&format, NAN);
	if (series_views_init(&views, context) && views.count > 0) {
		reading = series_view_reading(&views, views.items);
	}
	series_views_finish(&views, context);
	return reading;
}

struct reading levels_reading(struct draw_context *context) {
	const void *state = context->state;
	struct reading reading = (enter(context) ? first_named_reading : recent_reading)(context);
	context->state = state;
	return reading;
}

bool levels_draw(struct draw_context *context, const struct levels_painter *painter) {
	if (count_named(context) < 2) {
		painter->draw_one(context, levels_reading(context));
		return true;
	}
	const void *state = context->state;
	enter(context);
	bool drawn =
		(painter->draw_several && painter->draw_several(context, false)) || bars_type.draw(context);
	context->state = state;
	return drawn;
}

bool levels_hide_parts(struct draw_context *context, const struct levels_painter *painter) {
	if (count_named(context) < 2) {
		return false;
	}
	const void *state = context->state;
	enter(context);
	bool hides = !(painter->draw_several && painter->draw_several(context, true)) &&
	             bars_type.hides_parts(context);
	context->state = state;
	return hides;
}

bool levels_measure_several(struct draw_context *context, struct point *size) {
	if (count_named(context) < 2) {
		return false;
	}
	const void *state = context->state;
	enter(context);
	*size = bars_type.measure(context);
	context->state = state;
	return true;
}
