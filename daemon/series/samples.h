#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct budget;

struct sample {
	int64_t milliseconds : 56; /* Since the epoch. */
	bool dated : 1;            /* The time was stated, and not read from this machine's clock. */
	bool omitted : 1;          /* Its row ended before its column. */
	bool is_percent : 1;       /* It was written with a percent sign. */
	bool is_text : 1;          /* The value is an offset into the texts of its series. */
	double value;              /* NAN is a missing one. */
};

/* Samples in one block, oldest first. All zeros is an empty list. */
struct samples {
	struct sample *block;
	size_t start, count, capacity;
	bool unsorted;
};

/* Frees the memory, and leaves the list empty. */
void samples_finish(struct samples *samples);

/* Makes room for `count` samples in all. It is the only step that can fail, and changes none. */
bool samples_reserve(struct samples *samples, struct budget *budget, size_t count);

/* Adds a missing sample, in reserved room. If it may be late, call samples_sort after. */
struct sample *samples_append(struct samples *samples, double time, bool dated);

/* Orders them by time. Those of one time stay in the order they came. */
void samples_sort(struct samples *samples);

/* Drops the oldest, so that at most `count` are left. */
void samples_keep_last(struct samples *samples, size_t count);

/* Gives back memory if much of it is unused. */
void samples_shrink(struct samples *samples, struct budget *budget);

/* How many samples are from before `time`. */
size_t samples_count_before(const struct samples *samples, double time);

/* A counter's change a second since the sample before. NAN after a reset or a restart. */
double samples_rate(const struct samples *samples, size_t index);

/* The longest of the last few steps up to a sample, if they are all much alike; or else 0. */
double samples_regular_step(const struct samples *samples, size_t index);

/* Rounds the time to a millisecond. */
void sample_set_time(struct sample *sample, double time);

static inline struct sample *samples_at(const struct samples *samples, size_t index) {
	return &samples->block[samples->start + index];
}

/* In seconds since the epoch. */
static inline double samples_time(const struct samples *samples, size_t index) {
	return (double)samples_at(samples, index)->milliseconds / 1000;
}

static inline double samples_newest_time(const struct samples *samples) {
	return samples->count ? samples_time(samples, samples->count - 1) : -INFINITY;
}
