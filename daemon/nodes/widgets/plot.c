#include "nodes/widgets/plot.h"

/* More samples than this, or than there are pixels for, are drawn in groups. */
#define MAX_GROUPS 1000

/* Neighbouring samples. Their extremes stand for them, so that no spike is lost. */
struct group {
	double first, second; /* The lowest and the highest, in the order they came. NAN in a gap. */
};

const struct value *plot_sample(const struct plot *plot, size_t index, size_t series) {
	const struct value *sample = history_entry(&plot->window, index);
	return sample && series < sample->count ? &value_first(sample)[series] : NULL;
}

double plot_y(const struct plot *plot, double number) {
	return plot->rect.y + plot->rect.h * (1 - format_share(number, plot->min, plot->max));
}

struct paint plot_paint(const struct plot *plot, size_t series) {
	const struct card *card = plot->card;
	uint32_t color = card_tint(card, theme_series_color(&card->colors, series));
	/* Where colours tell series apart, severity shows in the legend alone. */
	return plot->series_count == 1 ? card_value_paint(card, color)
	       : series == 0           ? card_own_paint(card, color)
	                               : paint_solid(color);
}

struct stroke plot_stroke(const struct plot *plot, size_t series, double dashes[2]) {
	const struct card *card = plot->card;
	double thickness =
		card->colors.mono ? fmax(1, floor(card->font_size / 8)) : fmax(1.3, card->font_size / 8);
	if (!card->colors.mono || series == 0) {
		return (struct stroke){thickness, CAP_ROUND, JOIN_ROUND};
	}
	dashes[0] = thickness * (double)(series % 2 ? series + 1 : 3 * series);
	dashes[1] = thickness * 2;
	return (struct stroke){thickness, CAP_BUTT, JOIN_BEVEL, dashes, 2};
}

static size_t count_groups(const struct plot *plot, double pixels_each) {
	return MIN(plot->slots, (size_t)CLAMP(plot->rect.w / pixels_each, 1, MAX_GROUPS));
}

static struct group read_group(const struct plot *plot, size_t series, size_t index, size_t count) {
	size_t unused = plot->slots - plot->window.count;
	size_t start = MAX(index * plot->slots / count, unused),
		   end = (index + 1) * plot->slots / count;
	double low = NAN, high = NAN;
	bool rising = true;
	for (size_t slot = start; slot < end; slot++) {
		double number = value_reading(plot_sample(plot, slot - unused, series));
		if (number < low || number > high) {
			rising = number > high;
		}
		low = fmin(low, number);
		high = fmax(high, number);
	}
	return rising ? (struct group){low, high} : (struct group){high, low};
}

/* Ends a run of samples that began at `start`. A lone one becomes a level line. */
static void end_run(const struct plot *plot, struct path *path, double start, bool closed) {
	struct point end = path->current;
	bool lone = end.x == start;
	if (lone) {
		double reach = plot->slots > 1 ? plot->card->font_size / 8 : plot->rect.w;
		start = fmax(start - reach, plot->rect.x);
		end.x = fmin(end.x + reach, plot->rect.x + plot->rect.w);
		path_line_to(path, (struct point){start, end.y});
		path_line_to(path, end);
	}
	if (closed) {
		path_line_to(path, (struct point){end.x, plot_y(plot, 0)});
		path_line_to(path, (struct point){start, plot_y(plot, 0)});
		if (lone) {
			path_line_to(path, (struct point){start, end.y});
		}
		path_close(path);
	}
}

/* The series' line, or when `closed`, the area between it and zero. */
static void trace(const struct plot *plot, struct path *path, size_t series, bool closed) {
	size_t count = count_groups(plot, fmax(1, plot->card->font_size / 10));
	double start = NAN;
	path_reset(path);
	for (size_t i = 0; i <= count; i++) {
		struct group group =
			i < count ? read_group(plot, series, i, count) : (struct group){NAN, NAN};
		if (isnan(group.first)) {
			if (!isnan(start)) {
				end_run(plot, path, start, closed);
			}
			start = NAN;
			continue;
		}
		double x = plot->rect.x + plot->rect.w * (count > 1 ? (double)i / (double)(count - 1) : 1);
		struct point at = {x, plot_y(plot, group.first)};
		if (isnan(start)) {
			path_move_to(path, at);
			start = x;
		} else {
			path_line_to(path, at);
		}
		if (group.second != group.first) {
			path_line_to(path, (struct point){x, plot_y(plot, group.second)});
		}
	}
}

