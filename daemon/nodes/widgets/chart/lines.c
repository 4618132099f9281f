#include "nodes/widgets/chart/lines.h"

#define AREA_OPACITY 0.32
/* Areas that lie one over another share this much. */
#define SHARED_OPACITY 0.64
#define RANGE_OPACITY 0.14

static double line_thickness(const struct plot *plot, const struct plot_series *series) {
	const struct card *card = plot->card;
	if (!series->view->is_named) {
		return fmax(1, floor(card->font_size / 20));
	}
	return card->colors.mono ? fmax(1, floor(card->font_size / 8))
	                         : fmax(1.3, card->font_size / (series->stack == STACK_NONE ? 9 : 10));
}

static const struct value *find_dash(const struct plot_series *series) {
	const struct value *dash = part_find(&series->view->part, F_LINE_DASH);
	return dash && (dash->kind != VALUE_BOOLEAN || dash->boolean) ? dash : NULL;
}

/* A dash is at least a pixel long, and the series of a mono screen differ by theirs. */
struct stroke lines_stroke(const struct plot *plot, const struct plot_series *series,
                           double dashes[LINES_MAX_DASHES]) {
	const struct value *dash = find_dash(series);
	double thickness = line_thickness(plot, series);
	int color = series->view->is_named ? series->view->color : 0;
	struct stroke stroke = {thickness, CAP_BUTT, JOIN_BEVEL, dashes, 2};
	dashes[0] = thickness * (dash                      ? 3
	                         : !series->view->is_named ? 1
	                         : color % 2               ? color + 1
	                                                   : 3 * color);
	dashes[1] = thickness * (dash ? 2.5 : 2);
	if (dash && dash->kind == VALUE_LIST) {
		for (stroke.dash_count = 0; stroke.dash_count < dash->count; stroke.dash_count++) {
			dashes[stroke.dash_count] = fmax(value_first(dash)[stroke.dash_count].number, 1);
		}
	}
	if (dash || (plot->card->colors.mono && dashes[0] > 0)) {
		return stroke;
	}
	return (struct stroke){thickness, CAP_ROUND, series->view->is_named ? JOIN_ROUND : JOIN_BEVEL};
}

/* The points of a trace that are joined. */
struct run {
	const struct plot *plot;
	const struct plot_series *series;
	const struct trace_point *points;
	size_t count;
	double reach; /* How far its line goes past its ends, so that a lone sample shows. */
	bool is_calm; /* Of its columns' extremes, only those that stand out count. */
};

/* The height of one side of a run at one of its points. */
typedef double run_side(const struct run *run, size_t index);

static double mean_side(const struct run *run, size_t index) {
	return plot_y(run->plot, run->series, run->points[index].edge);
}

static double base_side(const struct run *run, size_t index) {
	return plot_y(run->plot, run->series, run->points[index].base);
}

static double extreme_y(const struct run *run, size_t index, bool top) {
	const struct trace_point *point = &run->points[index];
	bool high = top != run->series->mirrored;
	if (run->is_calm && !trace_stands_out(run->points, run->count, index, high)) {
		return mean_side(run, index);
	}
	return plot_y(run->plot, run->series, high ? point->high : point->low);
}

/* These two take in the next column too, which keeps a steep band as thick as a level one. */
static double top_side(const struct run *run, size_t index) {
	return fmin(extreme_y(run, index, true), extreme_y(run, MIN(index + 1, run->count - 1), true)) -
	       run->reach;
}

static double bottom_side(const struct run *run, size_t index) {
	return fmax(extreme_y(run, index, false), extreme_y(run, MAX(index, 1) - 1, false)) +
	       run->reach;
}

/* For a dashed line, which cannot be a band. */
static double farther_side(const struct run *run, size_t index) {
	double mean = mean_side(run, index);
	double top = extreme_y(run, index, true), bottom = extreme_y(run, index, false);
	return mean - top > bottom - mean ? top : bottom;
}

static void add_side(struct path *path, const struct run *run, run_side *side, bool backward) {
	struct rect rect = run->plot->rect;
	double reach = run->count > 1 ? 0 : backward ? -run->reach : run->reach;
	for (size_t step = 0; step < run->count; step++) {
		size_t i = backward ? run->count - 1 - step : step;
		double x = run->points[i].x, y = side(run, i);
		struct point at = {CLAMP(x - reach, rect.x, rect.x + rect.w), y};
		(step == 0 && !backward ? path_move_to : path_line_to)(path, at);
		if (run->count == 1) {
			path_line_to(path, (struct point){CLAMP(x + reach, rect.x, rect.x + rect.w), y});
		}
	}
}

