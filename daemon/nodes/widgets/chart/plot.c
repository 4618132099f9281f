#include "nodes/widgets/chart/plot.h"

#include "base/budget.h"

/* However wide the plot is, crowded samples are drawn in no more columns than this. */
#define MAX_COLUMNS 1000
/* Many series share this many, so that their drawing stays small, but each has the fewest. */
#define ALL_COLUMNS 30000
#define FEWEST_COLUMNS 150

static void widen(struct axis_request *request, const struct plot_series *series, double number) {
	double drawn = series->mirrored ? -number : number;
	request->low = fmin(request->low, drawn);
	request->high = fmax(request->high, drawn);
	request->least_positive = fmin(request->least_positive, drawn > 0 ? drawn : NAN);
	request->has_negatives |= number < 0;
}

/* A log scale needs the least value above zero, and a stack its edges, so those are walked. */
static void widen_by_levels(struct plot *plot, const struct plot_series *series) {
	const struct window *window = &plot->views.window;
	struct axis_request *request = &plot->scales[series->side].request;
	struct layer layer;
	struct level level;
	layer_init(&layer, series->stack == STACK_NONE ? NULL : &plot->stacks[series->stack],
	           &series->walk);
	while (layer_next(&layer, &level)) {
		const struct span *own = &level.own;
		double until = own->time + fmax(own->seconds, series->walk.holds ? own->weight : 0);
		if (until >= window->start && own->time <= fmax(window->end, window->present)) {
			widen(request, series, level.low);
			widen(request, series, level.edge);
			widen(request, series, level.high);
		}
	}
}

static bool build_stack(struct plot *plot, int number, struct budget *budget) {
	struct walk walks[LIMIT_SERIES];
	size_t count = 0;
	for (size_t i = 0; i < plot->views.count; i++) {
		if (plot->series[i].stack == number) {
			walks[count++] = plot->series[i].walk;
		}
	}
	return count == 0 ||
	       stack_init(&plot->stacks[number], budget, walks, count, number & STACK_IN_PERCENT);
}

static void add_to_scale(struct plot *plot, const struct plot_series *series) {
	struct plot_scale *scale = &plot->scales[series->side];
	struct axis_request *request = &scale->request;
	if (!scale->first) {
		scale->first = series;
		scale->format = series->view->format;
		*request = (struct axis_request){&scale->format, NAN, NAN, .least_positive = NAN};
		request->is_log = part_get(&series->view->part, F_CHART_SCALE)->keyword == SCALE_LOG;
	}
	scale->has_stack |= series->stack != STACK_NONE;
	scale->in_percent |= series->stack != STACK_NONE && series->stack & STACK_IN_PERCENT;
	request->from_zero |= series->style == CHART_BARS || series->stack != STACK_NONE;
	request->has_mirror |= series->mirrored;
	if (series->stack != STACK_NONE || request->is_log) {
		widen_by_levels(plot, series);
	} else {
		widen(request, series, series->total.low);
		widen(request, series, series->total.high);
	}
}

/* The chart's own `min` and `max` are for its left scale, if it has two. */
static void choose_ends(struct plot *plot, struct plot_scale *scale) {
	struct format *format = &scale->format;
	struct axis_request *request = &scale->request;
	struct part own = scale->first->view->part;
	own.base = NULL;
	if (scale->first->side == SIDE_RIGHT && plot->scales[SIDE_LEFT].first) {
		format->min = part_find(&own, F_MIN) ? format->min : NAN;
		format->max = part_find(&own, F_MAX) ? format->max : NAN;
	}
	if (scale->in_percent) {
		format_init_part(format, &(struct part){0}, format->locale, format->now);
		*format = notation_format(&NOTATION_PERCENT, format);
		format->min = request->low < 0 ? -100 : 0;
		format->max = request->high > 0 || request->low >= 0 ? 100 : 0;
	} else if (request->has_mirror && !(format->min < 0)) {
		format->min = format->max > 0 ? -format->max : NAN;
	}
}

static void series_init(struct plot *plot, size_t index) {
	struct series_view *view = &plot->views.items[index];
	struct plot_series *series = &plot->series[index];
	*series = (struct plot_series){
		.view = view,
		.walk = series_view_walk(&plot->views, view),
		.style = part_get(&view->part, F_STYLE)->keyword,
		.side = part_get(&view->part, F_SERIES_AXIS)->keyword,
		.stack = settings_stack(&view->part),
		.mirrored = part_get(&view->part, F_MIRROR)->boolean,
	};
	series->total = walk_total(series->walk);
	view->size = series->total.weight > 0 ? fabs(series->total.mean) * series->total.weight : 0;
}

bool plot_init(struct plot *plot, struct draw_context *context) {
	struct budget *budget = context->resources->budget;
	*plot = (struct plot){.traces = {budget}};
	if (!series_views_init(&plot->views, context) ||
	    !(plot->series = budget_calloc(budget, plot->views.count + 1, sizeof *plot->series))) {
		return false;
	}
	plot->named_count = plot->views.count;
	for (size_t i = 0; i < plot->views.count; i++) {
		series_init(plot, i);
	}
	for (int stack = 0; stack < STACK_COUNT; stack++) {
		if (!build_stack(plot, stack, budget)) {
			return false;
		}
	}
	for (size_t i = 0; i < plot->views.count; i++) {
		add_to_scale(plot, &plot->series[i]);
	}
	for (enum side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
		if (plot->scales[side].first) {
			choose_ends(plot, &plot->scales[side]);
		}
	}
	return true;
}

