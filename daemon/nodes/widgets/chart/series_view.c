#include "nodes/widgets/chart/series_view.h"

#include <stdio.h>

#include "base/budget.h"
#include "format/translation.h"
#include "nodes/widgets/pairs.h"
#include "nodes/widgets/status/tally.h"
#include "protocol/json_writer.h"
#include "render/verdict.h"

/* The size of a card that holds a whole chart, in ems of its type. */
#define CARD_WIDTH 20
#define CARD_HEIGHT 14
#define LEAST_TYPE 12

static bool view_init(struct series_view *view, struct window *window, size_t index,
                      const struct draw_context *context) {
	const struct store *store = window->store;
	const struct series *series = store->series[index];
	*view = (struct series_view){series, index, .color = series->color, .is_named = true};
	settings_init(&view->part, store, index, context->record);
	if (!part_get(&view->part, F_SERIES_VISIBLE)->boolean) {
		return false;
	}
	view->name = settings_label(&view->part, series);
	view->format = settings_shown_format(&view->part, store, index, &context->resources->locale,
	                                     context->wall);
	view->format.reads_quantities = true;
	view->is_silent = window_is_silent(window, series);
	view->present = window_present(window, series);
	if (view->is_silent) {
		view->last = view->present;
		view->present.mean = NAN;
		view->present.is_text = false;
	}
	return true;
}

bool series_views_init(struct series_views *views, struct draw_context *context) {
	const struct store *store = store_at(context->state, context->now, context->wall);
	*views = (struct series_views){0};
	window_init(&views->window, store, context->record, context->wall);
	if (store->count == 0) {
		return true;
	}
	views->items = budget_calloc(context->resources->budget, store->count, sizeof *views->items);
	for (size_t i = 0; views->items && i < store->count; i++) {
		struct series_view *view = &views->items[views->count];
		if (view_init(view, &views->window, i, context)) {
			struct shown shown;
			series_view_show(views, view, &shown);
			view->severity = shown.severity;
			views->window.changes_in = fmin(views->window.changes_in, shown.redraw_in);
			views->count++;
		}
	}
	return views->items;
}

void series_views_finish(struct series_views *views, struct draw_context *context) {
	draw_changes_in(context, views->window.changes_in);
	budget_free(views->items);
}

void series_card_open(struct card *card, struct draw_context *context, enum severity severity) {
	card_open(card, context, severity);
	double suited = round(fmin(context->rect.h / CARD_HEIGHT, context->rect.w / CARD_WIDTH));
	if (!context->natural && !card->strip && card->body.h >= 3 * card->font_size) {
		card->font_size =
			fmin(card->font_size, fmax(suited, fmax(0.7 * card->font_size, LEAST_TYPE)));
	}
}

struct walk series_view_walk(const struct series_views *views, const struct series_view *view) {
	struct walk walk;
	walk_init(&walk, view->series, &views->window,
	          settings_holds(&view->part, views->window.store));
	return walk;
}

void series_view_show_span(const struct series_views *views, const struct series_view *view,
                           const struct span *span, struct shown *shown) {
	const struct store_kind *kind = views->window.store->kind;
	const struct value *value = series_value(view->series, span, &(struct value){0});
	if (kind->keeps_cells) {
		(kind->classify ? state_show : format_show)(&view->format, value, shown);
	} else {
		format_show_number(&view->format, span->mean, shown);
	}
}

void series_view_show(const struct series_views *views, const struct series_view *view,
                      struct shown *shown) {
	series_view_show_span(views, view, view->is_silent ? &view->last : &view->present, shown);
	if (view->is_silent) {
		*shown =
			(struct shown){NAN, shown->severity == SEVERITY_CRIT ? SEVERITY_CRIT : SEVERITY_UNKNOWN,
		                   .is_word = true, .redraw_in = INFINITY};
		snprintf(shown->text, sizeof shown->text, "%s", translate(view->format.locale, "stale"));
	}
}

struct reading series_view_reading(const struct series_views *views,
                                   const struct series_view *view) {
	const struct value *value = series_value(view->series, &view->present, &(struct value){0});
	struct reading reading = {format_for_value(&view->format, value)};
	series_view_show(views, view, &reading.shown);
	return reading;
}

void series_view_show_figure(const struct series_view *view, double number, struct shown *shown) {
	const struct format *format = &view->format;
	if (format->decimals < 0 && format->as == AS_NUMBER && !format->si && isnormal(number)) {
		double scale = pow(10, CLAMP(2 - floor(log10(fabs(number))), 0, 15));
		double rounded = round(number * scale) / scale;
		number =
			format_severity(format, rounded) == format_severity(format, number) ? rounded : number;
	}
	format_show_number(format, number, shown);
}

static struct series_view *oldest_without_color(struct series_views *views) {
	struct series_view *oldest = NULL;
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[i];
		if (view->color == SERIES_NO_COLOR &&
		    (!oldest || view->series->color < oldest->series->color)) {
			oldest = view;
		}
	}
	return oldest;
}

