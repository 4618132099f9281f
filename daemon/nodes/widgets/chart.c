#include <string.h>

#include "nodes/widgets/chart/columns.h"
#include "nodes/widgets/chart/lines.h"
#include "nodes/widgets/chart/plot_legend.h"
#include "nodes/widgets/chart/scales.h"
#include "protocol/json_writer.h"
#include "render/verdict.h"

#define READING_BYTES 64

/* The present values of the series that are stacked together, added up. */
struct stack_total {
	const struct series_view *first; /* NULL if the stack has no value. */
	double sum;
};

struct judgement {
	enum severity worst;
	struct stack_total totals[STACK_COUNT];
};

/* The chart's limits are drawn against the top of a stack, so they judge its sum and not its parts.
 */
static bool is_judged_in_sum(const struct series_view *view) {
	int stack = settings_stack(&view->part);
	const struct part *limits = &view->format.part;
	return stack != STACK_NONE && !(stack & STACK_IN_PERCENT) && format_has_limits(&view->format) &&
	       part_find(limits, F_WARN) == record_find(view->part.base, F_WARN) &&
	       part_find(limits, F_CRIT) == record_find(view->part.base, F_CRIT);
}

static struct judgement judge_views(struct series_views *views) {
	struct judgement judgement = {0};
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[i];
		if (!isnan(view->present.mean) && is_judged_in_sum(view)) {
			struct stack_total *total = &judgement.totals[settings_stack(&view->part)];
			total->first = total->first ? total->first : view;
			total->sum += view->present.mean;
		}
	}
	for (size_t i = 0; i < views->count; i++) {
		struct series_view *view = &views->items[i];
		if (!isnan(view->present.mean) && is_judged_in_sum(view)) {
			const struct stack_total *total = &judgement.totals[settings_stack(&view->part)];
			enum severity severity = format_severity(&view->format, total->sum);
			view->severity = MIN(view->severity, severity);
			judgement.worst = MAX(judgement.worst, severity);
		}
	}
	judgement.worst = MAX(judgement.worst, series_views_worst(views));
	return judgement;
}

/* What has gone by is dimmed where most of the chart is still to come. */
static void draw_now(const struct plot *plot) {
	const struct card *card = plot->card;
	struct rect rect = plot->rect;
	double x = time_axis_now(&plot->time), thickness = fmax(1, round(card->font_size / 14));
	if (isnan(x)) {
		return;
	}
	if (x - rect.x < rect.w / 2 && card->plated && !card->colors.mono &&
	    card->colors.tile >> 24 == 0xff) {
		card_fill(card, (struct rect){rect.x - 2, rect.y - 2, round(x - rect.x) + 2, rect.h + 4}, 0,
		          paint_solid((card->colors.tile & 0xffffff) | 0x60000000));
	}
	card_fill(card, (struct rect){round(x - thickness / 2), rect.y, thickness, rect.h}, 0,
	          paint_solid(card->colors.muted));
	for (size_t i = plot->views.count; i-- > 0;) {
		const struct plot_series *series = &plot->series[i];
		if (series->view->is_named && series->style != CHART_BARS &&
		    series->style != CHART_POINTS) {
			lines_draw_dot(plot, series, x);
		}
	}
}

/* Lines lie over areas and bars, named series over the others, and the first series on top. */
static void draw_series(const struct plot *plot) {
	for (size_t i = 0; i < plot->views.count; i++) {
		const struct plot_series *series = &plot->series[i];
		(series->style == CHART_BARS ? columns_draw : lines_draw_area)(plot, series);
	}
	for (int named = 0; named < 2; named++) {
		for (size_t i = plot->views.count; i-- > 0;) {
			const struct plot_series *series = &plot->series[i];
			if (series->view->is_named == named) {
				(series->style == CHART_BARS ? columns_draw_spikes : lines_draw)(plot, series);
			}
		}
	}
}

static bool draw_plot(struct plot *plot) {
	const struct card *card = plot->card;
	plot->rect = card->body;
	if (plot->rect.w < 2 || plot->rect.h < 2) {
		return true;
	}
	/* It gets a base line with no numbers, since there is no scale to speak of. */
	if (!plot_has_values(plot)) {
		plot_draw_rule(plot, plot->rect.y + plot->rect.h, card->colors.track, false);
		card_draw_nothing(card);
		return true;
	}
	double baseline = time_axis_take_room(card, &plot->views.window, &plot->rect);
	scales_draw(plot);
	if (!plot_trace(plot)) {
		return false;
	}
	time_axis_draw(&plot->time, card, baseline);
	scales_draw_limits(plot);
	draw_series(plot);
	draw_now(plot);
	return true;
}

static bool draw_chart(struct draw_context *context) {
	struct card card;
	struct plot plot;
	bool drawn = plot_init(&plot, context);
	if (drawn) {
		plot.card = &card;
		series_card_open(&card, context, judge_views(&plot.views).worst);
		if (plot_has_values(&plot) || (plot.views.count && *plot.views.items->name)) {
			plot_legend_draw(&plot, &card);
		}
		drawn = draw_plot(&plot);
	}
	plot_finish(&plot, context);
	return drawn || error_no_memory(context->error);
}

static void judge_chart(struct verdict *verdict, struct draw_context *context) {
	struct series_views views;
	if (!series_views_init(&views, context)) {
		verdict_add_mistake(verdict, "out of memory");
	}
	struct judgement judgement = judge_views(&views);
	for (int stack = 0; stack < STACK_COUNT; stack++) {
		const struct stack_total *total = &judgement.totals[stack];
		if (total->first) {
			struct reading reading = reading_of_number(&total->first->format, total->sum);
			verdict_add_shown(verdict, NULL, &reading.shown);
		}
	}
	for (size_t i = 0; i < views.count; i++) {
		const struct series_view *view = &views.items[i];
		if (isnan(view->present.mean) || !is_judged_in_sum(view)) {
			series_view_judge(verdict, &views, view);
		}
	}
	verdict->severity = MAX(verdict->severity, judgement.worst);
	series_views_judge_content(verdict, &views);
	series_views_finish(&views, context);
}

static void describe_chart(struct buffer *out, struct draw_context *context) {
	struct series_views views;
	out->failed |= !series_views_init(&views, context);
	enum severity worst = judge_views(&views).worst;
	char text[LIMIT_SERIES * (READING_BYTES + 2)] = FORMAT_DASH, *end = text;
	for (size_t i = 0; i < views.count; i++) {
		struct shown shown;
		series_view_show(&views, &views.items[i], &shown);
		end = stpcpy(end, i ? ", " : "");
		end += strlen(shown_join(&shown, end, READING_BYTES));
	}
	json_put_string(out, "shown", text);
	json_put_string(out, "severity", severity_name(worst));
	series_views_describe(out, &views);
	series_views_finish(&views, context);
}

const struct node_type chart_type = {
	.check = series_views_check,
	.update = series_views_update,
	.encode = store_encode,
	.encode_next = store_encode_next,
	.destroy = store_destroy,
	.describe = describe_chart,
	.judge = judge_chart,
	.draw = draw_chart,
};
