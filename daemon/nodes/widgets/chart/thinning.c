#include "nodes/widgets/chart/thinning.h"

#include <string.h>

#include "protocol/limits.h"
#include "protocol/macros.h"

/* The limit is what this many buckets can hold: about one for each pixel of a wide chart. */
#define WANTED_BUCKETS 1000

/* The samples that stand for a bucket. The last of the extremes are those of the sum. */
struct bucket {
	size_t gap, gap_count; /* The sample with the most missing values, and how many it has. */
	struct extreme {
		size_t index;
		double value;
	} lowest[LIMIT_SERIES + 1], highest[LIMIT_SERIES + 1];
};

static size_t most_kept_of_bucket(const struct samples *samples) {
	size_t extremes = samples->width > 1 ? 2 * (samples->width + 1) : 2;
	return (extremes + 2) * (samples->counters ? 2 : 1);
}

size_t thinning_limit(const struct samples *samples) {
	return MIN(WANTED_BUCKETS * most_kept_of_bucket(samples), LIMIT_HISTORY);
}

double thinning_bucket_seconds(const struct samples *samples, double window) {
	return window * (double)most_kept_of_bucket(samples) / (0.75 * (double)thinning_limit(samples));
}

static void offer_value(struct bucket *bucket, size_t series, size_t index, double value) {
	if (value < bucket->lowest[series].value) {
		bucket->lowest[series] = (struct extreme){index, value};
	}
	if (value > bucket->highest[series].value) {
		bucket->highest[series] = (struct extreme){index, value};
	}
}

static void offer_sample(struct bucket *bucket, const struct samples *samples, size_t index) {
	double sum = 0;
	size_t missing = 0;
	for (size_t series = 0; series < samples->width; series++) {
		double value = samples_value(samples, index, series);
		offer_value(bucket, series, index, value);
		sum += isnan(value) ? 0 : value;
		missing += isnan(value) != 0;
	}
	offer_value(bucket, samples->width, index, missing < samples->width ? sum : NAN);
	if (missing > bucket->gap_count) {
		bucket->gap = index;
		bucket->gap_count = missing;
	}
}

/* A rate needs the sample before it too. */
static void mark(const struct samples *samples, size_t index) {
	samples_at(samples, index)->rank = true;
	if (samples->counters && index > 0) {
		samples_at(samples, index - 1)->rank = true;
	}
}

/* Marks what stays of the bucket that begins at `first`. Returns where the next one begins. */
static size_t mark_bucket(const struct samples *samples, size_t first, double seconds) {
	struct bucket bucket = {.gap = first};
	for (size_t series = 0; series <= samples->width; series++) {
		bucket.lowest[series] = (struct extreme){first, INFINITY};
		bucket.highest[series] = (struct extreme){first, -INFINITY};
	}
	double number = floor(samples_at(samples, first)->time / seconds);
	size_t end = first;
	do {
		samples_at(samples, end)->rank = false;
		offer_sample(&bucket, samples, end++);
	} while (end < samples->count && floor(samples_at(samples, end)->time / seconds) == number);
	mark(samples, first);
	mark(samples, bucket.gap);
	for (size_t series = 0; series <= samples->width; series++) {
		mark(samples, bucket.lowest[series].index);
		mark(samples, bucket.highest[series].index);
	}
	return end;
}

void thinning_apply(struct samples *samples, double bucket_seconds) {
	if (samples->count == 0) {
		return;
	}
	for (size_t first = 0; first < samples->count;) {
		first = mark_bucket(samples, first, bucket_seconds);
	}
	mark(samples, samples->count - 1);
	size_t kept = 0;
	for (size_t i = 0; i < samples->count; i++) {
		if (samples_at(samples, i)->rank) {
			memmove(samples_at(samples, kept++), samples_at(samples, i),
			        samples_row_bytes(samples));
		}
	}
	samples->count = kept;
}