void series_views_choose_colors(struct series_views *views) {
	bool taken[SERIES_COLORS] = {0};
	int free_count = SERIES_COLORS;
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[i];
		if (view->is_named && view->color < SERIES_COLORS) {
			taken[view->color] = true;
			free_count--;
		} else if (view->is_named) {
			view->color = SERIES_NO_COLOR;
		}
	}
	for (struct series_view *view; (view = oldest_without_color(views)); free_count--) {
		view->color = view->series->color % SERIES_COLORS;
		while (free_count > 0 && taken[view->color]) {
			view->color = (view->color + 1) % SERIES_COLORS;
		}
		taken[view->color] = true;
	}
}

uint32_t series_view_own_color(const struct series_view *view) {
	const struct value *own = part_find(&view->part, F_SERIES_COLOR);
	const struct value *colors = part_find(&view->part, F_SERIES_COLORS);
	if (!own && colors && view->index < colors->count) {
		own = &value_first(colors)[view->index];
	}
	return own && own->kind == VALUE_COLOR ? own->color : 0;
}

uint32_t series_view_color(const struct series_view *view, const struct card *card) {
	uint32_t own = series_view_own_color(view);
	return card_tint(card, own ? own : theme_series_color(&card->colors, (size_t)view->color));
}

bool series_view_is_due(const struct series_view *view) {
	return view->series->is_column || !series_has_ended(view->series);
}

enum severity series_views_worst(const struct series_views *views) {
	enum severity worst = SEVERITY_OK;
	bool any = false;
	for (size_t i = 0; i < views->count; i++) {
		const struct series_view *view = &views->items[i];
		if (view->severity != SEVERITY_MISSING || series_view_is_due(view)) {
			worst = MAX(worst, view->severity);
			any = true;
		}
	}
	return any ? worst : SEVERITY_MISSING;
}

void series_view_judge(struct verdict *verdict, const struct series_views *views,
                       const struct series_view *view) {
	if (view->severity != SEVERITY_MISSING || series_view_is_due(view)) {
		struct shown shown;
		series_view_show(views, view, &shown);
		verdict_add_shown(verdict, *view->name ? view->name : NULL, &shown);
	}
}

void series_views_judge_content(struct verdict *verdict, const struct series_views *views) {
	const struct store *store = views->window.store;
	for (size_t i = 0; i < views->count; i++) {
		struct walk walk = series_view_walk(views, &views->items[i]);
		struct span span;
		bool has_value = !isnan(views->items[i].present.mean) || views->items[i].is_silent;
		while (!has_value && walk_next(&walk, &span)) {
			if (span.time + fmax(span.seconds, walk.holds ? span.weight : 0) >=
			    walk.window->start) {
				return;
			}
		}
		if (has_value) {
			return;
		}
	}
	verdict->content = !store->has_data                              ? CONTENT_ABSENT
	                   : store->count && store->series[0]->is_column ? CONTENT_MISSING
	                                                                 : CONTENT_EMPTY;
}

void series_views_judge(struct verdict *verdict, const struct series_views *views) {
	for (size_t i = 0; i < views->count; i++) {
		series_view_judge(verdict, views, &views->items[i]);
	}
	verdict->severity = MAX(verdict->severity, series_views_worst(views));
	series_views_judge_content(verdict, views);
}

void series_views_describe(struct buffer *out, const struct series_views *views) {
	json_open(out, "figures", '[');
	for (size_t i = 0; i < views->count; i++) {
		const struct series_view *view = &views->items[i];
		struct span total = walk_total(series_view_walk(views, view));
		json_open(out, NULL, '{');
		json_put_string(out, "name", view->name);
		json_put_number(out, "last", view->present.mean);
		json_put_number(out, "min", total.low);
		json_put_number(out, "mean", total.mean);
		json_put_number(out, "max", total.high);
		json_put_number(out, "sum", total.sum);
		json_put_string(out, "severity", severity_name(view->severity));
		json_close(out, '}');
	}
	json_close(out, ']');
}

bool series_views_update(void **state, const struct node_change *change) {
	static const struct store_kind kind = {LIMIT_SERIES, .keeps_history = true};
	return store_update(state, change, &kind);
}

bool series_views_check(const struct node_change *change) {
	const struct value *parts = record_find(change->update, F_OVERRIDE);
	const struct value *merged = record_find(change->record, F_OVERRIDE);
	if (parts && merged) {
		parts_for_each(key, merged) {
			struct node_change own = *change;
			own.record = record_from_value(value_next(key));
			own.warning = &(struct error){0};
			if (!reading_check(&own, NULL)) {
				return false;
			}
		}
	}
	return pairs_check(record_find(change->update, F_STATES), change->error) &&
	       store_check(change) && reading_check(change, NULL);
}
