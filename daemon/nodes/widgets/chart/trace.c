#include "nodes/widgets/chart/trace.h"

#include "base/budget.h"

#define NEIGHBOURS 4
#define STANDS_OUT_RATIO 2

struct tracer {
	struct traces *traces;
	struct trace_request request;
	size_t first;
	double left, right;
	struct trace_point before; /* The last that was offered, which may be outside the plot. */
};

void traces_finish(struct traces *traces) {
	budget_free(traces->points);
}

static struct trace_point *last_point(const struct tracer *tracer) {
	const struct traces *traces = tracer->traces;
	return traces->count > tracer->first ? &traces->points[traces->count - 1] : NULL;
}

static void push(struct tracer *tracer, struct trace_point point) {
	struct traces *traces = tracer->traces;
	if (!last_point(tracer)) {
		point.line_joins = point.area_joins = false;
	}
	traces->failed =
		traces->failed || !budget_reserve(traces->budget, &traces->points, &traces->capacity,
	                                      traces->count + 1, sizeof point);
	if (!traces->failed) {
		traces->points[traces->count++] = point;
	}
}

static double mix(double from, double to, double share) {
	return from == to ? from : from * (1 - share) + to * share;
}

/* The point at `x` on the line between two. */
static struct trace_point interpolate(struct trace_point from, struct trace_point to, double x) {
	double share = CLAMP((x - from.x) / (to.x - from.x), 0, 1);
	to.x = x;
	to.base = mix(from.base, to.base, share);
	to.low = to.high = to.edge = mix(from.edge, to.edge, share);
	to.has_value = to.line_joins;
	return to;
}

static void add_to_point(struct trace_point *column, const struct trace_point *point) {
	double share = 1.0 / ++column->count;
	column->base = mix(column->base, point->base, share);
	column->edge = mix(column->edge, point->edge, share);
	if (point->has_value) {
		column->low = column->has_value ? MIN(column->low, point->low) : point->low;
		column->high = column->has_value ? MAX(column->high, point->high) : point->high;
		column->is_outermost |= point->is_outermost;
		column->has_value = true;
	}
}

/* A gap that leaves no column empty is too narrow to show. */
static void add_to_column(struct tracer *tracer, struct trace_point point) {
	double width = tracer->request.column_width, origin = tracer->request.axis->origin;
	double x = fmin(point.x, tracer->right - 0.001);
	x = origin + (floor((x - origin) / width) + 0.5) * width;
	struct trace_point *last = last_point(tracer);
	if (last && x < last->x + width / 2) {
		add_to_point(last, &point);
		last->line_joins |= point.has_value && last > &tracer->traces->points[tracer->first] &&
		                    last[-1].has_value && last->x - last[-1].x < 1.5 * width;
		return;
	}
	long empty = last ? lround((x - last->x) / width) - 1 : 0;
	bool follows_value = last && last->has_value;
	for (; tracer->request.joined && point.area_joins && empty > 0; empty--) {
		push(tracer, interpolate(tracer->before, point, x - (double)empty * width));
		follows_value = point.line_joins;
	}
	point.x = x;
	point.area_joins = empty == 0;
	point.line_joins = empty == 0 && follows_value && point.has_value;
	push(tracer, point);
}

static void add_inside(struct tracer *tracer, struct trace_point point) {
	(tracer->request.column_width > 0 ? add_to_column : push)(tracer, point);
	tracer->before = point;
}

/* A line that comes from outside the plot, or leaves it, is cut at the edge. */
static void add_point(struct tracer *tracer, struct trace_point point) {
	bool has_line = tracer->request.joined && point.area_joins;
	if (has_line && tracer->before.x < tracer->left && point.x > tracer->left) {
		add_inside(tracer, interpolate(tracer->before, point, tracer->left));
	}
	if (has_line && tracer->before.x < tracer->right && point.x > tracer->right) {
		add_inside(tracer, interpolate(tracer->before, point, tracer->right));
	}
	if (point.x >= tracer->left && point.x <= tracer->right) {
		add_inside(tracer, point);
	}
	tracer->before = point;
}

