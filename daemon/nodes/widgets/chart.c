#include <string.h>

#include "nodes/widgets/chart/legend.h"
#include "nodes/widgets/chart/scales.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

struct range {
	double low, high; /* NAN while it holds nothing. */
};

/* Comparisons with NAN are false, so a gap changes nothing and the first number sets both ends. */
static void widen(struct range *range, double number) {
	range->low = number < range->low || isnan(range->low) ? number : range->low;
	range->high = number > range->high || isnan(range->high) ? number : range->high;
}

static struct range find_range(const struct plot *plot) {
	const struct timeline *timeline = &plot->timeline;
	struct range range = {NAN, NAN};
	for (size_t i = timeline->first; i < timeline->end; i++) {
		double sums[2] = {0, 0}; /* Of the series above zero, and of those below. */
		for (size_t series = 0; series < plot->series_count; series++) {
			double number = samples_value(&timeline->history->samples, i, series);
			widen(&range, plot->stacked && !isnan(number) ? sums[number < 0] += number : number);
		}
	}
	return range;
}

static void plot_init(struct plot *plot, struct draw_context *context) {
	static const struct history none = {.limit = 1};
	const struct history *history =
		context->state ? history_at(context->state, context->now, context->wall) : &none;
	const struct value *names = record_find(context->record, F_SERIES);
	struct format format = reading_format(context);
	*plot = (struct plot){
		.format = history_format(history, &format),
		.series_count = MAX(names ? names->count : 0, 1),
		.style = record_keyword(context->record, F_STYLE),
		.stacked = record_boolean(context->record, F_STACK),
	};
	timeline_init(&plot->timeline, history, context->wall);
	for (size_t i = plot->timeline.first; i < plot->timeline.end; i++) {
		plot->series_count = MAX(plot->series_count, samples_at(&history->samples, i)->count);
	}
}

/* The limits of a stack are drawn against its top, so they judge the sum too. */
static enum severity worst_severity(const struct plot *plot) {
	enum severity worst = SEVERITY_OK;
	double sum = 0;
	for (size_t series = 0; series < plot->series_count; series++) {
		double number = timeline_newest(&plot->timeline, series);
		sum += isnan(number) ? 0 : number;
		bool is_part = plot->stacked && !isnan(number);
		if (!is_part || series + 1 == plot->series_count) {
			worst = MAX(worst, format_severity(&plot->format, is_part ? sum : number));
		}
	}
	return worst;
}

static void draw_threshold(const struct plot *plot, double number, uint32_t color) {
	const struct card *card = plot->card;
	if (number > plot->min && number < plot->max) {
		color = card_tint(card, color);
		plot_draw_rule(plot, number,
		               card->colors.mono ? color : theme_mix(color, color & 0xffffff, 0.4), true);
	}
}

/* A base line with no numbers, since there is no scale to speak of. */
static void draw_empty(struct plot *plot) {
	plot->min = 0;
	plot->max = 1;
	plot_draw_rule(plot, 0, plot->card->colors.track, false);
	card_draw_nothing(plot->card);
}

static bool draw_samples(struct plot *plot, struct range range) {
	struct draw_context *context = plot->card->context;
	double baseline = scales_draw_values(plot, range.low, range.high);
	if (!timeline_place(&plot->timeline, context->resources->budget, plot->rect,
	                    plot->style == CHART_BARS)) {
		return error_no_memory(context->error);
	}
	if (!isnan(baseline)) {
		scales_draw_times(plot, baseline);
	}
	draw_threshold(plot, plot->format.warn, plot->card->colors.warn);
	draw_threshold(plot, plot->format.crit, plot->card->colors.crit);
	plot_draw(plot);
	timeline_finish(&plot->timeline);
	return true;
}

static bool draw_chart(struct draw_context *context) {
	struct card card;
	struct plot plot;
	plot_init(&plot, context);
	plot.card = &card;
	struct range range = find_range(&plot);
	card_open(&card, context, worst_severity(&plot));
	if (!isnan(range.low) || record_find(context->record, F_SERIES)) {
		legend_draw(&card, &plot);
	}
	plot.rect = card.body;
	bool has_room = plot.rect.w >= 2 && plot.rect.h >= 2, drawn = true;
	if (has_room && isnan(range.low)) {
		draw_empty(&plot);
	} else if (has_room) {
		drawn = draw_samples(&plot, range);
	}
	draw_changes_in(context, plot.timeline.redraw_in);
	return drawn;
}

static void describe_chart(struct buffer *out, struct draw_context *context) {
	struct plot plot;
	plot_init(&plot, context);
	char text[LIMIT_SERIES * (LEGEND_READING_BYTES + 2)], *end = text;
	for (size_t series = 0; series < plot.series_count; series++) {
		struct reading reading = legend_reading(&plot, series);
		end = stpcpy(end, series ? ", " : "");
		end += strlen(shown_join(&reading.shown, end, LEGEND_READING_BYTES));
	}
	json_put_string(out, "shown", text);
	json_put_string(out, "severity", severity_name(worst_severity(&plot)));
}

static bool check_chart(const struct node_change *change) {
	const struct value *times = record_find(change->update, F_TIMES);
	size_t count = history_count_given(change->update);
	if (times && times->count != count) {
		return error_set(change->error, ERROR_BAD_VALUE, "times",
		                 "times must have one time for each sample, got %u for %zu samples",
		                 times->count, count);
	}
	return reading_check(change, NULL);
}

const struct node_type chart_type = {
	.check = check_chart,
	.update = history_update,
	.encode = history_encode,
	.destroy = history_destroy,
	.describe = describe_chart,
	.draw = draw_chart,
};
