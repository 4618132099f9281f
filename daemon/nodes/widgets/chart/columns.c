#include "nodes/widgets/chart/columns.h"

#include "nodes/widgets/chart/hatch.h"

#define RANGE_OPACITY 0.3

/* One bar, which stands on whole pixels. */
struct bar {
	const struct plot *plot;
	const struct plot_series *series;
	double left, width;
	struct paint paint;
};

/* Each bar of a lone series takes the colour of its own severity. */
static struct paint bar_paint(const struct plot *plot, const struct plot_series *series,
                              const struct trace_point *point) {
	const struct format *format = &series->view->format;
	struct card card = *plot->card;
	card.severity = MAX(format_severity(format, point->low), format_severity(format, point->high));
	if (plot->views.count > 1 || card.context->stale || plot->scales[series->side].in_percent) {
		return plot_paint(plot, series);
	}
	return card_value_paint(&card, series_view_color(series->view, &card));
}

static struct bar place_bar(const struct plot *plot, const struct plot_series *series,
                            const struct trace_point *point, double pitch) {
	struct rect rect = plot->rect;
	double gap = fmax(1, round(0.22 * pitch)), width = (pitch - gap) / (double)plot->lane_count;
	double x = point->x + (gap - pitch) / 2 + (double)series->lane * width;
	double left = floor(CLAMP(x, rect.x, rect.x + rect.w - 1));
	double right = floor(CLAMP(x + width, rect.x, rect.x + rect.w));
	return (struct bar){plot, series, left, fmax(right - left, 1), bar_paint(plot, series, point)};
}

static struct rect part_between(const struct bar *bar, double from, double to) {
	double foot = round(plot_y(bar->plot, bar->series, from));
	double y = round(plot_y(bar->plot, bar->series, to));
	return (struct rect){bar->left, fmin(y, foot), bar->width, fabs(y - foot)};
}

static void draw_solid(const struct bar *bar, struct rect rect, double radius) {
	const struct card *card = bar->plot->card;
	if (card->colors.mono) {
		hatch_fill(card, rect, radius,
		           bar->series->view->is_named ? bar->series->view->color : HATCH_EMPTY);
	} else {
		card_fill(card, rect, radius, bar->paint);
	}
}

/* What only some of a column's samples reach. Without greys, it is a thin line. */
static void draw_range(const struct bar *bar, struct rect rect) {
	const struct card *card = bar->plot->card;
	struct pen pen = card_pen(card, bar->paint);
	pen.opacity *= card->colors.mono ? 1 : RANGE_OPACITY;
	rect.w = card->colors.mono ? 1 : rect.w;
	if (rect.h > 0) {
		drawing_add_rect(card->context->drawing, &pen, rect, 0, 0, FALLOFF_LINEAR);
	}
}

/* A spike is as strong as a bar, so that it is seen, and is narrower, so that a dip beside it is.
 */
static void draw_spike(const struct bar *bar, double from, double to, bool has_dip) {
	struct rect rect = part_between(bar, from, to);
	rect.w = has_dip ? ceil(rect.w / 2) : rect.w;
	card_fill(bar->plot->card, rect, 0, bar->paint);
}

/* Of several samples, the bar is solid as far as all reach, and faint as far as any does. */
static void draw_alone(const struct bar *bar, size_t index, double radius) {
	const struct trace_point *points = plot_points(bar->plot, bar->series), *point = &points[index];
	double nearest = CLAMP(0, point->low, point->high);
	struct rect solid = part_between(bar, 0, nearest);
	/* A bar of no height still shows that there was a sample. */
	if (solid.h == 0 && (nearest != 0 || bar->plot->views.count == 1)) {
		solid = (struct rect){solid.x, solid.y - 1, solid.w, 1};
	}
	draw_solid(bar, solid, point->low < point->high ? 0 : radius);
	for (int high = 0; high < 2 && point->low < point->high; high++) {
		double farthest = high ? point->high : point->low;
		bool is_rare = fabs(farthest - point->edge) > fabs(point->edge - nearest);
		if (is_rare && trace_stands_out(points, bar->series->trace.count, index, high)) {
			size_t count = bar->series->trace.count;
			const struct trace_point *other = &points[index ? index - 1 : MIN(1, count - 1)];
			draw_spike(bar, nearest, farthest,
			           fabs(nearest) < fabs(CLAMP(0, other->low, other->high)) / 2);
		} else if (is_rare || !bar->plot->card->colors.mono) {
			draw_range(bar, part_between(bar, nearest, farthest));
		}
	}
}

/* A layer is as thick as its mean, and is faint where it had a dip. */
static void draw_layer(const struct bar *bar, size_t index) {
	const struct trace_point *points = plot_points(bar->plot, bar->series), *point = &points[index];
	bool below = point->edge < 0;
	double solid = point->edge;
	if (trace_stands_out(points, bar->series->trace.count, index, below)) {
		solid = below ? fmin(point->high, point->base) : fmax(point->low, point->base);
	}
	draw_solid(bar, part_between(bar, point->base, solid), 0);
	if (!bar->plot->card->colors.mono) {
		draw_range(bar, part_between(bar, solid, point->edge));
	}
	if (point->is_outermost) {
		draw_range(bar, part_between(bar, point->edge, below ? point->low : point->high));
	}
}

void columns_draw(const struct plot *plot, const struct plot_series *series) {
	const struct trace_point *points = plot_points(plot, series);
	double pitch = plot_pitch(plot, series);
	for (size_t i = 0; i < series->trace.count; i++) {
		struct bar bar = place_bar(plot, series, &points[i], pitch);
		if (series->stack == STACK_NONE) {
			draw_alone(&bar, i, floor(fmin(bar.width / 5, plot->card->radius / 3)));
		} else if (points[i].has_value) {
			draw_layer(&bar, i);
		}
	}
}

void columns_draw_spikes(const struct plot *plot, const struct plot_series *series) {
	const struct trace_point *points = plot_points(plot, series);
	size_t count = series->stack == STACK_NONE ? 0 : series->trace.count;
	for (size_t i = 0; i < count; i++) {
		bool below = points[i].edge < 0;
		if (points[i].has_value && trace_stands_out(points, count, i, !below)) {
			struct bar bar = place_bar(plot, series, &points[i], series->trace.column_width);
			draw_spike(&bar, points[i].edge, below ? points[i].low : points[i].high, false);
		}
	}
}
