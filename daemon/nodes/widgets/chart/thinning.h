#pragma once

#include "nodes/widgets/chart/samples.h"

/*
 * Thinning cuts time into buckets, and keeps of each the samples that give it its look: the first,
 * the lowest and the highest of each series and of their sum, and one that has a gap. What is kept
 * is never changed, so a thinned chart shows only numbers that it was given.
 */

/* How many samples a window may hold before they are thinned. */
size_t thinning_limit(const struct samples *samples);

/* The length of a bucket, at which a window's samples thin to three quarters of that limit. */
double thinning_bucket_seconds(const struct samples *samples, double window);

/* The newest sample always stays. */
void thinning_apply(struct samples *samples, double bucket_seconds);
