#include "nodes/widgets/widget.h"

#include "base/clock.h"
#include "nodes/widgets/clock_face.h"
#include "nodes/widgets/kinds.h"

static bool check_place(const struct record *record, struct error *error) {
	static const enum field_id place[] = {F_X, F_Y, F_W, F_H};
	const char *given = NULL, *missing = NULL;
	for (size_t i = ARRAY_LENGTH(place); i-- > 0;) {
		if (record_find(record, place[i])) {
			given = fields[place[i]].name;
		} else {
			missing = fields[place[i]].name;
		}
	}
	return !given || !missing ||
	       error_set(error, ERROR_MISSING_FIELD, missing,
	                 "%s has %s, so it needs %s: give all of x, y, w and h, or none for a tile",
	                 ops[record_op(record)].name, given, missing);
}

static bool check_scale(const struct record *record, struct error *error) {
	bool level = record_op(record) == OP_BAR || record_op(record) == OP_GAUGE;
	double min = reading_limit(record, F_MIN, level ? 0 : -INFINITY);
	double max = reading_limit(record, F_MAX, level ? 100 : INFINITY);
	return min < max ||
	       error_set(error, ERROR_BAD_VALUE, record_find(record, F_MAX) ? "max" : "min",
	                 "max must be more than min, got min %.15g and max %.15g", min, max);
}

bool widget_check(const struct record *record, struct error *error) {
	return check_place(record, error) && check_scale(record, error) &&
	       (record_op(record) != OP_CLOCK || clock_face_check(record, error));
}

double widget_draw(struct drawing *drawing, const struct widget_view *view) {
	static void (*const draw[OP_COUNT])(struct card *, struct drawing *,
	                                    const struct widget_view *) = {
		[OP_STAT] = stat_draw,   [OP_BAR] = bar_draw,       [OP_GAUGE] = gauge_draw,
		[OP_CHART] = chart_draw, [OP_LOG] = log_draw,       [OP_TABLE] = table_draw,
		[OP_CLOCK] = clock_draw, [OP_BUTTON] = button_draw,
	};
	if (!(view->rect.w >= 1 && view->rect.h >= 1)) {
		return NEVER;
	}
	struct card card;
	draw[record_op(view->record)](&card, drawing, view);
	return card.redraw_in;
}
