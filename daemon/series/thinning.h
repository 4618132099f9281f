#pragma once

/*
 * Thinning bounds a long window. It cuts time into buckets, and puts one summary in the place of
 * the older samples of each: their extremes, their sum, and their mean over time. Of states, it
 * keeps how long each kind lasted in the bucket.
 */

#include "series/store.h"

/* Thins the store if a series has too many samples. With no memory for that, it drops the oldest.
 */
void thinning_apply(struct store *store, const struct node_change *change);
