#include "nodes/widgets/chart/plot.h"

#include "nodes/widgets/chart/trace.h"

/* However wide the plot is, crowded samples are drawn in no more columns than this. */
#define MAX_COLUMNS 1000
/* More areas than this, one over another, would only hide the lines. */
#define MAX_AREAS 4

double plot_y(const struct plot *plot, double number) {
	return plot->rect.y + plot->rect.h * (1 - format_share(number, plot->min, plot->max));
}

struct paint plot_paint(const struct plot *plot, size_t series) {
	const struct card *card = plot->card;
	const struct value *colors = record_find(card->record, F_SERIES_COLORS);
	const struct value *own =
		colors && series < colors->count ? &value_first(colors)[series] : NULL;
	uint32_t color = card_tint(card, own && own->kind == VALUE_COLOR
	                                     ? own->color
	                                     : theme_series_color(&card->colors, series));
	/* Where colours tell series apart, severity shows in the legend alone. */
	return plot->series_count == 1 ? card_value_paint(card, color)
	       : series == 0           ? card_own_paint(card, color)
	                               : paint_solid(color);
}

struct stroke plot_stroke(const struct plot *plot, size_t series, double dashes[2]) {
	const struct card *card = plot->card;
	double thickness = card->colors.mono ? fmax(1, floor(card->font_size / 8))
	                                     : fmax(1.3, card->font_size / (plot->stacked ? 11 : 9));
	if (!card->colors.mono || series == 0) {
		return (struct stroke){thickness, CAP_ROUND, JOIN_ROUND};
	}
	dashes[0] = thickness * (double)(series % 2 ? series + 1 : 3 * series);
	dashes[1] = thickness * 2;
	return (struct stroke){thickness, CAP_BUTT, JOIN_BEVEL, dashes, 2};
}

/* Without greys, a line is faint by being dotted. */
void plot_draw_rule(const struct plot *plot, double number, uint32_t color, bool dashed) {
	const struct card *card = plot->card;
	double thickness = fmax(1, floor(card->font_size / 20));
	double y = round(plot_y(plot, number) - thickness / 2) + thickness / 2;
	double dashes[] = {(dashed ? 6 : 1) * thickness,
	                   fmax(4 * thickness, floor(plot->rect.w / 1000))};
	struct pen pen = card_pen(card, paint_solid(color));
	struct path *path = draw_path(card->context);
	path_move_to(path, (struct point){plot->rect.x, y});
	path_line_to(path, (struct point){plot->rect.x + plot->rect.w, y});
	drawing_add_stroke(card->context->drawing, &pen, path,
	                   &(struct stroke){thickness, .dashes = dashes,
	                                    .dash_count = dashed || card->colors.mono ? 2 : 0});
}

static double clamp_x(const struct plot *plot, double x) {
	return CLAMP(x, plot->rect.x, plot->rect.x + plot->rect.w);
}

/* The points of a trace that are joined by a line. */
struct run {
	const struct plot *plot;
	const struct trace_point *points;
	size_t count;
	double reach; /* How far its line goes past its ends, so that a lone sample shows. */
};

/* The height of one edge of a run at one of its points. */
typedef double run_edge(const struct run *run, size_t index);

static double value_edge(const struct run *run, size_t index) {
	return plot_y(run->plot, trace_farther(run->points[index].low, run->points[index].high));
}

static double base_edge(const struct run *run, size_t index) {
	return plot_y(run->plot, run->points[index].base);
}

/* These two take in the next column too, which keeps a steep band as thick as a level one. */
static double top_edge(const struct run *run, size_t index) {
	const struct trace_point *next = &run->points[MIN(index + 1, run->count - 1)];
	return plot_y(run->plot, MAX(run->points[index].high, next->high)) - run->reach;
}

static double bottom_edge(const struct run *run, size_t index) {
	const struct trace_point *previous = &run->points[MAX(index, 1) - 1];
	return plot_y(run->plot, MIN(run->points[index].low, previous->low)) + run->reach;
}

static void add_edge(struct path *path, const struct run *run, run_edge *edge, bool backward) {
	double reach = backward ? -run->reach : run->reach;
	for (size_t step = 0; step < run->count; step++) {
		size_t i = backward ? run->count - 1 - step : step;
		double x = run->points[i].x, y = edge(run, i);
		struct point at = {clamp_x(run->plot, run->count == 1 ? x - reach : x), y};
		(step == 0 && !backward ? path_move_to : path_line_to)(path, at);
		if (run->count == 1) {
			path_line_to(path, (struct point){clamp_x(run->plot, x + reach), y});
		}
	}
}

/* A line along `upper` for each run; or with `lower`, the area between the two. */
static struct path *outline(const struct plot *plot, const struct trace *trace, double reach,
                            run_edge *upper, run_edge *lower) {
	struct path *path = draw_path(plot->card->context);
	for (size_t first = 0, end; first < trace->count; first = end) {
		end = trace_run_end(trace, first);
		struct run run = {plot, &trace->points[first], end - first, reach};
		add_edge(path, &run, upper, false);
		if (lower) {
			add_edge(path, &run, lower, true);
			path_close(path);
		}
	}
	return path;
}

/* The only sample of a chart with no time in it is a level line across the whole width. */
static double lone_reach(const struct plot *plot) {
	return plot->timeline.slots == 1 ? plot->rect.w : plot->card->font_size / 8;
}

