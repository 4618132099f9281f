#pragma once

#include "base/cache.h"
#include "images/image.h"

struct images {
	struct budget *budget;
	struct worker *worker;
	void (*ready)(void *data);
	void *data;
	struct cache files;
	struct list renditions; /* Of all images, the least lately used first. */
	struct budget_cache pressure;
};

/* All of an image. */
struct stored_image {
	struct cache_entry entry;
	struct image public;
	struct images *images;
	struct list renditions;
	bool verified;
};

static inline struct stored_image *stored_image_of(struct image *image) {
	return CONTAINER_OF(image, struct stored_image, public);
}
