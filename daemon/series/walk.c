#include "series/walk.h"

#include <stdlib.h>

/* With no known step, a gap is a pause this many times as long as any of the steps near it. */
#define GAP_RATIO 3
#define GAP_NEIGHBOURS 4
/* Samples of one moment weigh this much each, so that they still have a mean. */
#define LEAST_WEIGHT 1e-6
/* The sum of larger values, each times its weight, could overflow. */
#define LARGEST_SUMMED 1e280

static double step_before(const struct samples *samples, size_t index) {
	const struct sample *sample = samples_at(samples, index);
	return (double)((int64_t)sample->milliseconds - sample[-1].milliseconds) / 1000;
}

static void find_slots(struct walk *walk) {
	const struct samples *samples = &walk->series->samples;
	const struct window *window = walk->window;
	walk->sample = walk->sample_end = samples->count;
	double slot = -window_count_missed(window, window->wall - samples_newest_time(samples));
	for (; walk->sample > 0 && slot >= window->start; walk->sample--) {
		walk->slot = slot;
		double pause = walk->sample > 1 ? step_before(samples, walk->sample - 1) : 0;
		slot -= 1 + window_count_missed(window, pause);
	}
}

static void find_times(struct walk *walk) {
	const struct series *series = walk->series;
	const struct samples *samples = &series->samples;
	const struct window *window = walk->window;
	walk->sample = MAX(samples_count_before(samples, window->start), 1) - 1;
	walk->sample_end = window->shows_future
	                       ? MIN(samples_count_before(samples, window->end) + 1, samples->count)
	                       : samples_count_before(samples, window->present);
	/* The first reading of a counter is no gap, although it has no rate. */
	walk->sample = MIN(MAX(walk->sample, window->store->counters), walk->sample_end);
	walk->summary_end = series->summary_count;
	while (walk->summary + 1 < walk->summary_end &&
	       series->summaries[walk->summary + 1].time < window->start) {
		walk->summary++;
	}
}

void walk_init(struct walk *walk, const struct series *series, const struct window *window,
               bool holds) {
	double step = series->step > 0 ? series->step : window->interval;
	*walk = (struct walk){
		.series = series,
		.window = window,
		.holds = holds,
		.step = step > 0 || !holds ? step : series->ttl,
		.most_pause = step > 0          ? 1.5 * step
	                  : series->ttl > 0 ? series->ttl
	                                    : INFINITY,
	};
	(window->timed ? find_times : find_slots)(walk);
}

/* Whether a pause before the sample at `index` is a gap. */
static bool is_gap(const struct walk *walk, size_t index, double pause) {
	const struct samples *samples = &walk->series->samples;
	if (pause > walk->most_pause || walk->step > 0) {
		return pause > walk->most_pause;
	}
	/* States that were polled say nothing of a time when the polls stopped, as in a power cut. */
	if (walk->holds) {
		double step = walk->window->store->kind->classify && index > 0
		                  ? samples_regular_step(samples, index - 1)
		                  : 0;
		return step > 0 && pause > GAP_RATIO * step;
	}
	size_t from = MAX(index, GAP_NEIGHBOURS + 1) - GAP_NEIGHBOURS;
	size_t to = MIN(index + GAP_NEIGHBOURS + 1, samples->count);
	for (size_t i = from; i < to; i++) {
		if (i != index && pause <= GAP_RATIO * step_before(samples, i)) {
			return false;
		}
	}
	return to > from + GAP_NEIGHBOURS;
}

/* How long a sample holds if the next does not come. */
static double usual_weight(const struct walk *walk, size_t index) {
	const struct samples *samples = &walk->series->samples;
	double least = INFINITY;
	for (size_t i = MAX(index, 1); i < MIN(index + 3, samples->count); i++) {
		least = fmin(least, step_before(samples, i));
	}
	return walk->step > 0 ? walk->step : isinf(least) ? 0 : least;
}

static double last_weight(const struct walk *walk, size_t index) {
	const struct window *window = walk->window;
	double held = fmin(window->wall, window->end) - samples_time(&walk->series->samples, index);
	return fmax(usual_weight(walk, index),
	            walk->holds && !is_gap(walk, index + 1, held) ? held : 0);
}

/* Sets the span's position and weight, and returns whether a gap follows it. */
static bool place_sample(struct walk *walk, size_t index, struct span *span) {
	const struct samples *samples = &walk->series->samples;
	bool is_last = index + 1 == samples->count;
	double pause = is_last ? 0 : step_before(samples, index + 1);
	if (!walk->window->timed) {
		double missed = window_count_missed(walk->window, pause);
		span->time = walk->slot;
		span->weight = 1;
		walk->slot += 1 + missed;
		return missed > 0;
	}
	bool before_gap = !is_last && is_gap(walk, index + 1, pause);
	double weight = is_last      ? last_weight(walk, index)
	                : before_gap ? usual_weight(walk, index)
	                             : pause;
	span->time = samples_time(samples, index);
	span->weight = MAX(weight, LEAST_WEIGHT);
	return before_gap;
}