/* A layer of a stack has one tint. Any other area fades toward zero from either side. */
static void draw_area(const struct plot *plot, const struct trace *trace, size_t series) {
	struct pen pen = card_pen(plot->card, plot_paint(plot, series));
	struct rect rect = plot->rect;
	uint32_t color = pen.paint.color;
	double zero = (plot_y(plot, 0) - rect.y) / rect.h;
	const struct gradient_stop stops[] = {
		{0, color}, {zero, theme_mix(color, color & 0xffffff, 0.95)}, {1, color}};
	if (pen.paint.type == PAINT_SOLID && !plot->stacked) {
		pen.paint = (struct paint){PAINT_LINEAR, .gradient = {.from = {rect.x, rect.y},
		                                                      .to = {rect.x, rect.y + rect.h},
		                                                      .stop_count = zero < 1 ? 3 : 2,
		                                                      .stops = stops}};
	}
	pen.opacity *= plot->series_count > 2 && !plot->stacked ? 0.15 : 0.36;
	drawing_add_fill(plot->card->context->drawing, &pen,
	                 outline(plot, trace, lone_reach(plot), value_edge, base_edge), FILL_NONZERO);
}

/* Crowded samples are a band between their extremes, which costs far less than a line through all.
 */
static void draw_line(const struct plot *plot, const struct trace *trace, size_t series,
                      bool crowded) {
	struct drawing *drawing = plot->card->context->drawing;
	struct pen pen = card_pen(plot->card, plot_paint(plot, series));
	double dashes[2];
	struct stroke stroke = plot_stroke(plot, series, dashes);
	if (crowded) {
		double reach = fmax(0.5, 0.4 * stroke.thickness);
		drawing_add_fill(drawing, &pen, outline(plot, trace, reach, top_edge, bottom_edge),
		                 FILL_NONZERO);
	} else {
		drawing_add_stroke(drawing, &pen, outline(plot, trace, lone_reach(plot), value_edge, NULL),
		                   &stroke);
	}
}

/* Bars stand on whole pixels. Each one of a lone series takes the colour of its own severity. */
static void draw_bars(const struct plot *plot, const struct trace *trace, size_t series,
                      double pitch) {
	double gap = fmax(1, round(0.22 * pitch));
	double width = (pitch - gap) / (plot->stacked ? 1 : (double)plot->series_count);
	double offset = (gap - pitch) / 2 + (plot->stacked ? 0 : (double)series * width);
	struct card card = *plot->card;
	struct plot own = *plot;
	own.card = &card;
	for (size_t i = 0; i < trace->count; i++) {
		const struct trace_point *at = &trace->points[i];
		double number = trace_farther(at->low, at->high);
		double left = floor(clamp_x(plot, at->x + offset));
		double right = floor(clamp_x(plot, at->x + offset + width));
		double y = round(plot_y(plot, number)), foot = round(plot_y(plot, at->base));
		double height = fmax(fabs(y - foot), at->base == 0);
		struct rect bar = {left, y > foot ? foot : foot - height, fmax(right - left, 1), height};
		card.severity = card.context->stale ? SEVERITY_OK : format_severity(&plot->format, number);
		if (card.colors.mono && series % 2 && fmin(bar.w, bar.h) > 2) {
			card_outline(&card, bar, 0, card.colors.text);
		} else {
			card_fill(&card, bar, plot->stacked ? 0 : floor(fmin(width / 5, card.radius / 3)),
			          plot_paint(&own, series));
		}
	}
}

/* 0 if each sample has room of its own. */
static double column_width(const struct plot *plot) {
	const struct timeline *timeline = &plot->timeline;
	double font_size = plot->card->font_size;
	double least = plot->style != CHART_BARS ? fmax(1, font_size / 14)
	               : plot->stacked           ? fmax(2, font_size / 5)
	                                         : fmax(2, font_size / 5) * (double)plot->series_count;
	least = fmax(least, plot->rect.w / MAX_COLUMNS);
	double count = (double)(timeline->end - timeline->first);
	return (count > 1 && timeline->pitch < least) || count * least > plot->rect.w ? least : 0;
}

static bool has_areas(const struct plot *plot) {
	return plot->style == CHART_AREA && !plot->card->colors.mono &&
	       (plot->stacked || plot->series_count <= MAX_AREAS);
}

void plot_draw(const struct plot *plot) {
	struct draw_context *context = plot->card->context;
	struct trace trace = {context->resources->budget};
	struct trace_request request = {&plot->timeline, .stacked = plot->stacked,
	                                .joined = plot->style != CHART_BARS, .left = plot->rect.x,
	                                .column_width = column_width(plot)};
	double pitch = request.column_width > 0 ? request.column_width : plot->timeline.pitch;
	for (size_t series = 0; has_areas(plot) && series < plot->series_count; series++) {
		request.series = series;
		trace_build(&trace, &request);
		draw_area(plot, &trace, series);
	}
	/* The first series is drawn last, so that it is on top. */
	for (size_t series = plot->series_count; series-- > 0;) {
		request.series = series;

		trace_build(&trace, &request);
		if (plot->style == CHART_BARS) {
			draw_bars(plot, &trace, series, pitch > 0 ? pitch : plot->card->font_size);
		} else {
			draw_line(plot, &trace, series, request.column_width > 0);
		}
	}
	if (trace.failed) {
		context->drawing->fault = DRAWING_NO_MEMORY;
	}
	trace_finish(&trace);
}
