#include "nodes/widgets/chart/scales.h"

static double widest_tick(const struct card *card, const struct axis_scale *axis) {
	struct text_style style = axis_style(card);
	double width = 0;
	for (int i = 0; i < axis->tick_count; i++) {
		width = fmax(width, card_text_width(card, &style, axis->ticks[i].text));
	}
	return width;
}

/* Returns the width of its numbers. */
static double choose_scale(struct plot *plot, enum side side) {
	const struct card *card = plot->card;
	struct plot_scale *scale = &plot->scales[side], *other = &plot->scales[!side];
	if (!scale->first) {
		return 0;
	}
	double size = axis_style(card).size;
	double spacing = (card->padding <= 5 ? 1.5 : plot->rect.h > 12 * size ? 3.2 : 2.4) * size;
	struct axis_request request = scale->request;
	request.with_unit = true;
	request.has_twin = other->first;
	request.follows = side == SIDE_RIGHT && other->first && other->axis.tick_count > 2;
	request.steps = request.follows
	                    ? MIN(other->axis.tick_count - 1, AXIS_MAX_TICKS - 2)
	                    : (int)CLAMP(plot->rect.h / spacing, 2, plot->rect.h > 30 * size ? 8 : 6);
	/* With one step on each side of zero, most of the scale may be empty. */
	if (!request.follows && request.low < 0 && request.high > 0 && plot->rect.h >= 6 * size) {
		request.steps = MAX(request.steps, 4);
	}
	axis_choose(&scale->axis, request);
	if (widest_tick(card, &scale->axis) > 0.14 * plot->rect.w) {
		request.with_unit = false;
		axis_choose(&scale->axis, request);
	}
	return widest_tick(card, &scale->axis);
}

static void draw_ticks(const struct plot *plot, enum side side, double width, double space) {
	const struct card *card = plot->card;
	const struct plot_scale *scale = &plot->scales[side];
	struct text_style style = axis_style(card);
	bool has_lines = (side == SIDE_LEFT || !plot->scales[SIDE_LEFT].first) &&
	                 !(card->colors.mono && plot->series->style == CHART_BARS);
	double x = side == SIDE_LEFT ? plot->rect.x - space : plot->rect.x + plot->rect.w + space;
	for (int i = 0; i < scale->axis.tick_count; i++) {
		const struct axis_tick *tick = &scale->axis.ticks[i];
		double y = plot_scale_y(plot, side, tick->number);
		if (has_lines) {
			plot_draw_rule(plot, y, card->colors.track, false);
		}
		card_text(
			card,
			(struct label){style, tick->text, side == SIDE_LEFT ? TEXT_RIGHT : TEXT_LEFT, width},
			(struct point){x, y + card_cap_height(card, &style) / 2},
			paint_solid(card->colors.muted));
	}
}

void scales_draw(struct plot *plot) {
	const struct card *card = plot->card;
	struct text_style style = axis_style(card);
	struct rect *rect = &plot->rect;
	double space = round(0.6 * style.size), cap = card_cap_height(card, &style);
	double widths[2];
	widths[SIDE_LEFT] = choose_scale(plot, SIDE_LEFT);
	widths[SIDE_RIGHT] = choose_scale(plot, SIDE_RIGHT);
	double left = widths[SIDE_LEFT] > 0 ? widths[SIDE_LEFT] + space : 0;
	double right = widths[SIDE_RIGHT] > 0 ? widths[SIDE_RIGHT] + space : 0;
	if (rect->h < 4 * cap || fmax(left, right) > 0.3 * rect->w || left + right > 0.4 * rect->w) {
		return;
	}
	double top = ceil(cap / 2) + floor(card->padding / (rect->h > 12 * cap ? 2.5 : 6)),
		   bottom = floor(cap / 2);
	*rect = (struct rect){rect->x + left, rect->y + top, rect->w - left - right,
	                      rect->h - top - bottom};
	draw_ticks(plot, SIDE_LEFT, widths[SIDE_LEFT], space);
	draw_ticks(plot, SIDE_RIGHT, widths[SIDE_RIGHT], space);
}

static bool same_limits(const struct plot_series *a, const struct plot_series *b) {
	const struct part *first = &a->view->format.part, *second = &b->view->format.part;
	return a->side == b->side && a->mirrored == b->mirrored &&
	       part_find(first, F_WARN) == part_find(second, F_WARN) &&
	       part_find(first, F_CRIT) == part_find(second, F_CRIT);
}

static void draw_limits_of(const struct plot *plot, const struct plot_series *series) {
	const struct card *card = plot->card;
	const struct plot_scale *scale = &plot->scales[series->side];
	struct format_threshold thresholds[FORMAT_MAX_THRESHOLDS];
	int count = scale->in_percent ? 0 : format_thresholds(&series->view->format, thresholds);
	for (int i = 0; i < count; i++) {
		double number = series->mirrored ? -thresholds[i].number : thresholds[i].number;
		uint32_t color = card_tint(card, card_severity_color(card, thresholds[i].severity));
		if (number > scale->axis.min && number < scale->axis.max) {
			plot_draw_rule(plot, plot_scale_y(plot, series->side, number),
			               card->colors.mono ? color : theme_mix(color, color & 0xffffff, 0.4),
			               true);
		}
	}
}

void scales_draw_limits(const struct plot *plot) {
	for (size_t i = 0; i < plot->views.count; i++) {
		const struct plot_series *series = &plot->series[i];
		size_t first = format_has_limits(&series->view->format) ? 0 : i + 1;
		while (first < i && !same_limits(&plot->series[first], series)) {
			first++;
		}
		if (first == i) {
			draw_limits_of(plot, series);
		}
	}
}
