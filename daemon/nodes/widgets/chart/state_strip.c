#include "nodes/widgets/chart/state_strip.h"

#include "base/budget.h"
#include "format/translation.h"
#include "nodes/widgets/chart/hatch.h"
#include "nodes/widgets/status/tally.h"

/* Where several states share a pixel, the highest of these shows. */
enum rank {
	RANK_NO_DATA,
	RANK_OK,
	RANK_OFF,
	RANK_UNKNOWN,
	RANK_WARN,
	RANK_CRIT,
};

struct state_look {
	enum rank rank;
	uint32_t color; /* From `map`, or 0. */
};

/* A limit alone judges a number without its being written out, which is much quicker. */
static struct state_look find_look(const struct format *format, const struct value *value) {
	static const enum rank ranks[SEVERITY_COUNT] = {[SEVERITY_OK] = RANK_OK,
	                                                [SEVERITY_MISSING] = RANK_NO_DATA,
	                                                [SEVERITY_UNKNOWN] = RANK_UNKNOWN,
	                                                [SEVERITY_WARN] = RANK_WARN,
	                                                [SEVERITY_CRIT] = RANK_CRIT};
	if (value->kind == VALUE_NUMBER && format_has_limits(format) &&
	    !part_find(&format->part, F_MAP)) {
		return (struct state_look){ranks[format_severity(format, format_read(format, value))]};
	}
	struct shown shown;
	state_show(format, value, &shown);
	return (struct state_look){shown.is_off ? RANK_OFF : ranks[shown.severity], shown.color};
}

unsigned state_strip_classify(const struct format *format, const struct value *value) {
	return find_look(format, value).rank;
}

/* Goes through the states of a series, each cut to the window. */
struct states_walk {
	const struct series_view *view;
	struct walk walk;
	struct span span; /* The state that it has come to... */
	struct state_look look;
	double start, end; /* ...and when that was. */
};

static bool same_value(const struct span *a, const struct span *b) {
	return a->mean == b->mean && a->is_text == b->is_text && a->is_percent == b->is_percent;
}

static struct states_walk begin_walk(const struct series_views *views,
                                     const struct series_view *view) {
	return (struct states_walk){view, series_view_walk(views, view), {.mean = NAN}};
}

static bool next_state(struct states_walk *states) {
	const struct window *window = states->walk.window;
	struct span span;
	while (walk_next(&states->walk, &span)) {
		if (!same_value(&span, &states->span)) {
			states->look = find_look(&states->view->format,
			                         series_value(states->view->series, &span, &(struct value){0}));
		}
		states->span = span;
		states->start = fmax(span.time, window->start);
		states->end = fmin(span.time + span.weight, window->timed ? window->end : INFINITY);
		/* A state that has only just come has lasted no time, and shows all the same. */
		states->end =
			span.time >= window->start ? fmax(states->end, span.time + 1e-6) : states->end;
		if (states->end > states->start && states->look.rank != RANK_NO_DATA) {
			return true;
		}
	}
	return false;
}

double state_strip_share(const struct series_views *views, const struct series_view *view) {
	double known = 0, critical = 0;
	for (struct states_walk states = begin_walk(views, view); next_state(&states);) {
		known += states.end - states.start;
		critical += states.look.rank == RANK_CRIT ? states.end - states.start : 0;
	}
	return known > 0 ? 1 - critical / known : NAN;
}

/* One pixel's width of a strip. */
struct pixel {
	struct state_look look;
	double value;
	bool is_text, is_percent;
};

struct strip {
	const struct card *card;
	const struct series_views *views;
	const struct series_view *view;
	struct rect rect;
	struct pixel *pixels;
	int width;
};

