#include "series/samples.h"

#include <string.h>

#include "base/budget.h"
#include "protocol/limits.h"
#include "protocol/macros.h"

#define REGULAR_STEPS 4

void samples_finish(struct samples *samples) {
	budget_free(samples->block);
	*samples = (struct samples){0};
}

static void move_to_start(struct samples *samples) {
	if (samples->start) {
		memmove(samples->block, samples_at(samples, 0), samples->count * sizeof *samples->block);
		samples->start = 0;
	}
}

/* The spare room makes the cost of moving all samples a constant for each one added. */
static size_t capacity_for(size_t count) {
	return count + count / 8 + 2;
}

static bool resize(struct samples *samples, struct budget *budget, size_t capacity) {
	move_to_start(samples);
	struct sample *block = budget_realloc(budget, samples->block, capacity * sizeof *block);
	if (block) {
		samples->block = block;
		samples->capacity = capacity;
	}
	return block;
}

bool samples_reserve(struct samples *samples, struct budget *budget, size_t count) {
	return count + count / 16 <= samples->capacity || resize(samples, budget, capacity_for(count));
}

void samples_shrink(struct samples *samples, struct budget *budget) {
	if (capacity_for(samples->count) < samples->capacity / 3) {
		resize(samples, budget, capacity_for(samples->count));
	}
}

void sample_set_time(struct sample *sample, double time) {
	sample->milliseconds = llround(CLAMP(time, -LIMIT_EPOCH, LIMIT_EPOCH) * 1000);
}

struct sample *samples_append(struct samples *samples, double time, bool dated) {
	if (samples->start + samples->count == samples->capacity) {
		move_to_start(samples);
	}
	struct sample *sample = samples_at(samples, samples->count++);
	*sample = (struct sample){.dated = dated, .value = NAN};
	sample_set_time(sample, time);
	samples->unsorted |= samples->count > 1 && sample[-1].milliseconds > sample->milliseconds;
	return sample;
}

static void reverse(struct sample *first, struct sample *end) {
	for (; end - first > 1; first++) {
		struct sample swapped = *--end;
		*end = *first;
		*first = swapped;
	}
}

static struct sample *first_from(struct sample *first, struct sample *end, int64_t milliseconds) {
	while (first < end) {
		struct sample *middle = first + (end - first) / 2;
		if (middle->milliseconds < milliseconds) {
			first = middle + 1;
		} else {
			end = middle;
		}
	}
	return first;
}

/* Merges two sorted neighbours by rotating, since qsort is not stable and scratch memory can fail.
 */
static void merge(struct sample *first, struct sample *middle, struct sample *end) {
	if (first == middle || middle == end || middle[-1].milliseconds <= middle->milliseconds) {
		return;
	}
	struct sample *left = first + (middle - first) / 2, *right = middle + (end - middle) / 2;
	if (middle - first >= end - middle) {
		right = first_from(middle, end, left->milliseconds);
	} else {
		left = first_from(first, middle, (int64_t)right->milliseconds + 1);
	}
	reverse(left, middle);
	reverse(middle, right);
	reverse(left, right);
	merge(first, left, left + (right - middle));
	merge(left + (right - middle), right, end);
}

static void sort(struct sample *first, struct sample *end) {
	if (end - first > 1) {
		struct sample *middle = first + (end - first) / 2;
		sort(first, middle);
		sort(middle, end);
		merge(first, middle, end);
	}
}

void samples_sort(struct samples *samples) {
	if (samples->unsorted) {
		sort(samples_at(samples, 0), samples_at(samples, samples->count));
		samples->unsorted = false;
	}
}

void samples_keep_last(struct samples *samples, size_t count) {
	if (samples->count > count) {
		samples->start += samples->count - count;
		samples->count = count;
	}
}

size_t samples_count_before(const struct samples *samples, double time) {
	if (samples->count == 0) {
		return 0;
	}
	struct sample *first = samples_at(samples, 0), wanted;
	sample_set_time(&wanted, time);
	return (size_t)(first_from(first, first + samples->count, wanted.milliseconds) - first);
}

double samples_regular_step(const struct samples *samples, size_t index) {
	double shortest = INFINITY, longest = 0;
	for (size_t i = 0; index >= REGULAR_STEPS && i < REGULAR_STEPS; i++) {
		double step = samples_time(samples, index - i) - samples_time(samples, index - i - 1);
		shortest = MIN(shortest, step);
		longest = MAX(longest, step);
	}
	/* Samples that come within moments of each other are a burst, and no schedule. */
	return shortest >= 0.2 && longest <= 1.5 * shortest ? longest : 0;
}

double samples_rate(const struct samples *samples, size_t index) {
	if (index == 0) {
		return NAN;
	}
	const struct sample *now = samples_at(samples, index), *before = now - 1;
	double seconds = (double)((int64_t)now->milliseconds - before->milliseconds) / 1000;
	double rate = (now->value - before->value) / seconds;
	/* Restored samples are dated, and the counter may have been reset since they were saved. */
	return isfinite(rate) && rate >= 0 && before->dated == now->dated ? rate : NAN;
}