/* Where a series has no value, its area is only needed next to one. */
static bool is_in_area(const struct trace_point *points, size_t count, size_t index) {
	return points[index].has_value || (points[index].area_joins && points[index - 1].has_value) ||
	       (index + 1 < count && points[index + 1].area_joins && points[index + 1].has_value);
}

/* A line along `upper` for each run; or with `lower`, the area between the two. */
static struct path *outline(struct run run, run_side *upper, run_side *lower) {
	const struct trace_point *points = plot_points(run.plot, run.series);
	size_t count = run.series->trace.count;
	bool is_area = lower == base_side;
	struct path *path = draw_path(run.plot->card->context);
	for (size_t first = 0, end = 1; first < count; first = end++) {
		if (!(is_area ? is_in_area(points, count, first) : points[first].has_value)) {
			continue;
		}
		while (end < count && (is_area ? points[end].area_joins && is_in_area(points, count, end)
		                               : points[end].line_joins)) {
			end++;
		}
		run.points = &points[first];
		run.count = end - first;
		add_side(path, &run, upper, false);
		if (lower) {
			add_side(path, &run, lower, true);
			path_close(path);
		}
	}
	return path;
}

/* The only sample of a chart with no time in it is a level line across the whole width. */
static struct run whole_run(const struct plot *plot, const struct plot_series *series) {
	const struct window *window = &plot->views.window;
	bool is_only = !window->timed && window->start == window->end;
	return (struct run){plot, series, .reach = is_only ? plot->rect.w : plot->card->font_size / 8};
}

static double area_opacity(const struct plot *plot, const struct plot_series *series) {
	const struct value *fill = part_find(&series->view->part, F_AREA_FILL);
	bool stacked = series->stack != STACK_NONE;
	bool usually = series->style == CHART_AREA || (series->style == CHART_STEPS && stacked);
	if (plot->card->colors.mono || series->style == CHART_POINTS ||
	    (!stacked && !series->view->is_named)) {
		return 0;
	}
	if (fill && fill->kind == VALUE_NUMBER) {
		return fill->number;
	}
	/* A line beside a stack is its total or its limit, and an area there would tint all the layers.
	 */
	usually &= stacked || !plot->scales[series->side].has_stack;
	double shared = fmin(SHARED_OPACITY / (double)plot->named_count, AREA_OPACITY);
	return !(fill ? fill->boolean : usually) ? 0 : stacked ? AREA_OPACITY : fmax(shared, 0.07);
}

/* An area that stands on zero fades toward it, unless it is one of two that face each other. */
void lines_draw_area(const struct plot *plot, const struct plot_series *series) {
	struct pen pen = card_pen(plot->card, plot_paint(plot, series));
	struct rect rect = plot->rect;
	uint32_t color = pen.paint.color;
	double zero = (plot_y(plot, series, 0) - rect.y) / rect.h, opacity = area_opacity(plot, series);
	const struct gradient_stop stops[] = {
		{0, color}, {zero, theme_mix(color, color & 0xffffff, 0.95)}, {1, color}};
	const struct value *fill = part_find(&series->view->part, F_AREA_FILL);
	bool is_even = series->stack != STACK_NONE || plot->scales[series->side].request.has_mirror ||
	               (fill && fill->kind == VALUE_NUMBER) || plot->named_count > 4;
	if (pen.paint.type == PAINT_SOLID && !is_even) {
		pen.paint = (struct paint){PAINT_LINEAR, .gradient = {.from = {rect.x, rect.y},
		                                                      .to = {rect.x, rect.y + rect.h},
		                                                      .stop_count = zero < 1 ? 3 : 2,
		                                                      .stops = stops}};
	}
	if (opacity > 0) {
		pen.opacity *= opacity;
		drawing_add_fill(plot->card->context->drawing, &pen,
		                 outline(whole_run(plot, series), mean_side, base_side), FILL_NONZERO);
	}
}

