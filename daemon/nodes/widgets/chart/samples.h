#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct budget;

/* The readings of all series at one time. */
struct sample {
	double time;       /* In seconds since the epoch. */
	uint32_t rank;     /* Private: breaks ties while sorting, and marks samples while thinning. */
	uint16_t percents; /* A bit for each reading that was written with a percent sign. */
	uint8_t count;     /* How many readings were given. The rest are NAN. */
	bool dated;        /* The time was stated, and not read from this machine's clock. */
	double readings[]; /* NAN is a missing one. */
};

/* Samples in one block, oldest first. All zeros is an empty list. */
struct samples {
	char *rows;
	size_t start, count, capacity; /* In rows. */
	size_t width;                  /* How many readings each row has room for. */
	bool unsorted;
	bool counters;       /* The readings only grow, and samples_value gives their rate. */
	double clock_offset; /* The wall clock less the steady one, as last seen. */
};

/* Frees the memory, and leaves the list empty. */
void samples_finish(struct samples *samples);

/*
 * Makes room for `more` samples of up to `width` readings. It is the only step that can fail, and
 * then nothing has changed.
 */
bool samples_reserve(struct samples *samples, struct budget *budget, size_t more, size_t width);

/* Adds a sample with no readings, in reserved room. If it may be late, call samples_sort after. */
struct sample *samples_append(struct samples *samples, double time);

/* Orders them by time. Those of one time stay in the order they came. */
void samples_sort(struct samples *samples);

/* Drops the oldest, so that at most `count` are left. */
void samples_keep_last(struct samples *samples, size_t count);

/* Gives back memory if much of it is unused. */
void samples_shrink(struct samples *samples, struct budget *budget);

/*
 * Call this before adding or reading samples, with the wall clock less the steady one. If the wall
 * clock was set since the last call, the samples that took their time from it move with it.
 */
void samples_follow_clock(struct samples *samples, double clock_offset);

/* How many samples are from before `time`. */
size_t samples_count_before(const struct samples *samples, double time);

static inline size_t samples_row_bytes(const struct samples *samples) {
	return sizeof(struct sample) + samples->width * sizeof(double);
}

static inline struct sample *samples_at(const struct samples *samples, size_t index) {
	return (struct sample *)(samples->rows + (samples->start + index) * samples_row_bytes(samples));
}

/* A counter's change a second since the sample before. NAN after a reset or a restart. */
double samples_rate(const struct samples *samples, size_t index, size_t series);

/* What a series shows at a sample: its reading, or its rate. NAN is a gap. */
static inline double samples_value(const struct samples *samples, size_t index, size_t series) {
	if (series >= samples->width) {
		return NAN;
	}
	return samples->counters ? samples_rate(samples, index, series)
	                         : samples_at(samples, index)->readings[series];
}
