#include "nodes/widgets/chart/time_axis.h"

#include "format/time_ticks.h"
#include "format/translation.h"

/* A short window moves several pixels at a time, so that it does not take every frame. */
#define MIN_STEP_SECONDS 0.25
/* In ems: the width of the longest time or date, and the space after it. */
#define TIME_TICK_SPACING 4.9
/* In ems. A longer label is cut before its neighbours are left out. */
#define LABEL_WIDTH 4.5
#define MEASURED_LABELS 32

struct text_style axis_style(const struct card *card) {
	return card_style(card, fmax(0.8 * card->font_size, MIN_FONT_SIZE), 0);
}

static const struct value *find_labels(const struct card *card) {
	const struct value *labels = record_find(card->record, F_LABELS);
	return labels && labels->count ? labels : NULL;
}

double time_axis_take_room(const struct card *card, const struct window *window,
                           struct rect *room) {
	struct text_style style = axis_style(card);
	double baseline = room->y + room->h;
	double height = card_cap_height(card, &style) + round(0.5 * style.size);
	if (!(window->timed || find_labels(card)) || room->h < (window->timed ? 4 : 2.5) * height) {
		return NAN;
	}
	room->h -= height;
	return baseline;
}

/* The window moves by whole pixels, so a sample looks the same wherever it has got to. */
static void follow_clock(struct time_axis *axis, const struct card *card) {
	const struct window *window = axis->window;
	double step = axis->pixel * ceil(MIN_STEP_SECONDS / axis->pixel);
	double wait = (floor(window->wall / step) + 1) * step - window->wall;
	axis->start += window->moves ? wait : 0;
	draw_changes_in(card->context, fmax(wait, 0.001));
}

void time_axis_init(struct time_axis *axis, const struct card *card, const struct window *window,
                    struct rect rect, double margin) {
	double length = window->end - window->start;
	margin = window->moves ? 0 : length >= 1 ? margin : window->timed ? 30 : 0.5;
	*axis = (struct time_axis){window, rect, window->start - margin,
	                           fmax((length + 2 * margin) / rect.w, 1e-6)};
	if (window->moves || window->shows_future || window->end == window->wall) {
		follow_clock(axis, card);
	}
	axis->origin = window->moves ? rect.x - round(axis->start / axis->pixel) : rect.x;
}

double time_axis_now(const struct time_axis *axis) {
	const struct window *window = axis->window;
	return window->shows_future && window->wall >= window->start
	           ? fmax(time_axis_x(axis, window->wall), axis->rect.x)
	           : NAN;
}

static double clamp_to_body(const struct card *card, double x, double width) {
	double slack = card->plated ? card->padding / 2 : 0;
	return CLAMP(x, card->body.x - slack + width / 2,
	             card->body.x + card->body.w + slack - width / 2);
}

/* Returns the box of the word along the baseline. */
static struct rect draw_now(const struct time_axis *axis, const struct card *card,
                            double baseline) {
	struct text_style style = card_style(card, axis_style(card).size, CARD_BOLD);
	const char *word = translate(&card->context->resources->locale, "now");
	double width = card_text_width(card, &style, word), x = time_axis_now(axis);
	if (isnan(x)) {
		return (struct rect){-INFINITY};
	}
	x = clamp_to_body(card, x, width);
	card_text(card, (struct label){style, word, TEXT_CENTER, width}, (struct point){x, baseline},
	          paint_solid(card->colors.text));
	return (struct rect){x - width / 2, baseline, width, 0};
}

static void draw_times(const struct time_axis *axis, const struct card *card, double baseline) {
	struct text_style style = axis_style(card);
	struct zone zone;
	zone_init(&zone, NULL);
	struct time_ticks ticks;
	time_ticks_choose(
		&ticks, (struct time_ticks_request){axis->start, axis->start + axis->pixel * axis->rect.w,
	                                        TIME_TICK_SPACING * style.size * axis->pixel, &zone,
	                                        card->context->resources->locale.handle});
	struct rect now = draw_now(axis, card, baseline);
	for (int i = 0; i < ticks.count; i++) {
		double x = time_axis_x(axis, ticks.ticks[i].time);
		double width = card_text_width(card, &style, ticks.ticks[i].text);
		bool is_clear = fabs(x - now.x - now.w / 2) > (width + now.w + style.size) / 2;
		if (is_clear && clamp_to_body(card, x, width) == x) {
			card_text(card, (struct label){style, ticks.ticks[i].text, TEXT_CENTER, width},
			          (struct point){x, baseline}, paint_solid(card->colors.muted));
		}
	}
}

/* With too little room, every second label shows, or every third. */
static size_t label_stride(const struct time_axis *axis, const struct card *card,
                           const struct value *labels) {
	struct text_style style = axis_style(card);
	double widest = 0;
	size_t i = 0;
	value_for_each(label, labels) {
		if (i++ % (labels->count / MEASURED_LABELS + 1) == 0) {
			const char *text = format_verbatim(label, (char[NUMBER_TEXT_BYTES]){0});
			widest = fmax(widest, card_text_width(card, &style, text));
		}
	}
	return (size_t)ceil((fmin(widest, LABEL_WIDTH * style.size) + 0.4 * style.size) * axis->pixel);
}

static void draw_labels(const struct time_axis *axis, const struct card *card, double baseline,
                        const struct value *labels) {
	struct text_style style = axis_style(card);
	size_t stride = MAX(label_stride(axis, card, labels), 1), i = 0;
	double room = (double)stride / axis->pixel - 0.3 * style.size;
	/* Where the oldest samples were dropped, so are their labels. */
	double first = fmin(axis->window->start, 1 - (double)labels->count);
	value_for_each(label, labels) {
		double position = first + (double)i, x = time_axis_x(axis, position);
		if (i++ % stride == 0 && position >= axis->window->start) {
			char digits[NUMBER_TEXT_BYTES];
			const char *text = format_verbatim(label, digits);
			double width = fmin(card_text_width(card, &style, text), room);
			card_text(card, (struct label){style, text, TEXT_CENTER, width},
			          (struct point){clamp_to_body(card, x, width), baseline},
			          paint_solid(card->colors.muted));
		}
	}
}

void time_axis_draw(const struct time_axis *axis, const struct card *card, double baseline) {
	if (!isnan(baseline) && axis->window->timed) {
		draw_times(axis, card, baseline);
	} else if (!isnan(baseline)) {
		draw_labels(axis, card, baseline, find_labels(card));
	}
}