static void draw_points(const struct plot *plot, const struct plot_series *series) {
	const struct trace_point *points = plot_points(plot, series);
	struct pen pen = card_pen(plot->card, plot_paint(plot, series));
	double radius = fmax(1, 1.25 * line_thickness(plot, series));
	for (size_t i = 0; i < series->trace.count; i++) {
		const double numbers[] = {points[i].low, points[i].edge, points[i].high};
		double before = INFINITY;
		for (size_t j = 0; points[i].has_value && j < ARRAY_LENGTH(numbers); j++) {
			struct point at = {points[i].x, plot_y(plot, series, numbers[j])};
			/* A mean is no sample, so it only shows where it stands for many. */
			if (fabs(at.y - before) >= 1 && (j != 1 || series->stack != STACK_NONE)) {
				drawing_add_circle(plot->card->context->drawing, &pen, at, radius, 0,
				                   FALLOFF_LINEAR);
				before = at.y;
			}
		}
	}
}

static bool is_inner_layer(const struct plot *plot, const struct plot_series *series) {
	const struct trace_point *points = plot_points(plot, series);
	size_t inner = 0, outer = 0;
	for (size_t i = 0; i < series->trace.count; i++) {
		inner += points[i].has_value && !points[i].is_outermost;
		outer += points[i].has_value && points[i].is_outermost;
	}
	return inner > outer;
}

static bool has_ranges(const struct plot *plot, const struct plot_series *series) {
	const struct trace_point *points = plot_points(plot, series);
	for (size_t i = 0; i < series->trace.count; i++) {
		if (points[i].low < points[i].high) {
			return true;
		}
	}
	return false;
}

/*
 * Crowded samples are a band between their extremes, which costs far less than a line through all.
 * Such a band would hide the higher layers of a stack, so there it is faint, and the line follows
 * the mean and the extremes that stand out.
 */
static void draw_crowded(const struct plot *plot, const struct plot_series *series,
                         const struct stroke *stroke) {
	struct drawing *drawing = plot->card->context->drawing;
	struct pen pen = card_pen(plot->card, plot_paint(plot, series)), faint = pen;
	struct run run = {plot, series, .reach = fmax(0.5, 0.4 * stroke->thickness)};
	bool is_calm = find_dash(series) || is_inner_layer(plot, series);
	if (is_calm && series->view->is_named && !plot->card->colors.mono && has_ranges(plot, series)) {
		faint.opacity *= RANGE_OPACITY;
		drawing_add_fill(drawing, &faint, outline(run, top_side, bottom_side), FILL_NONZERO);
	}
	run.is_calm = is_calm;
	if (find_dash(series)) {
		drawing_add_stroke(drawing, &pen, outline(run, farther_side, NULL), stroke);
	} else {
		drawing_add_fill(drawing, &pen, outline(run, top_side, bottom_side), FILL_NONZERO);
	}
}

void lines_draw(const struct plot *plot, const struct plot_series *series) {
	double dashes[LINES_MAX_DASHES];
	struct stroke stroke = lines_stroke(plot, series, dashes);
	if (series->style == CHART_POINTS) {
		draw_points(plot, series);
	} else if (series->trace.column_width > 0) {
		draw_crowded(plot, series, &stroke);
	} else {
		struct pen pen = card_pen(plot->card, plot_paint(plot, series));
		drawing_add_stroke(plot->card->context->drawing, &pen,
		                   outline(whole_run(plot, series), mean_side, NULL), &stroke);
	}
}

void lines_draw_dot(const struct plot *plot, const struct plot_series *series, double x) {
	const struct trace_point *points = plot_points(plot, series);
	size_t next = 1;
	while (next + 1 < series->trace.count && points[next].x <= x) {
		next++;
	}
	if (next < series->trace.count && points[next].line_joins && points[next - 1].x <= x &&
	    x <= points[next].x && points[next - 1].x < points[next].x) {
		double share = (x - points[next - 1].x) / (points[next].x - points[next - 1].x);
		double y = plot_y(plot, series, points[next - 1].edge) * (1 - share) +
		           plot_y(plot, series, points[next].edge) * share;
		struct pen pen = card_pen(plot->card, plot_paint(plot, series));
		drawing_add_circle(plot->card->context->drawing, &pen, (struct point){x, y},
		                   2.2 * line_thickness(plot, series), 0, FALLOFF_LINEAR);
	}
}
