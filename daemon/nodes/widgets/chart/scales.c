#include "nodes/widgets/chart/scales.h"

#include "format/time_ticks.h"

/* In ems: the width of the longest time or date, and the space after it. */
#define TIME_TICK_SPACING 5.6

static struct text_style tick_style(const struct card *card) {
	return card_style(card, fmax(0.8 * card->font_size, MIN_FONT_SIZE), 0);
}

static double widest_tick(const struct card *card, const struct axis_scale *axis) {
	struct text_style style = tick_style(card);
	double width = 0;
	for (int i = 0; i < axis->tick_count; i++) {
		width = fmax(width, card_text_width(card, &style, axis->ticks[i].text));
	}
	return width;
}

static double make_room_for_times(struct plot *plot) {
	struct text_style style = tick_style(plot->card);
	double baseline = plot->rect.y + plot->rect.h;
	double height = card_cap_height(plot->card, &style) + round(0.5 * style.size);
	if (!plot->timeline.history->has_time_axis || plot->rect.h < 4 * height) {
		return NAN;
	}
	plot->rect.h -= height;
	return baseline;
}

double scales_draw_values(struct plot *plot, double low, double high) {
	const struct card *card = plot->card;
	struct text_style style = tick_style(card);
	struct rect *rect = &plot->rect;
	double baseline = make_room_for_times(plot);
	double spacing = (card->padding > 5 ? 2.6 : 1.5) * style.size;
	struct axis_request request = {
		.format = &plot->format,
		.low = low,
		.high = high,
		.from_zero = plot->style == CHART_BARS || plot->stacked,
		.with_unit = true,
		.steps = (int)CLAMP(rect->h / spacing, 2, 6),
	};
	struct axis_scale axis;
	axis_choose(&axis, request);
	if (widest_tick(card, &axis) > 0.14 * rect->w) {
		request.with_unit = false;
		axis_choose(&axis, request);
	}
	plot->min = axis.min;
	plot->max = axis.max;

	double width = widest_tick(card, &axis), space = round(0.6 * style.size);
	double cap = card_cap_height(card, &style);
	if (rect->h < 4 * cap || width + space > 0.3 * rect->w) {
		return baseline;
	}
	double top = ceil(cap / 2) + floor(card->padding / 6), bottom = floor(cap / 2);
	*rect = (struct rect){rect->x + width + space, rect->y + top, rect->w - width - space,
	                      rect->h - top - bottom};
	for (int i = 0; i < axis.tick_count; i++) {
		const struct axis_tick *tick = &axis.ticks[i];
		if (!card->colors.mono || plot->style != CHART_BARS) {
			plot_draw_rule(plot, tick->number, card->colors.track, false);
		}
		card_text(card, (struct label){style, tick->text, TEXT_RIGHT, width},
		          (struct point){rect->x - space, plot_y(plot, tick->number) + cap / 2},
		          paint_solid(card->colors.muted));
	}
	return baseline;
}

void scales_draw_times(const struct plot *plot, double baseline) {
	const struct card *card = plot->card;
	const struct timeline *timeline = &plot->timeline;
	struct text_style style = tick_style(card);
	double pixel = (timeline->end_time - timeline->start_time) / plot->rect.w;
	struct zone zone;
	zone_init(&zone, NULL);
	struct time_ticks ticks;
	time_ticks_choose(&ticks,
	                  (struct time_ticks_request){timeline->start_time, timeline->end_time,
	                                              TIME_TICK_SPACING * style.size * pixel, &zone,
	                                              card->context->resources->locale.handle});
	for (int i = 0; i < ticks.count; i++) {
		double x = plot->rect.x + (ticks.ticks[i].time - timeline->start_time) / pixel;
		double width = card_text_width(card, &style, ticks.ticks[i].text);
		double slack = card->plated ? card->padding / 2 : 0;
		if (x - width / 2 >= card->body.x - slack &&
		    x + width / 2 <= card->body.x + card->body.w + slack) {
			card_text(card, (struct label){style, ticks.ticks[i].text, TEXT_CENTER, width},
			          (struct point){x, baseline}, paint_solid(card->colors.muted));
		}
	}
}
