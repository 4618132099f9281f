#pragma once

#include "base/cache.h"
#include "images/image.h"

struct images {
	struct budget *budget;
	struct worker *worker;
	void (*ready)(void *data);
	void *data;
	struct cache files;
	struct list decoded; /* Every image's decoded_images, least recently used first. */
	struct budget_cache pressure;
};

/* An image with its private members. */
struct stored_image {
	struct cache_entry entry;
	struct image public;
	struct images *images;
	struct list decoded;
	bool verified;
};

static inline struct stored_image *stored_image_of(struct image *image) {
	return CONTAINER_OF(image, struct stored_image, public);
}