/* The series' colour, fading toward zero from either side. */
static void draw_area(const struct plot *plot, struct path *path, size_t series) {
	struct pen pen = card_pen(plot->card, plot_paint(plot, series));
	struct rect rect = plot->rect;
	uint32_t color = pen.paint.color;
	double zero = (plot_y(plot, 0) - rect.y) / rect.h;
	const struct gradient_stop stops[] = {
		{0, color}, {zero, theme_mix(color, color & 0xffffff, 0.95)}, {1, color}};
	if (pen.paint.type == PAINT_SOLID) {
		pen.paint = (struct paint){PAINT_LINEAR, .gradient = {.from = {rect.x, rect.y},
		                                                      .to = {rect.x, rect.y + rect.h},
		                                                      .stop_count = zero < 1 ? 3 : 2,
		                                                      .stops = stops}};
	}
	pen.opacity *= plot->series_count > 2 ? 0.15 : 0.36;
	trace(plot, path, series, true);
	drawing_add_fill(plot->card->context->drawing, &pen, path, FILL_NONZERO);
}

static void draw_line(const struct plot *plot, struct path *path, size_t series) {
	struct pen pen = card_pen(plot->card, plot_paint(plot, series));
	double dashes[2];
	struct stroke stroke = plot_stroke(plot, series, dashes);
	/* Among crowded samples, round corners and dashes cost much and show nothing. */
	if (plot->slots > MAX_GROUPS / 2) {
		stroke = (struct stroke){stroke.thickness, CAP_BUTT, JOIN_BEVEL};
	}
	if ((double)plot->slots * stroke.thickness > plot->rect.w) {
		stroke.thickness = fmax(1, 0.7 * stroke.thickness);
	}
	trace(plot, path, series, false);
	drawing_add_stroke(plot->card->context->drawing, &pen, path, &stroke);
}

/* Bars stand on whole pixels. Each one of a lone series takes the colour of its own severity. */
static void draw_bars(const struct plot *plot, size_t series) {
	double side_by_side = (double)plot->series_count;
	size_t count = count_groups(plot, fmax(2, plot->card->font_size / 5) * side_by_side);
	double pitch = plot->rect.w / (double)count, zero = round(plot_y(plot, 0));
	double gap = fmax(1, round(0.22 * pitch)), width = (pitch - gap) / side_by_side;
	struct card card = *plot->card;
	struct plot own = *plot;
	own.card = &card;
	for (size_t i = 0; i < count; i++) {
		struct group group = read_group(plot, series, i, count);
		double number = fabs(group.first) > fabs(group.second) ? group.first : group.second;
		if (isnan(number)) {
			continue;
		}
		double left = plot->rect.x + (double)i * pitch + gap / 2 + (double)series * width;
		double y = round(plot_y(plot, number)), height = fmax(fabs(y - zero), 1);
		struct rect bar = {floor(left), y > zero ? zero : zero - height,
		                   fmax(floor(left + width) - floor(left), 1), height};
		card.severity = card.context->stale ? SEVERITY_OK : format_severity(&plot->format, number);
		if (card.colors.mono && series % 2 && fmin(bar.w, bar.h) > 2) {
			card_outline(&card, bar, 0, card.colors.text);
		} else {
			card_fill(&card, bar, floor(fmin(width / 5, card.radius / 3)),
			          plot_paint(&own, series));
		}
	}
}

void plot_draw(const struct plot *plot) {
	struct path path;
	path_init(&path, plot->card->context->resources->budget);
	bool areas = plot->style == CHART_AREA && !plot->card->colors.mono;
	for (size_t series = 0; areas && series < plot->series_count; series++) {
		draw_area(plot, &path, series);
	}
	for (size_t series = plot->series_count; series-- > 0;) {
		if (plot->style == CHART_BARS) {
			draw_bars(plot, series);
		} else {
			draw_line(plot, &path, series);
		}
	}
	path_finish(&path);
}