static void find_pixels(struct strip *strip, const struct time_axis *axis) {
	int least = (int)fmin(fmax(1, round(strip->card->font_size / 8)), strip->width);
	/* The axis is up to a step ahead of the clock, and the present state fills that. */
	double now = axis->window->timed ? axis->window->end : INFINITY;
	for (struct states_walk states = begin_walk(strip->views, strip->view); next_state(&states);) {
		double shift = axis->window->timed ? 0 : 0.5;
		double left = time_axis_x(axis, states.start - shift) - strip->rect.x;
		double right = states.end >= now ? strip->width
		                                 : time_axis_x(axis, states.end - shift) - strip->rect.x;
		int width = states.look.rank >= RANK_UNKNOWN ? least : 1;
		int first = (int)CLAMP(round(left), 0, strip->width - width);
		int end = (int)CLAMP(round(right), first + width, strip->width);
		for (int x = first; x < end; x++) {
			if (states.look.rank >= strip->pixels[x].look.rank) {
				strip->pixels[x] = (struct pixel){states.look, states.span.mean,
				                                  states.span.is_text, states.span.is_percent};
			}
		}
	}
}

/* Healthy states are dim, so that failures are all that is bright. */
static uint32_t state_color(const struct strip *strip, struct state_look look) {
	const struct card *card = strip->card;
	uint32_t own = series_view_own_color(strip->view);
	uint32_t green = card_severity_color(card, SEVERITY_OK);
	struct paint paint = card_own_paint(card, green);
	uint32_t fine = own ? card_tint(card, own) : paint.type == PAINT_SOLID ? paint.color : green;
	uint32_t warn = card_severity_color(card, SEVERITY_WARN);
	switch (look.rank) {
	case RANK_CRIT:
		return card_severity_color(card, SEVERITY_CRIT);
	case RANK_WARN:
		return warn;
	case RANK_UNKNOWN:
		return look.color ? card_tint(card, look.color) : theme_mix(warn, warn & 0xffffff, 0.6);
	case RANK_OFF:
		return card->colors.track;
	default:
		return look.color ? card_tint(card, look.color) : theme_mix(fine, fine & 0xffffff, 0.72);
	}
}

/* Only the two ends of a strip are round. */
static void fill_run(const struct strip *strip, int first, int end, uint32_t color) {
	struct rect rect = {strip->rect.x + first, strip->rect.y, end - first, strip->rect.h};
	double radius = floor(fmin(rect.h / 6, strip->card->radius));
	double left = first == 0 && rect.w > 2 * radius ? radius : 0;
	double right = end == strip->width && rect.w > 2 * radius ? radius : 0;
	if (left == right) {
		card_fill(strip->card, rect, left, paint_solid(color));
		return;
	}
	double near = left > 0 ? rect.x + rect.w : rect.x, far = left > 0 ? rect.x : rect.x + rect.w;
	double inner = far + (left > 0 ? radius : -radius), bottom = rect.y + rect.h;
	struct pen pen = card_pen(strip->card, paint_solid(color));
	struct path *path = draw_path(strip->card->context);
	path_move_to(path, (struct point){near, rect.y});
	path_line_to(path, (struct point){inner, rect.y});
	path_quad_to(path, (struct point){far, rect.y}, (struct point){far, rect.y + radius});
	path_line_to(path, (struct point){far, bottom - radius});
	path_quad_to(path, (struct point){far, bottom}, (struct point){inner, bottom});
	path_line_to(path, (struct point){near, bottom});
	drawing_add_fill(strip->card->context->drawing, &pen, path, FILL_NONZERO);
}

