#include "nodes/widgets/chart/timeline.h"

#include <stdlib.h>

#include "base/budget.h"
#include "base/clock.h"
#include "nodes/widgets/chart/thinning.h"

/* A short window moves several pixels at a time, so that it does not take every frame. */
#define MIN_STEP_SECONDS 0.25
/* With no `interval`, a gap is a pause this many times as long as any of the steps near it. */
#define GAP_RATIO 3
#define GAP_NEIGHBOURS 4

static double time_at(const struct timeline *timeline, size_t index) {
	return samples_at(&timeline->history->samples, index)->time;
}

static void find_window(struct timeline *timeline) {
	const struct history *history = timeline->history;
	/* A sender's clock may be a little ahead. Later samples wait until their time comes. */
	double lead = fmax(history->window / 1000, 0.001);
	timeline->first = samples_count_before(&history->samples, timeline->wall - history->window);
	timeline->end = samples_count_before(&history->samples, timeline->wall + lead);
}

static void count_missed(struct timeline *timeline) {
	const struct history *history = timeline->history;
	if (timeline->end == 0 || history->interval == 0) {
		return;
	}
	double since = timeline->wall - time_at(timeline, timeline->end - 1);
	timeline->missed = history_count_missed(history, since);
	if (timeline->missed < (history->window > 0 ? 1 : history->limit)) {
		timeline->redraw_in = ((double)timeline->missed + 1.5) * history->interval - since;
	}
}

void timeline_init(struct timeline *timeline, const struct history *history, double wall) {
	*timeline = (struct timeline){history, wall, .end = history->samples.count, .redraw_in = NEVER};
	if (history->window > 0) {
		find_window(timeline);
		count_missed(timeline);
	} else if (!history->has_time_axis) {
		timeline->first = history_first_in_slots(history, wall, NULL);
		timeline->slots = history->interval > 0 ? history->limit : timeline->end;
		count_missed(timeline);
	}
}

void timeline_finish(struct timeline *timeline) {
	budget_free(timeline->places);
}

double timeline_newest(const struct timeline *timeline, size_t series) {
	return timeline->end > timeline->first && timeline->missed == 0
	           ? samples_value(&timeline->history->samples, timeline->end - 1, series)
	           : NAN;
}

static double step_before(const struct timeline *timeline, size_t index) {
	return time_at(timeline, index) - time_at(timeline, index - 1);
}

/* `thinned` is how much of the step before the sample may be the work of thinning. */
static bool follows_gap(const struct timeline *timeline, size_t index, double thinned) {
	const struct history *history = timeline->history;
	double step = step_before(timeline, index), longest = 0;
	if (step <= thinned) {
		return false;
	}
	if (history->interval > 0) {
		return step > fmax(1.5 * history->interval, thinned + history->interval);
	}
	size_t from = MAX(index, GAP_NEIGHBOURS + 1) - GAP_NEIGHBOURS;
	size_t to = MIN(index + GAP_NEIGHBOURS + 1, history->samples.count);
	for (size_t i = from; i < to; i++) {
		longest = fmax(longest, i == index ? 0 : step_before(timeline, i));
	}
	return to - from > GAP_NEIGHBOURS && step > thinned + GAP_RATIO * longest;
}

static int compare_numbers(const void *first, const void *second) {
	double a = *(const double *)first, b = *(const double *)second;
	return (a > b) - (a < b);
}

/* The `interval`, or else the median of some steps from all over the window. */
static double usual_step(const struct timeline *timeline) {
	double steps[31];
	size_t total = MAX(timeline->end - timeline->first, 1) - 1;
	size_t count = MIN(total, ARRAY_LENGTH(steps));
	if (timeline->history->interval > 0 || count == 0) {
		return timeline->history->interval;
	}
	for (size_t i = 0; i < count; i++) {
		steps[i] = step_before(timeline, timeline->first + 1 + i * total / count);
	}
	qsort(steps, count, sizeof *steps, compare_numbers);
	return steps[(count - 1) / 2];
}

/* The window moves by whole pixels, so a sample looks the same wherever it has got to. */
static void span_window(struct timeline *timeline, double width) {
	const struct history *history = timeline->history;
	double pixel = history->window / width, step = pixel * ceil(MIN_STEP_SECONDS / pixel);
	timeline->end_time = (floor(timeline->wall / step) + 1) * step;
	timeline->start_time = timeline->end_time - history->window;
	timeline->redraw_in = fmin(timeline->redraw_in, timeline->end_time - timeline->wall);
}

static void span_samples(struct timeline *timeline, bool centered) {
	double first = timeline->end ? time_at(timeline, 0) : timeline->wall;
	double last = timeline->end ? time_at(timeline, timeline->end - 1) : timeline->wall;
	double margin = last - first < 1 ? 30 : centered ? usual_step(timeline) / 2 : 0;
	timeline->start_time = first - margin;
	timeline->end_time = last + margin;
}

static void place_by_time(struct timeline *timeline, struct rect rect) {
	const struct history *history = timeline->history;
	double pixel = (timeline->end_time - timeline->start_time) / rect.w;
	timeline->pitch = usual_step(timeline) / pixel;
	timeline->origin = rect.x - round(timeline->start_time / pixel);
	double thinned = thinning_bucket_seconds(&history->samples, history->window);
	for (size_t i = timeline->first_placed; i < timeline->end; i++) {
		double x = fmin((time_at(timeline, i) - timeline->start_time) / pixel, rect.w);
		timeline->places[i - timeline->first_placed] = (struct place){
			rect.x + x, i > timeline->first_placed && follows_gap(timeline, i, thinned)};
	}
}

static void place_in_slots(struct timeline *timeline, struct rect rect, bool centered) {
	centered |= timeline->slots == 1;
	timeline->pitch = rect.w / (double)(timeline->slots - !centered);
	timeline->origin = rect.x;
	double right = rect.x + rect.w - (centered ? timeline->pitch / 2 : 0);
	size_t from_right = timeline->missed;
	for (size_t i = timeline->end; i-- > timeline->first;) {
		size_t missed =
			i > 0 ? history_count_missed(timeline->history, step_before(timeline, i)) : 0;
		timeline->places[i - timeline->first] =
			(struct place){fmax(right - (double)from_right * timeline->pitch, rect.x), missed > 0};
		from_right += missed + 1;
	}
}

bool timeline_place(struct timeline *timeline, struct budget *budget, struct rect rect,
                    bool centered) {
	const struct history *history = timeline->history;
	timeline->first_placed = timeline->first - (history->has_time_axis && timeline->first > 0);
	timeline->places =
		budget_alloc(budget, (timeline->end - timeline->first_placed) * sizeof *timeline->places);
	if (!timeline->places) {
		return false;
	}
	if (history->window > 0) {
		span_window(timeline, rect.w);
		place_by_time(timeline, rect);
	} else if (history->has_time_axis) {
		span_samples(timeline, centered);
		place_by_time(timeline, rect);
	} else {
		place_in_slots(timeline, rect, centered);
	}
	return true;
}
