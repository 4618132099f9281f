#include "nodes/widgets/chart/named_values.h"

#include <stdlib.h>

#include "base/budget.h"
#include "layout/layout.h"
#include "protocol/json_writer.h"
#include "render/verdict.h"

static int compare_places(const struct series_view *a, const struct series_view *b) {
	return (a->index > b->index) - (a->index < b->index);
}

/* One that has no number comes last. */
static int compare_sizes(const void *first, const void *second) {
	const struct series_view *a = first, *b = second;
	double x = isnan(a->size) ? -INFINITY : a->size, y = isnan(b->size) ? -INFINITY : b->size;
	return x != y ? (x < y) - (x > y) : compare_places(a, b);
}

static int compare_names(const void *first, const void *second) {
	const struct series_view *a = first, *b = second;
	int order = layout_compare_ids(a->name, b->name);
	return order ? order : compare_places(a, b);
}

bool named_values_init(struct series_views *views, struct draw_context *context) {
	if (!series_views_init(views, context)) {
		return false;
	}
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[i];
		const struct value *value = series_value(view->series, &view->present, &(struct value){0});
		/* With no unit to convert to, prefixes are multiplied out, so 600 W is less than 2 kW. */
		view->size = format_read(&view->format, value);
	}
	bool has_sort = op_has_field(&ops[record_op(context->record)], F_SORT);
	enum sort sort = has_sort ? record_keyword(context->record, F_SORT) : SORT_NONE;
	if (sort != SORT_NONE && views->count > 1) {
		qsort(views->items, views->count, sizeof *views->items,
		      sort == SORT_VALUE ? compare_sizes : compare_names);
	}
	return true;
}

bool named_values_update(void **state, const struct node_change *change) {
	static const struct store_kind kind = {LIMIT_NAMES, .keeps_cells = true};
	return store_update(state, change, &kind);
}

void named_values_judge(struct verdict *verdict, struct draw_context *context) {
	struct series_views views;
	if (!named_values_init(&views, context)) {
		verdict_add_mistake(verdict, "out of memory");
	}
	series_views_judge(verdict, &views);
	series_views_finish(&views, context);
}

void named_values_describe(struct buffer *out, struct draw_context *context) {
	struct series_views views;
	struct buffer text = budget_buffer(context->resources->budget);
	out->failed |= !named_values_init(&views, context);
	json_open(out, "figures", '[');
	for (size_t i = 0; i < views.count; i++) {
		const struct series_view *view = &views.items[i];
		char value[FORMAT_TEXT_BYTES + FORMAT_UNIT_BYTES];
		struct shown shown;
		series_view_show(&views, view, &shown);
		buffer_append_text(&text, i ? ", " : "");
		if (*view->name && views.count > 1) {
			buffer_append_text(&text, view->name);
			buffer_append_text(&text, " ");
		}
		buffer_append_text(&text, shown_join(&shown, value, sizeof value));
		json_open(out, NULL, '{');
		json_put_string(out, "name", view->name);
		json_put_number(out, "last", view->size);
		json_put_string(out, "severity", severity_name(view->severity));
		json_close(out, '}');
	}
	json_close(out, ']');
	buffer_append(&text, "", 1);
	out->failed |= text.failed;
	json_put_string(out, "shown", views.count && !text.failed ? text.data : FORMAT_DASH);
	json_put_string(out, "severity", severity_name(series_views_worst(&views)));
	buffer_finish(&text);
	series_views_finish(&views, context);
}
