#include "nodes/widgets/axis.h"

#include <math.h>
#include <stdio.h>

/* Scales end here, which leaves room to round them outward. */
#define FARTHEST 1e300
/* Of a step. It absorbs the error of dividing by one such as 0.1. */
#define SLACK 1e-6

/* The range that the scale must hold, which is never empty. */
static void choose_range(struct axis_scale *axis, const struct axis_request *request) {
	double low = isnan(request->low) ? 0 : request->low;
	double high = isnan(request->high) ? 0 : request->high;
	/* Samples that come near zero are better seen against it. */
	if (low > 0 && (request->from_zero || low < 0.4 * high)) {
		low = 0;
	} else if (high < 0 && (request->from_zero || high > 0.4 * low)) {
		high = 0;
	}
	bool free_min = isnan(request->min), free_max = isnan(request->max);
	low = CLAMP(free_min ? fmin(low, request->max) : request->min, -FARTHEST, FARTHEST);
	high = CLAMP(free_max ? fmax(high, low) : request->max, -FARTHEST, FARTHEST);
	if (high - low <= fmax(1e-12 * fabs(high), 1 / FARTHEST)) {
		bool zero = fabs(high) < 1e-280;
		double margin = zero ? 1 : fabs(high) / 10;
		low -= free_min && !(zero && free_max) ? margin : 0;
		high += free_max || !free_min ? margin : 0;
	}
	axis->min = low;
	axis->max = high;
}

/* The smallest of 1, 2 and 5 times a power of ten that covers the range in so many steps. */
static double choose_step(double low, double high, int steps) {
	static const double multiples[] = {1, 2, 5, 10, 20, 50};
	double power = pow(10, floor(log10((high - low) / steps))), step = power;
	/* A range around zero takes two steps, however large they are. */
	steps = MAX(steps, low < 0 && high > 0 ? 2 : 1);
	for (size_t i = 0; i < ARRAY_LENGTH(multiples); i++) {
		step = multiples[i] * power;
		if (ceil(high / step - SLACK) - floor(low / step + SLACK) <= steps) {
			break;
		}
	}
	return step;
}

/* All ticks have the decimals that their step needs; thousands and more may take a prefix. */
static void add_tick(struct axis_scale *axis, double number, double step, bool si) {
	double size = fmax(fabs(axis->min), fabs(axis->max));
	struct format format = {
		.si = (si || size >= 1e5) && step >= size / 100, .bare_size = 1, .suffix = ""};
	struct format_scale scale = format_choose_scale(&format, size);
	struct axis_tick *tick = &axis->ticks[axis->tick_count++];
	tick->number = number;
	format_tick(&format, &scale, number / scale.size, step / scale.size, false, tick->text,
	            sizeof tick->text);
}

static void round_ends(struct axis_scale *axis, const struct axis_request *request, double step) {
	if (isnan(request->min)) {
		axis->min = floor(axis->min / step + SLACK) * step;
	}
	if (isnan(request->max)) {
		axis->max = ceil(axis->max / step - SLACK) * step;
	}
}

/* Free ends go to ticks, or where that would leave much of the chart empty, part of the way. */
static void choose_ends(struct axis_scale *axis, const struct axis_request *request, double step) {
	struct axis_scale tight = {axis->min, axis->max};
	round_ends(&tight, request, step / 4);
	round_ends(axis, request, step);
	if (tight.max - tight.min < 0.7 * (axis->max - axis->min) &&
	    floor(tight.max / step + SLACK) > ceil(tight.min / step - SLACK)) {
		*axis = tight;
	}
}

void axis_choose(struct axis_scale *axis, struct axis_request request) {
	choose_range(axis, &request);
	double step = choose_step(axis->min, axis->max, request.steps);
	choose_ends(axis, &request, step);
	double first = ceil(axis->min / step - SLACK), last = floor(axis->max / step + SLACK);
	axis->tick_count = 0;
	if (last <= first) {
		/* Fixed ends with fewer than two round numbers between them speak for themselves. */
		add_tick(axis, axis->min, 0, request.si);
		add_tick(axis, axis->max, 0, request.si);
		return;
	}
	for (int i = 0; i <= last - first && i < AXIS_MAX_TICKS; i++) {
		add_tick(axis, (first + i) * step, step, request.si);
	}
}
