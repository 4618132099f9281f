#include "render/gradient.h"

#include <string.h>

#include "protocol/css_gradient.h"

void gradient_spread_stops(struct gradient_stop *stops, size_t count) {
	if (isnan(stops[0].offset)) {
		stops[0].offset = 0;
	}
	if (isnan(stops[count - 1].offset)) {
		stops[count - 1].offset = 1;
	}
	for (size_t last = 0, i = 1; i < count; i++) {
		if (isnan(stops[i].offset)) {
			continue;
		}
		stops[i].offset = fmax(stops[i].offset, stops[last].offset);
		double step = (stops[i].offset - stops[last].offset) / (double)(i - last);
		for (; last + 1 < i; last++) {
			stops[last + 1].offset = stops[last].offset + step;
		}
		last = i;
	}
}

/* These three work in a box with its corner at 0,0, and return the gradient's length. */

static double lay_linear(struct gradient *gradient, const struct css_gradient *css, double w,
                         double h) {
	double radians = fmod(css->degrees, 360) * M_PI / 180;
	struct point toward = {sin(radians), -cos(radians)};
	if (css->toward_x && css->toward_y) {
		/* The middle of the gradient passes through the other two corners. */
		double diagonal = fmax(hypot(w, h), 1e-9);
		toward = (struct point){css->toward_x * h / diagonal, css->toward_y * w / diagonal};
	} else if (css->toward_x || css->toward_y || fmod(css->degrees, 90) == 0) {
		bool named = css->toward_x || css->toward_y;
		toward = named ? (struct point){css->toward_x, css->toward_y}
		               : (struct point){round(toward.x), round(toward.y)};
	}
	double length = fabs(w * toward.x) + fabs(h * toward.y);
	gradient->from = (struct point){(w - toward.x * length) / 2, (h - toward.y * length) / 2};
	gradient->to = (struct point){w - gradient->from.x, h - gradient->from.y};
	return length;
}

static double lay_conic(struct gradient *gradient, const struct css_gradient *css, double w,
                        double h) {
	gradient->from = (struct point){css_length_resolve(css->center[0], w),
	                                css_length_resolve(css->center[1], h)};
	gradient->degrees = fmod(css->degrees, 360);
	return 1;
}

static double lay_radial(struct gradient *gradient, const struct css_gradient *css, double w,
                         double h) {
	lay_conic(gradient, css, w, h);
	struct point center = gradient->from;
	bool closest = css->extent == CSS_CLOSEST_SIDE || css->extent == CSS_CLOSEST_CORNER;
	bool corner = css->extent == CSS_CLOSEST_CORNER || css->extent == CSS_FARTHEST_CORNER;
	double (*pick)(double, double) = closest ? fmin : fmax;
	double x = pick(fabs(center.x), fabs(w - center.x)),
		   y = pick(fabs(center.y), fabs(h - center.y));
	if (css->extent == CSS_GIVEN_RADII) {
		x = fabs(css_length_resolve(css->radii[0], w));
		y = css->circle ? x : fabs(css_length_resolve(css->radii[1], h));
	} else if (css->circle) {
		x = y = corner ? hypot(x, y) : pick(x, y);
	} else if (corner) {
		x *= M_SQRT2;
		y *= M_SQRT2;
	}
	gradient->radii = (struct point){x, y};
	return x;
}

/* Makes the gradient run from the first stop to the last, wherever CSS put them. */
static void span_stops(struct gradient *gradient, struct gradient_stop *stops) {
	double first = stops[0].offset, last = stops[gradient->stop_count - 1].offset;
	if (last <= first) {
		return;
	}
	struct point from = gradient->from, along = {gradient->to.x - from.x, gradient->to.y - from.y};
	gradient->from = (struct point){from.x + along.x * first, from.y + along.y * first};
	gradient->to = (struct point){from.x + along.x * last, from.y + along.y * last};
	for (size_t i = 0; i < gradient->stop_count; i++) {
		stops[i].offset = (stops[i].offset - first) / (last - first);
	}
}

/*
 * A radial or conic gradient cannot move its start as a linear one can. So one period becomes its
 * whole length, and the stops that then lie past the end move round to the front.
 */
static void wrap_stops(struct gradient *gradient, struct gradient_stop *stops) {
	size_t count = gradient->stop_count, inside = 1;
	double period = stops[count - 1].offset - stops[0].offset;
	if (period <= 0) {
		return;
	}
	gradient->radii = (struct point){gradient->radii.x * period, gradient->radii.y * period};
	gradient->repeats = 1 / period;
	struct gradient_stop two_periods[2 * LIMIT_STOPS];
	double whole_periods = floor(stops[0].offset / period);
	for (size_t i = 0; i < count; i++) {
		double offset = stops[i].offset / period - whole_periods;
		two_periods[i] = (struct gradient_stop){offset - 1, stops[i].color};
		two_periods[count + i] = (struct gradient_stop){offset, stops[i].color};
		inside = offset < 1 && i + 1 < count ? i + 1 : inside;
	}
	gradient->stop_count = count + 2;
	memcpy(stops, two_periods + inside - 1, gradient->stop_count * sizeof *stops);
	/* Rounding may leave the second period's first stop just before the first one's last. */
	gradient_spread_stops(stops, gradient->stop_count);
}

/* Stops past 100% show in the corners that lie beyond the ending shape. */
static void reach_last_stop(struct gradient *gradient, struct gradient_stop *stops) {
	double reach = fmax(stops[gradient->stop_count - 1].offset, 1);
	gradient->radii = (struct point){gradient->radii.x * reach, gradient->radii.y * reach};
	for (size_t i = 0; i < gradient->stop_count; i++) {
		stops[i].offset /= reach;
	}
}

static struct point into_box(struct point point, struct rect box, bool y_up) {
	return (struct point){box.x + point.x, box.y + (y_up ? box.h - point.y : point.y)};
}

struct paint gradient_from_css(const char *text, struct rect box, bool y_up,
                               struct gradient_stop *stops) {
	static const struct {
		enum paint_type type;
		double (*lay)(struct gradient *, const struct css_gradient *, double w, double h);
	} kinds[] = {
		[CSS_LINEAR] = {PAINT_LINEAR, lay_linear},

		[CSS_RADIAL] = {PAINT_RADIAL, lay_radial},
		[CSS_CONIC] = {PAINT_CONIC, lay_conic},
	};
	struct css_gradient css;
	css_gradient_parse(text, &css, &(struct syntax_error){0});
	struct gradient gradient = {.stop_count = css.stop_count, .stops = stops};
	enum paint_type type = kinds[css.type].type;
	double length = kinds[css.type].lay(&gradient, &css, box.w, box.h);
	for (int i = 0; i < css.stop_count; i++) {
		struct css_length at = css.stops[i].position;
		double offset = CLAMP(at.share + (length > 0 ? at.pixels / length : 0), -1e6, 1e6);
		stops[i] = (struct gradient_stop){css.stops[i].placed ? offset : NAN, css.stops[i].color};
	}
	gradient_spread_stops(stops, gradient.stop_count);
	if (css.repeating) {
		gradient.extend = EXTEND_REPEAT;
		(type == PAINT_LINEAR ? span_stops : wrap_stops)(&gradient, stops);
	} else if (type == PAINT_RADIAL) {
		reach_last_stop(&gradient, stops);
	}
	gradient.from = into_box(gradient.from, box, y_up);
	gradient.to = into_box(gradient.to, box, y_up);
	return (struct paint){type, .gradient = gradient};
}
