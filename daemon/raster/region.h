#pragma once

#include "raster/geometry.h"

#define REGION_MAX_BOXES 16

/*
 * A short list of boxes that never overlap, and that cover at least all that was added.
 * All zeros is the empty region.
 */
struct region {
	int count;
	struct box boxes[REGION_MAX_BOXES];
};

void region_add(struct region *region, struct box box);
/* Adds the part of `other` that lies within a box. */
void region_merge(struct region *region, const struct region *other, struct box within);
int64_t region_area(const struct region *region);