/* Goes on level from the last point. */
static void hold_until(struct tracer *tracer, double x) {
	struct trace_point point = tracer->before;
	if (x > point.x) {
		point.x = x;
		point.low = point.high = point.edge;
		point.area_joins = true;
		point.line_joins = point.has_value;
		add_point(tracer, point);
	}
}

static double x_of(const struct tracer *tracer, double position) {
	const struct time_axis *axis = tracer->request.axis;
	double x = time_axis_x(axis, position);
	/* Rounding, or a sender's clock that is ahead, must not put a sample outside. */
	bool is_inside = position <= fmax(axis->window->end, axis->window->present);
	x = is_inside ? fmin(x, tracer->right) : x;
	return position >= axis->start ? fmax(x, tracer->left) : x;
}

static struct trace_point point_of(const struct tracer *tracer, const struct level *level) {
	bool has_value = !isnan(level->own.mean);
	double floor = level->bases[tracer->before.edge < 0];
	bool follows = !isnan(tracer->before.x);
	return (struct trace_point){
		.x = x_of(tracer, level->own.time),
		.base = has_value ? level->base : floor,
		.edge = has_value ? level->edge : floor,
		.low = has_value ? level->low : floor,
		.high = has_value ? level->high : floor,
		.count = 1,
		.has_value = has_value,
		.is_outermost = level->is_outermost,
		.line_joins = follows && has_value && !level->own.after_gap,
		.area_joins = follows && level->under_line,
	};
}

/* A bar stands in each column that its summary covers. */
static void repeat_until(struct tracer *tracer, struct trace_point point, double x) {
	double width = tracer->request.column_width;
	point.x = fmax(point.x, tracer->left - width);
	x = fmin(x, tracer->right);
	while (width > 0 && point.x < x) {
		point.x = fmin(point.x + width, x);
		add_point(tracer, point);
	}
}

struct trace traces_add(struct traces *traces, struct layer *layer,
                        const struct trace_request *request) {
	struct rect rect = request->axis->rect;
	struct tracer tracer = {traces, *request, traces->count, rect.x, rect.x + rect.w, {NAN}};
	bool holds = layer->walk.holds;
	double held_until = -INFINITY;
	const struct time_axis *axis = request->axis;
	layer->columns = (struct layer_columns){axis->start, axis->start + rect.w * axis->pixel,
	                                        axis->start + (axis->origin - rect.x) * axis->pixel,
	                                        request->column_width * axis->pixel};
	struct level level;
	while (layer_next(layer, &level)) {
		struct trace_point point = point_of(&tracer, &level);
		if (holds) {
			hold_until(&tracer, point.area_joins ? point.x : fmin(held_until, point.x));
		}
		add_point(&tracer, point);
		if (!request->joined && level.own.seconds > 0) {
			repeat_until(&tracer, point, x_of(&tracer, level.own.time + level.own.seconds));
		}
		held_until = x_of(&tracer, level.own.time + level.own.weight);
	}
	if (holds) {
		hold_until(&tracer, held_until);
	}
	return (struct trace){tracer.first, traces->count - tracer.first, request->column_width};
}

static double reach_of(const struct trace_point *point, bool high) {
	return high ? point->high - point->edge : point->edge - point->low;
}

bool trace_stands_out(const struct trace_point *points, size_t count, size_t index, bool high) {
	double total = 0;
	size_t from = MAX(index, NEIGHBOURS) - NEIGHBOURS, to = MIN(index + NEIGHBOURS + 1, count);
	for (size_t i = from; i < to; i++) {
		total += i == index ? 0 : reach_of(&points[i], high);
	}
	return reach_of(&points[index], high) * (double)(to - from) > STANDS_OUT_RATIO * total;
}
