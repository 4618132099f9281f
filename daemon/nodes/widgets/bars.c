#include "nodes/widgets/bars.h"

#include <string.h>

#include "nodes/mark.h"
#include "nodes/widgets/bar.h"
#include "nodes/widgets/chart/named_values.h"
#include "nodes/widgets/chart/row_layout.h"

#define VALUE_BYTES 128

struct bars {
	struct card card;
	struct series_views views;
	struct row_layout layout;
	double least, largest; /* Of all the values, and zero. */
	double name_width, value_width;
};

/* Where there are no rows to be loud, the card is. */
static void open_card(struct bars *bars, struct draw_context *context) {
	struct card *card = &bars->card;
	card_init(card, context, SEVERITY_OK);
	series_card_open(card, context, card->strip ? series_views_worst(&bars->views) : SEVERITY_OK);
	row_layout_init(&bars->layout, card, bars->views.count, 0);
}

static struct text_style value_style(const struct bars *bars) {
	return card_value_style(&bars->card, bars->layout.style.size, CARD_BOLD);
}

static double mark_width(const struct bars *bars, enum severity severity) {
	double size = mark_size(card_cap_height(&bars->card, &bars->layout.style));
	return card_marks(&bars->card, severity) ? size + round(0.45 * bars->layout.style.size) : 0;
}

static void measure_columns(struct bars *bars) {
	const struct series_views *views = &bars->views;
	struct text_style style = value_style(bars);
	for (size_t i = 0; i < views->count; i++) {
		const struct series_view *view = &views->items[i];
		bars->least = isfinite(view->size) ? fmin(bars->least, view->size) : bars->least;
		bars->largest = isfinite(view->size) ? fmax(bars->largest, view->size) : bars->largest;
		if (row_layout_shows(&bars->layout, i)) {
			char text[VALUE_BYTES];
			struct shown shown;
			series_view_show(views, view, &shown);
			double width =
				card_text_width(&bars->card, &style, shown_join(&shown, text, sizeof text));
			bars->value_width = fmax(bars->value_width, width + mark_width(bars, view->severity));
		}
	}
	double width = bars->card.body.w;
	bars->value_width = fmin(bars->value_width, width);
	double rest = width - bars->value_width - style.size;
	bars->name_width = row_layout_name_width(&bars->layout, &bars->card, views,
	                                         rest < 7 * style.size ? rest : 0.55 * rest);
}

/* Without `max`, percentages end at 100 %, and other values at the largest or at a limit past it.
 */
static void find_ends(const struct bars *bars, const struct series_view *view,
                      const struct shown *shown, double ends[2]) {
	const struct format *format = &view->format;
	bool is_level = record_op(bars->card.record) != OP_BARS;
	bool is_share = format->as == AS_PERCENT || strcmp(shown->unit, "%") == 0;
	double largest = bars->largest;
	struct format_threshold thresholds[FORMAT_MAX_THRESHOLDS];
	for (int i = format_thresholds(format, thresholds); i-- > 0;) {
		largest = isfinite(thresholds[i].number) ? fmax(largest, thresholds[i].number) : largest;
	}
	ends[0] = !isnan(format->min) ? format->min : is_level ? 0 : bars->least;
	ends[1] = !isnan(format->max) || is_level ? format_level_max(format)
	          : is_share                      ? fmax(format_level_max(format), bars->largest)
	                                          : largest;
}

static void draw_level(const struct bars *bars, const struct series_view *view,
                       const struct shown *shown, struct rect track) {
	const struct card *card = &bars->card;
	uint32_t own = series_view_own_color(view);
	struct paint paint = reading_paint(card, shown,
	                                   own ? paint_solid(card_tint(card, own))
	                                       : card_own_paint(card, card->colors.accent));
	double ends[2];
	find_ends(bars, view, shown, ends);
	double share = format_share(view->size, ends[0], ends[1]);
	double zero = isnan(view->format.min) ? format_share(0, ends[0], ends[1]) : 0;
	bar_draw_level(card, track, zero > 0 ? 0 : share, paint);
	/* With values below zero, each bar goes from zero to its side. */
	if (zero > 0 && !isnan(view->size)) {
		double left = round(fmin(share, zero) * track.w),
			   right = round(fmax(share, zero) * track.w);
		card_fill(card, (struct rect){track.x + left, track.y, fmax(right - left, 1), track.h},
		          track.h / 4, paint);
	}
}

static void draw_row(const struct bars *bars, size_t index) {
	const struct card *card = &bars->card;
	const struct row_layout *layout = &bars->layout;
	const struct series_view *view = &bars->views.items[index];
	struct rect body = card->body;
	double baseline = row_layout_baseline(layout, card, index), size = layout->style.size;
	char text[VALUE_BYTES];
	struct shown shown;
	series_view_show(&bars->views, view, &shown);
	card_text(card, (struct label){layout->style, view->name, TEXT_LEFT, bars->name_width},
	          (struct point){body.x, baseline}, paint_solid(card->colors.text));
	double width =
		card_text(card,
	              (struct label){value_style(bars), shown_join(&shown, text, sizeof text),
	                             TEXT_RIGHT, body.w},
	              (struct point){body.x + body.w, baseline},
	              reading_paint(card, &shown, paint_solid(card->colors.text)));
	double mark = mark_width(bars, view->severity);
	if (mark > 0 && width + mark <= body.w) {
		mark_draw(card, view->severity, (struct point){body.x + body.w - width - mark, baseline},
		          card_cap_height(card, &layout->style), card_severity_color(card, view->severity));
	}
	double left = bars->name_width > 0 ? bars->name_width + round(size) : 0;
	double length = body.w - left - bars->value_width - round(0.9 * size);
	/* The least level is as long as it is high, which on a short track would look like much. */
	double height = fmax(round(fmin(fmin(0.75 * size, 0.6 * layout->pitch), length / 7)), 2);
	struct rect track = {body.x + left, round(row_layout_middle(layout, index) - height / 2),
	                     length, height};
	if (track.w >= size) {
		draw_level(bars, view, &shown, track);
	}
}

static bool draw_bars(struct draw_context *context) {
	struct bars bars = {0};
	bool enough = named_values_init(&bars.views, context);
	open_card(&bars, context);
	if (context->verdict->content != CONTENT_PRESENT && bars.views.count < 2) {
		card_draw_nothing(&bars.card);
	} else {
		measure_columns(&bars);
		for (size_t i = 0; i < bars.layout.count; i++) {
			draw_row(&bars, bars.layout.first + i);
		}
		row_layout_draw_turns(&bars.layout, &bars.card, &bars.views);
	}
	series_views_finish(&bars.views, context);
	return enough || error_no_memory(context->error);
}

static bool bars_hide_parts(struct draw_context *context) {
	struct bars bars = {0};
	named_values_init(&bars.views, context);
	open_card(&bars, context);
	series_views_finish(&bars.views, context);
	return bars.layout.turns.count > 1;
}

static struct point measure_bars(struct draw_context *context) {
	struct card card;
	card_open(&card, context, SEVERITY_OK);
	return row_layout_measure(&card, store_at(context->state, context->now, context->wall)->count,
	                          0);
}

const struct node_type bars_type = {
	.check = series_views_check,
	.update = named_values_update,
	.encode = store_encode,
	.encode_next = store_encode_next,
	.destroy = store_destroy,
	.describe = named_values_describe,
	.judge = named_values_judge,
	.hides_parts = bars_hide_parts,
	.measure = measure_bars,
	.draw = draw_bars,
	.least_size = {80, 40},
};
