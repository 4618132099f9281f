#include "nodes/widgets/chart/samples.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "protocol/macros.h"

/* The two clocks are read a moment apart, so a smaller change in their offset is no jump. */
#define MIN_JUMP_SECONDS 0.5

void samples_finish(struct samples *samples) {
	budget_free(samples->rows);
	*samples = (struct samples){0};
}

static void clear_readings(struct sample *sample, size_t from, size_t to) {
	for (size_t series = from; series < to; series++) {
		sample->readings[series] = NAN;
	}
}

static bool move_to_new_block(struct samples *samples, struct budget *budget, size_t capacity,
                              size_t width) {
	struct samples moved = *samples;
	moved.start = 0;
	moved.capacity = capacity;
	moved.width = width;
	moved.rows = budget_alloc(budget, capacity * samples_row_bytes(&moved));
	if (!moved.rows) {
		return false;
	}
	for (size_t i = 0; i < samples->count; i++) {
		memcpy(samples_at(&moved, i), samples_at(samples, i), samples_row_bytes(samples));
		clear_readings(samples_at(&moved, i), samples->width, width);
	}
	budget_free(samples->rows);
	*samples = moved;
	return true;
}

/* The spare rows make the cost of moving all rows a constant for each sample added. */
static size_t capacity_for(size_t count) {
	return count + count / 4 + 4;
}

void samples_shrink(struct samples *samples, struct budget *budget) {
	if (capacity_for(samples->count) < samples->capacity / 2) {
		move_to_new_block(samples, budget, capacity_for(samples->count), samples->width);
	}
}

bool samples_reserve(struct samples *samples, struct budget *budget, size_t more, size_t width) {
	size_t count = samples->count + more;
	if (width <= samples->width && samples->start + count <= samples->capacity) {
		return true;
	}
	if (width > samples->width || count + count / 8 > samples->capacity) {
		return move_to_new_block(samples, budget, capacity_for(count), MAX(width, samples->width));
	}
	memmove(samples->rows, samples_at(samples, 0), samples->count * samples_row_bytes(samples));
	samples->start = 0;
	return true;
}

struct sample *samples_append(struct samples *samples, double time) {
	samples->unsorted |= samples->count && samples_at(samples, samples->count - 1)->time > time;
	struct sample *sample = samples_at(samples, samples->count++);
	*sample = (struct sample){.time = time};
	clear_readings(sample, 0, samples->width);
	return sample;
}

static int compare_samples(const void *first, const void *second) {
	const struct sample *a = first, *b = second;
	return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
	                          : (a->rank > b->rank) - (a->rank < b->rank);
}

void samples_sort(struct samples *samples) {
	if (samples->unsorted) {
		for (size_t i = 0; i < samples->count; i++) {
			samples_at(samples, i)->rank = (uint32_t)i;
		}
		qsort(samples_at(samples, 0), samples->count, samples_row_bytes(samples), compare_samples);
		samples->unsorted = false;
	}
}

void samples_keep_last(struct samples *samples, size_t count) {
	if (samples->count > count) {
		samples->start += samples->count - count;
		samples->count = count;
	}
}

void samples_follow_clock(struct samples *samples, double clock_offset) {
	double jump = clock_offset - samples->clock_offset;
	if (fabs(jump) < MIN_JUMP_SECONDS) {
		return;
	}
	samples->clock_offset = clock_offset;
	for (size_t i = 0; i < samples->count; i++) {
		struct sample *sample = samples_at(samples, i);
		sample->time += sample->dated ? 0 : jump;
		samples->unsorted |= i > 0 && samples_at(samples, i - 1)->time > sample->time;
	}
	samples_sort(samples);
}

size_t samples_count_before(const struct samples *samples, double time) {
	size_t low = 0, high = samples->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (samples_at(samples, middle)->time < time) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

double samples_rate(const struct samples *samples, size_t index, size_t series) {
	if (index == 0) {
		return NAN;
	}
	const struct sample *before = samples_at(samples, index - 1), *now = samples_at(samples, index);
	double rate = (now->readings[series] - before->readings[series]) / (now->time - before->time);
	/* Restored samples are dated, and the counter may have been reset since they were saved. */
	return isfinite(rate) && rate >= 0 && before->dated == now->dated ? rate : NAN;
}