static bool summary_is_next(const struct walk *walk) {
	const struct series *series = walk->series;
	return walk->summary < walk->summary_end &&
	       (walk->sample == walk->sample_end ||
	        series->summaries[walk->summary].time <= samples_time(&series->samples, walk->sample));
}

static void take_summary(struct walk *walk, struct span *span) {
	const struct samples *samples = &walk->series->samples;
	*span = walk->series->summaries[walk->summary++];
	walk->after_gap = walk->sample < walk->sample_end && !summary_is_next(walk) &&
	                  is_gap(walk, walk->sample,
	                         samples_time(samples, walk->sample) - span->time - span->seconds);
}

bool walk_next(struct walk *walk, struct span *span) {
	const struct samples *samples = &walk->series->samples;
	while (!summary_is_next(walk)) {
		if (walk->sample == walk->sample_end) {
			return false;
		}
		size_t index = walk->sample++;
		const struct sample *sample = samples_at(samples, index);
		double value = walk->window->store->counters ? samples_rate(samples, index) : sample->value;
		*span = span_of_value(0, value, 0);
		span->after_gap = walk->after_gap;
		walk->after_gap = place_sample(walk, index, span) || isnan(value);
		if (!isnan(value)) {
			span->dated = sample->dated;
			span->is_percent = sample->is_percent;
			span->is_text = sample->is_text;
			return true;
		}
	}
	take_summary(walk, span);
	return true;
}

void walk_extend(struct walk *walk, struct span *span, double until) {
	const struct samples *samples = &walk->series->samples;
	const struct window *window = walk->window;
	if (walk->after_gap || walk->sample == 0 || walk->summary < walk->summary_end ||
	    window->store->counters || (!window->timed && window->interval > 0)) {
		return;
	}
	size_t first = walk->sample, end = MIN(walk->sample_end, samples->count - 1), i = first;
	double start = window->timed ? samples_time(samples, MIN(first, end)) : walk->slot;
	double elapsed = 0, pause = 0, area = 0;
	struct span later = {start, .low = INFINITY, .high = -INFINITY};
	for (double before = i < end ? step_before(samples, i) : 0; i < end; i++, before = pause) {
		double value = samples_at(samples, i)->value,
			   own = window->timed ? step_before(samples, i + 1) : 1;
		bool may_be_gap =
			window->timed && (own > walk->most_pause || own > GAP_RATIO * before || own == 0);
		if (isnan(value) || may_be_gap || start + elapsed >= until ||
		    fabs(value) > LARGEST_SUMMED) {
			break;
		}
		later.low = MIN(later.low, value);
		later.high = MAX(later.high, value);
		later.sum += value;
		area += value * own;
		elapsed += own;
		pause = own;
	}
	if (i > first) {
		later.weight = elapsed;
		later.seconds = (float)(elapsed - pause);
		later.mean = area / elapsed;
		span_join(span, &later);
		walk->sample = i;
		walk->slot += elapsed;
	}
}

static int compare_numbers(const void *first, const void *second) {
	double a = *(const double *)first, b = *(const double *)second;
	return (a > b) - (a < b);
}

/* The known step, or else the median of some steps from all over the window. */
double walk_pitch(const struct walk *walk) {
	double known = walk->series->step > 0 ? walk->series->step : walk->window->interval;
	double steps[31];
	size_t total = MAX(walk->sample_end - walk->sample, 1) - 1;
	size_t count = MIN(total, ARRAY_LENGTH(steps));
	if (!walk->window->timed || known > 0 || count == 0) {
		return walk->window->timed ? known : 1;
	}
	for (size_t i = 0; i < count; i++) {
		steps[i] = step_before(&walk->series->samples, walk->sample + 1 + i * total / count);
	}
	qsort(steps, count, sizeof *steps, compare_numbers);
	return steps[(count - 1) / 2];
}

/* Leaves of a span that began before the window the part that is within it. False if none is. */
static bool clip_span(const struct walk *walk, struct span *span) {
	double length = walk->holds ? fmax(span->weight, span->seconds) : span->seconds;
	double share = 1 - (walk->window->start - span->time) / length;
	span->weight *= share;
	span->sum = span->seconds > 0 ? span->sum * share : 0;
	return share > 0;
}

struct span walk_total(struct walk walk) {
	const struct window *window = walk.window;
	double end = window->timed ? fmax(window->end, window->present) : INFINITY;
	struct span total = span_of_value(window->start, NAN, 0), span;
	while (walk_next(&walk, &span) && span.time <= end) {
		if (span.time < window->start && !clip_span(&walk, &span)) {
			continue;
		}
		if (span.time >= window->start) {
			walk_extend(&walk, &span, end);
		}
		if (total.weight == 0) {
			total = span;
		} else {
			span_join(&total, &span);
		}
	}
	return total;
}