void plot_finish(struct plot *plot, struct draw_context *context) {
	for (int stack = 0; stack < STACK_COUNT; stack++) {
		stack_finish(&plot->stacks[stack]);
	}
	traces_finish(&plot->traces);
	budget_free(plot->series);
	series_views_finish(&plot->views, context);
}

bool plot_has_values(const struct plot *plot) {
	for (size_t i = 0; i < plot->views.count; i++) {
		if (plot->series[i].total.weight > 0) {
			return true;
		}
	}
	return false;
}

/* The bars of one sample stand side by side, but for those of a stack, and those mirrored. */
static void choose_lanes(struct plot *plot) {
	size_t counts[2] = {0}, stack_lanes[STACK_COUNT] = {0};
	for (size_t i = 0; i < plot->views.count; i++) {
		struct plot_series *series = &plot->series[i];
		size_t own = 0, *lane = series->stack == STACK_NONE ? &own : &stack_lanes[series->stack];
		if (series->style == CHART_BARS) {
			*lane = *lane ? *lane : ++counts[series->mirrored];
			series->lane = *lane - 1;
		}
	}
	plot->lane_count = MAX(counts[0], counts[1]);
}

/* The layers of a stack have one pitch, so that their columns agree. */
static double find_pitch(const struct plot *plot, const struct plot_series *series) {
	double pitch = INFINITY;
	for (size_t i = 0; series->stack != STACK_NONE && i < plot->views.count; i++) {
		const struct plot_series *other = &plot->series[i];
		pitch =
			other->stack == series->stack && other->pitch > 0 ? fmin(pitch, other->pitch) : pitch;
	}
	return isinf(pitch) ? series->pitch : pitch;
}

double plot_pitch(const struct plot *plot, const struct plot_series *series) {
	double pitch = series->trace.column_width > 0 ? series->trace.column_width
	                                              : find_pitch(plot, series) / plot->time.pixel;
	return pitch > 0 ? pitch : plot->card->font_size;
}

/* 0 if each sample has room of its own. */
static double column_width(const struct plot *plot, const struct plot_series *series) {
	double font_size = plot->card->font_size;
	double least = series->style == CHART_BARS ? fmax(2, font_size / 5) * (double)plot->lane_count
	               : series->style == CHART_POINTS ? fmax(2, font_size / 6)
	                                               : fmax(1, font_size / 14);
	size_t shared = ALL_COLUMNS / plot->views.count;
	bool is_prominent =
		series->view->is_named && series->stack == STACK_NONE && plot->named_count <= SERIES_COLORS;
	least = fmax(least, plot->rect.w / (is_prominent ? MAX_COLUMNS
	                                                 : CLAMP(shared, FEWEST_COLUMNS, MAX_COLUMNS)));
	bool stacked = series->stack != STACK_NONE;
	size_t count = stacked ? plot->stacks[series->stack].count : walk_count(&series->walk);
	bool has_summaries = series->walk.summary < series->walk.summary_end;
	for (size_t i = 0; stacked && i < plot->views.count; i++) {
		has_summaries |= plot->series[i].walk.summary < plot->series[i].walk.summary_end;
	}
	double pitch = find_pitch(plot, series) / plot->time.pixel;
	bool is_crowded = (count > 1 && pitch < least) || (double)count * least > plot->rect.w;
	return is_crowded || has_summaries ? least : 0;
}

bool plot_trace(struct plot *plot) {
	double margin = 0;
	for (size_t i = 0; i < plot->views.count; i++) {
		struct plot_series *series = &plot->series[i];
		series->pitch = walk_pitch(&series->walk);
		margin = fmax(margin, series->style == CHART_BARS ? series->pitch / 2 : 0);
	}
	time_axis_init(&plot->time, plot->card, &plot->views.window, plot->rect, margin);
	choose_lanes(plot);
	for (int stack = 0; stack < STACK_COUNT; stack++) {
		stack_rewind(&plot->stacks[stack]);
	}
	for (size_t i = 0; i < plot->views.count; i++) {
		struct plot_series *series = &plot->series[i];
		struct trace_request request = {&plot->time, column_width(plot, series),
		                                .joined = series->style != CHART_BARS &&
		                                          series->style != CHART_POINTS};
		struct layer layer;
		layer_init(&layer, series->stack == STACK_NONE ? NULL : &plot->stacks[series->stack],
		           &series->walk);
		series->trace = traces_add(&plot->traces, &layer, &request);
	}
	return !plot->traces.failed;
}

double plot_scale_y(const struct plot *plot, enum side side, double number) {
	return plot->rect.y + plot->rect.h * (1 - axis_share(&plot->scales[side].axis, number));
}

struct paint plot_paint(const struct plot *plot, const struct plot_series *series) {
	const struct card *card = plot->card;
	const struct series_view *view = series->view;
	uint32_t color = series_view_color(view, card);
	if (!view->is_named && !series_view_own_color(view)) {
		return paint_solid(
			card_tint(card, theme_mix(card->colors.muted, card->colors.tile | 0xff000000, 0.4)));
	}
	/* Where colours tell series apart, severity shows in the legend alone. */
	return plot->views.count == 1 ? card_value_paint(card, color)
	       : view->index == 0 && !part_find(&view->part, F_SERIES_COLOR)
	           ? card_own_paint(card, color)
	           : paint_solid(color);
}

/* Without greys, a line is faint by being dotted. */
void plot_draw_rule(const struct plot *plot, double y, uint32_t color, bool dashed) {
	const struct card *card = plot->card;
	double thickness = fmax(1, floor(card->font_size / 20));
	y = round(y - thickness / 2) + thickness / 2;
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
