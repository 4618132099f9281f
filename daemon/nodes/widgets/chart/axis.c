#include "nodes/widgets/chart/axis.h"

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
	bool free_min = isnan(request->format->min), free_max = isnan(request->format->max);
	low = CLAMP(free_min ? fmin(low, request->format->max) : request->format->min, -FARTHEST,
	            FARTHEST);
	high = CLAMP(free_max ? fmax(high, low) : request->format->max, -FARTHEST, FARTHEST);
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

/* A fixed end such as 32 is a tick too, if the scale divides evenly into steps of two digits. */
static double divide_evenly(double low, double high, int steps, double step) {
	for (; fabs(remainder(high, step)) > SLACK * step && steps >= 2; steps--) {
		double even = (high - low) / steps, digit = pow(10, floor(log10(even)) - 1);
		if (fabs(remainder(even, digit)) < SLACK * digit &&
		    fabs(remainder(low, even)) < SLACK * even) {
			return even;
		}
	}
	return step;
}

static void round_ends(struct axis_scale *axis, const struct axis_request *request, double step) {
	if (isnan(request->format->min)) {
		axis->min = floor(axis->min / step + SLACK) * step;
	}
	if (isnan(request->format->max)) {
		axis->max = ceil(axis->max / step - SLACK) * step;
	}
}

/* Free ends go to ticks, or where that would leave much of the chart empty, part of the way. */
static void choose_ends(struct axis_scale *axis, const struct axis_request *request, double step) {
	struct axis_scale tight = {axis->min, axis->max};
	round_ends(&tight, request, step / 4);
	round_ends(axis, request, step);
	if (request->follows) {
		double spare = request->steps * step - (axis->max - axis->min);
		bool is_below = axis->max <= 0;
		axis->min -= is_below && isnan(request->format->min) ? fmax(spare, 0) : 0;
		axis->max += !is_below && isnan(request->format->max) ? fmax(spare, 0) : 0;
	}
	if (!request->has_twin && tight.max - tight.min < 0.7 * (axis->max - axis->min) &&
	    floor(tight.max / step + SLACK) > ceil(tight.min / step - SLACK)) {
		*axis = tight;
	}
}

/* Long numbers take a prefix even without `si`, unless the ticks differ only in their last digits.
 */
static struct format_scale choose_prefix(const struct axis_scale *axis,
                                         const struct format *format) {
	double size = fmax(fabs(axis->min), fabs(axis->max));
	struct format own = *format;
	own.si |= format->as == AS_NUMBER && !*format->unit && size >= 1e5 &&
	          axis->max - axis->min >= size / 20;
	return format_choose_scale(&own, size);
}

static void add_tick(struct axis_scale *axis, const struct axis_request *request,
                     const struct format_scale *scale, double number, double step) {
	struct axis_tick *tick = &axis->ticks[axis->tick_count++];
	tick->number = number;
	number = request->has_mirror && !request->has_negatives ? fabs(number) : number;
	format_tick(request->format, scale, number / scale->size, step / scale->size,
	            request->with_unit, tick->text, sizeof tick->text);
}

/* Each tick has the prefix that suits it, since no one prefix suits many powers of ten. */
static void add_log_tick(struct axis_scale *axis, const struct axis_request *request,
                         double number) {
	struct format own = *request->format;
	own.si |= own.as == AS_NUMBER && !*own.unit && number >= 1e3 && axis->max >= 1e5;
	struct format_scale scale = format_choose_scale(&own, number);
	if (axis->tick_count < AXIS_MAX_TICKS && number >= axis->min * (1 - SLACK) &&
	    number <= axis->max * (1 + SLACK)) {
		add_tick(axis, request, &scale, number, 0);
	}
}

/* Bytes count in 1024s, so their round numbers are the powers of 32 or of 4. */
static double choose_log_base(const struct format *format, double decades, int steps) {
	double size = format_choose_scale(format, 1e7 / format->bare_size).size * format->bare_size;
	return size != 0x1p20 ? 10 : decades / log10(4) <= steps ? 4 : 32;
}

static void choose_log(struct axis_scale *axis, const struct axis_request *request) {
	const struct format *format = request->format;
	bool free_min = !(format->min > 0), free_max = !(format->max > 0);
	double low =
		CLAMP(free_min ? request->least_positive : format->min, 1 / FARTHEST, FARTHEST / 1e3);
	double high = CLAMP(free_max ? request->high : format->max, 1 / FARTHEST, FARTHEST / 1e3);
	low = free_min ? fmin(low, high) : low;
	double base = choose_log_base(format, log10(high) - log10(low) + 1, request->steps);
	/* The least bar must have a height, so it does not stand on the low end. */
	double first = request->from_zero && free_min ? ceil(log(low) / log(base) - SLACK) - 1
	                                              : floor(log(low) / log(base) + SLACK);
	double last = fmax(ceil(log(high) / log(base) - SLACK), first + 1);
	int stride = (int)ceil((last - first) / request->steps);
	*axis = (struct axis_scale){free_min ? pow(base, first) : low,
	                            free_max || high <= low ? pow(base, last) : high, .is_log = true};
	for (int power = (int)first; power <= (int)last; power++) {
		if (power % stride == 0) {
			add_log_tick(axis, request, pow(base, power));
		}
		if (base == 10 && 3 * (last - first) <= request->steps) {
			add_log_tick(axis, request, 2 * pow(base, power));
			add_log_tick(axis, request, 5 * pow(base, power));
		}
	}
	if (axis->tick_count < 2) {
		axis->tick_count = 0;
		add_log_tick(axis, request, axis->min);
		add_log_tick(axis, request, axis->max);
	}
}

double axis_share(const struct axis_scale *axis, double number) {
	return axis->is_log ? format_share(log(fmax(number, axis->min)), log(axis->min), log(axis->max))
	                    : format_share(number, axis->min, axis->max);
}

void axis_choose(struct axis_scale *axis, struct axis_request request) {
	/* A log scale has no side below zero for a mirrored series. */
	axis->is_log = request.is_log && request.least_positive > 0 && !request.has_mirror;
	if (axis->is_log) {
		choose_log(axis, &request);
		return;
	}
	choose_range(axis, &request);
	struct format_scale scale = choose_prefix(axis, request.format);
	double step =
		scale.size * choose_step(axis->min / scale.size, axis->max / scale.size, request.steps);
	if (!isnan(request.format->max) && (axis->min == 0 || !isnan(request.format->min))) {
		step = scale.size * divide_evenly(axis->min / scale.size, axis->max / scale.size,
		                                  request.steps, step / scale.size);
	}
	choose_ends(axis, &request, step);
	double first = ceil(axis->min / step - SLACK), last = floor(axis->max / step + SLACK);
	axis->tick_count = 0;
	if (last <= first) {
		/* Fixed ends with fewer than two round numbers between them speak for themselves. */
		add_tick(axis, &request, &scale, axis->min, 0);
		add_tick(axis, &request, &scale, axis->max, 0);
		return;
	}
	for (int i = 0; i <= last - first && i < AXIS_MAX_TICKS; i++) {
		add_tick(axis, &request, &scale, (first + i) * step, step);
	}
}