/* Without colours, a worse state is higher: a line is fine, and a whole bar is critical. */
static void fill_mono_run(const struct strip *strip, int first, int end, enum rank rank) {
	static const double heights[] = {[RANK_UNKNOWN] = 0.6, [RANK_WARN] = 0.6, [RANK_CRIT] = 1};
	struct rect rect = strip->rect;
	double height = fmax(round(heights[rank] * rect.h), fmax(1, floor(rect.h / 8)));
	rect =
		(struct rect){rect.x + first, rect.y + floor((rect.h - height) / 2), end - first, height};
	if (rank == RANK_OFF) {
		struct gradient_stop stops[HATCH_STOPS];
		card_fill(strip->card, rect, 0, hatch_paint(strip->card, HATCH_UPRIGHT, stops));
	} else {
		hatch_fill(strip->card, rect, 0,
		           rank == RANK_WARN      ? HATCH_SLANTED
		           : rank == RANK_UNKNOWN ? HATCH_EMPTY
		                                  : HATCH_SOLID);
	}
}

/* A run that is wide enough says what it was, unless it was simply fine. */
static void label_run(const struct strip *strip, int first, int end) {
	const struct card *card = strip->card;
	const struct pixel *pixel = &strip->pixels[first];
	bool is_filled = pixel->look.rank >= RANK_WARN || pixel->look.color;
	struct text_style style = card_style(card, fmin(0.72 * card->font_size, 0.75 * strip->rect.h),
	                                     is_filled ? CARD_BOLD : 0);
	bool is_quiet = pixel->look.rank == RANK_OK && !pixel->look.color;
	bool is_legible =
		!card->colors.mono || pixel->look.rank == RANK_NO_DATA || pixel->look.rank == RANK_CRIT;
	/* Before its first state, a name was not known, so no data is missing there. */
	if (is_quiet || !is_legible || style.size < MIN_FONT_SIZE || end - first < style.size ||
	    (pixel->look.rank == RANK_NO_DATA && first == 0 && end < strip->width)) {
		return;
	}
	char text[64];
	struct shown shown;
	struct span span = {
		.mean = pixel->value, .is_text = pixel->is_text, .is_percent = pixel->is_percent};
	series_view_show_span(strip->views, strip->view, &span, &shown);
	const char *word = pixel->look.rank == RANK_NO_DATA
	                       ? translate(&card->context->resources->locale, "no data")
	                       : shown_join(&shown, text, sizeof text);
	double width = card_text_width(card, &style, word);
	uint32_t ink = !is_filled          ? card->colors.muted
	               : card->colors.mono ? card->colors.tile | 0xff000000
	               : theme_is_light(state_color(strip, pixel->look)) ? 0xff10131a
	                                                                 : 0xffffffff;
	if (width + 0.3 * style.size <= end - first) {
		card_text(
			card, (struct label){style, word, TEXT_CENTER, width},
			(struct point){strip->rect.x + (first + end) / 2.0,
		                   strip->rect.y + (strip->rect.h + card_cap_height(card, &style)) / 2},
			paint_solid(ink));
	}
}

static void draw_runs(const struct strip *strip) {
	const struct pixel *pixels = strip->pixels;
	for (int first = 0, end = 1; first < strip->width; first = end++) {
		struct state_look look = pixels[first].look;
		bool has_one_value = true;
		for (; end < strip->width && pixels[end].look.rank == look.rank &&
		       pixels[end].look.color == look.color;
		     end++) {
			has_one_value &= pixels[end].value == pixels[first].value;
		}
		if (look.rank != RANK_NO_DATA && strip->card->colors.mono) {
			fill_mono_run(strip, first, end, look.rank);
		} else if (look.rank != RANK_NO_DATA) {
			fill_run(strip, first, end, state_color(strip, look));
		}
		if (has_one_value) {
			label_run(strip, first, end);
		}
	}
}

bool state_strip_draw(const struct card *card, const struct series_views *views,
                      const struct series_view *view, const struct time_axis *axis,
                      struct rect rect) {
	struct strip strip = {card, views, view, rect, .width = (int)rect.w};
	strip.pixels =
		budget_calloc(card->context->resources->budget, (size_t)strip.width, sizeof *strip.pixels);
	if (strip.pixels) {
		find_pixels(&strip, axis);
		draw_runs(&strip);
		budget_free(strip.pixels);
	}
	return strip.pixels;
}
