#include "nodes/card.h"
#include "nodes/widgets/axis.h"
#include "nodes/widgets/legend.h"

/* Until it has this many samples, a chart of bars keeps room for them. */
#define MIN_BARS 5

/* Counts the series, and finds the samples' range. */
static struct axis_request survey(struct plot *plot, const struct record *record) {
	const struct value *names = record_find(record, F_SERIES);
	struct axis_request request = {
		.low = NAN,
		.high = NAN,
		.min = plot->format.min,
		.max = plot->format.max,
		.from_zero = plot->style == CHART_BARS,
		.si = record_boolean(record, F_SI),
	};
	plot->series_count = MAX(names ? names->count : 0, 1);
	for (size_t i = 0; i < plot->window.count; i++) {
		const struct value *sample = history_entry(&plot->window, i);
		if (!sample) {
			continue;
		}
		plot->series_count = MAX(plot->series_count, sample->count);
		value_for_each(reading, sample) {
			request.low = fmin(request.low, value_reading(reading));
			request.high = fmax(request.high, value_reading(reading));
		}
	}
	return request;
}

static enum severity worst_severity(const struct plot *plot) {
	enum severity worst = SEVERITY_OK;
	for (size_t series = 0; plot->window.count && series < plot->series_count; series++) {
		double number = value_reading(plot_sample(plot, plot->window.count - 1, series));
		worst = MAX(worst, format_severity(&plot->format, number));
	}
	return worst;
}

/* Samples spread over the whole width, unless an interval makes it a span of time. */
static size_t count_slots(const struct plot *plot, const struct record *record) {
	size_t kept = (size_t)record_number(record, F_HISTORY);
	if (record_find(record, F_INTERVAL)) {
		return MAX(kept, plot->window.count);
	}
	return MAX(plot->window.count, plot->style == CHART_BARS ? MIN(MIN_BARS, kept) : 1);
}

/* Without greys, a line is faint by being dotted. */
static void draw_rule(const struct plot *plot, double number, uint32_t color, bool dashed) {
	const struct card *card = plot->card;
	double thickness = fmax(1, floor(card->font_size / 20));
	double y = round(plot_y(plot, number) - thickness / 2) + thickness / 2;
	double dashes[] = {(dashed ? 4 : 1) * thickness,
	                   fmax(4 * thickness, floor(plot->rect.w / 1000))};
	struct pen pen = card_pen(card, paint_solid(color));
	struct path path;
	path_init(&path, card->context->resources->budget);
	path_move_to(&path, (struct point){plot->rect.x, y});
	path_line_to(&path, (struct point){plot->rect.x + plot->rect.w, y});
	drawing_add_stroke(card->context->drawing, &pen, &path,
	                   &(struct stroke){thickness, .dashes = dashes,
	                                    .dash_count = dashed || card->colors.mono ? 2 : 0});
	path_finish(&path);
}

static void draw_threshold(const struct plot *plot, enum field_id field, uint32_t color) {
	const struct card *card = plot->card;
	double number = value_reading(record_find(card->record, field));
	if (number > plot->min && number < plot->max) {
		color = card_tint(card, color);
		draw_rule(plot, number, card->colors.mono ? color : theme_mix(color, color & 0xffffff, 0.5),
		          true);
	}
}

/* Labels the ticks where there is room, which it takes from the plot. */
static void draw_axis(struct plot *plot, const struct axis_scale *axis, struct text_style style) {
	const struct card *card = plot->card;
	double width = 0, cap = card_cap_height(card, &style), space = round(0.6 * style.size);
	for (int i = 0; i < axis->tick_count; i++) {
		width = fmax(width, card_text_width(card, &style, axis->ticks[i].text));
	}
	if (plot->rect.h < 4 * cap || width + space > 0.3 * plot->rect.w) {
		return;
	}
	struct rect *rect = &plot->rect;
	double top = ceil(cap / 2) + floor(card->padding / 6), bottom = floor(cap / 2);
	*rect = (struct rect){rect->x + width + space, rect->y + top, rect->w - width - space,
	                      rect->h - top - bottom};
	for (int i = 0; i < axis->tick_count; i++) {
		const struct axis_tick *tick = &axis->ticks[i];
		if (!card->colors.mono || plot->style != CHART_BARS) {
			draw_rule(plot, tick->number, card->colors.track, false);
		}
		card_text(card, (struct label){style, tick->text, TEXT_RIGHT, width},
		          (struct point){rect->x - space, plot_y(plot, tick->number) + cap / 2},
		          paint_solid(card->colors.muted));
	}
}

/* A base line with no numbers, since there is no scale to speak of. */
static void draw_empty(struct plot *plot) {
	plot->min = 0;
	plot->max = 1;
	draw_rule(plot, 0, plot->card->colors.track, false);
	card_draw_nothing(plot->card);
}

static bool draw_chart(struct draw_context *context) {
	struct card card;
	const struct record *record = context->record;
	struct plot plot = {&card, history_window(context->state, context->now),
	                    .style = record_keyword(record, F_STYLE),
	                    .format = reading_format(context)};
	struct axis_request request = survey(&plot, record);
	plot.slots = count_slots(&plot, context->target);
	card_open(&card, context, worst_severity(&plot));
	draw_changes_in(context, plot.window.redraw_in);
	if (!isnan(request.low) || record_find(record, F_SERIES)) {
		legend_draw(&card, &plot);
	}
	plot.rect = card.body;
	if (plot.rect.w < 2 || plot.rect.h < 2) {
		return true;
	}
	if (isnan(request.low)) {
		draw_empty(&plot);
		return true;
	}

	struct text_style style = card_style(&card, fmax(0.77 * card.font_size, MIN_FONT_SIZE), 0);
	double spacing = (card.padding > 5 ? 2.2 : 1.5) * style.size;
	request.steps = (int)CLAMP(plot.rect.h / spacing, 2, 6);
	struct axis_scale axis;
	axis_choose(&axis, request);
	plot.min = axis.min;
	plot.max = axis.max;
	draw_axis(&plot, &axis, style);
	draw_threshold(&plot, F_WARN, card.colors.warn);
	draw_threshold(&plot, F_CRIT, card.colors.crit);
	plot_draw(&plot);
	return true;
}

static bool check_chart(const struct node_change *change) {
	return reading_check(change, NULL);
}

const struct node_type chart_type = {
	.check = check_chart,
	.update = history_update,
	.encode = history_encode,
	.destroy = history_destroy,
	.draw = draw_chart,
};
