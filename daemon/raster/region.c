#include "raster/region.h"

static int find_overlap(const struct region *region, struct box box) {
	for (int i = 0; i < region->count; i++) {
		if (!box_empty(box_intersect(region->boxes[i], box))) {
			return i;
		}
	}
	return -1;
}

/* The box whose union with this one wastes the fewest pixels. */
static int find_nearest(const struct region *region, struct box box) {
	int nearest = 0;
	int64_t least = INT64_MAX;
	for (int i = 0; i < region->count; i++) {
		int64_t growth = box_area(box_union(region->boxes[i], box)) - box_area(region->boxes[i]);
		if (growth < least) {
			least = growth;
			nearest = i;
		}
	}
	return nearest;
}

void region_add(struct region *region, struct box box) {
	if (box_empty(box)) {
		return;
	}
	for (int i; (i = find_overlap(region, box)) >= 0 || region->count == REGION_MAX_BOXES;) {
		i = i < 0 ? find_nearest(region, box) : i;
		if (box_contains(region->boxes[i], box)) {
			return;
		}
		box = box_union(box, region->boxes[i]);
		region->boxes[i] = region->boxes[--region->count];
	}
	region->boxes[region->count++] = box;
}

void region_merge(struct region *region, const struct region *other, struct box within) {
	for (int i = 0; i < other->count; i++) {
		region_add(region, box_intersect(other->boxes[i], within));
	}
}

int64_t region_area(const struct region *region) {
	int64_t area = 0;
	for (int i = 0; i < region->count; i++) {
		area += box_area(region->boxes[i]);
	}
	return area;
}
