#include <stdlib.h>

#include "images/codec.h"
#include "images/decoded_image.h"
#include "images/images.h"
#include "images/sniff.h"
#include "protocol/limits.h"

struct image_key {
	int format, width, height;
};

static void finish_image(void *entry) {
	decoded_images_forget(entry);
}

struct images *images_create(struct budget *budget, struct worker *worker, void (*ready)(void *),
                             void *data) {
	struct images *images = malloc(sizeof *images);
	if (!images) {
		return NULL;
	}
	*images = (struct images){budget, worker, ready, data};
	cache_init(&images->files, budget, 0, finish_image);
	decoded_images_init(images);
	return images;
}

void images_destroy(struct images *images) {
	if (images) {
		decoded_images_finish(images);
		cache_finish(&images->files);
		free(images);
	}
}

static bool check_size(const struct image *image, struct error *error) {
	if (image->width < 1 || image->height < 1) {
		return error_set(error, ERROR_BAD_IMAGE, "data", "the image has no pixels: it is %dx%d",
		                 image->width, image->height);
	}
	if ((int64_t)image->width * image->height > LIMIT_IMAGE_PIXELS) {
		return error_set(error, ERROR_LIMIT, "data",
		                 "an image may have at most %d megapixels, and this one is %dx%d",
		                 LIMIT_IMAGE_PIXELS / 1000000, image->width, image->height);
	}
	return true;
}

static struct image *store(struct images *images, const struct image *image, struct error *error) {
	struct image_key head = {image->format, image->width, image->height};
	struct cache_key key = {&head, sizeof head, image->bytes, image->length};
	struct stored_image *stored = cache_find(&images->files, &key);
	if (stored) {
		return &stored->public;
	}
	if (!(stored = cache_add(&images->files, &key, sizeof *stored))) {
		error_no_memory(error);
		return NULL;
	}
	stored->public = *image;
	stored->public.bytes = stored->entry.key.tail;
	stored->images = images;
	stored->verified = image_is_raw(image);
	list_init(&stored->decoded);
	return &stored->public;
}

struct image *image_from_file(struct images *images, const void *bytes, size_t length,
                              struct error *error) {
	struct image image = {.bytes = bytes, .length = length};
	if (!sniff_format(bytes, length, &image.format, error) ||
	    !codec_probe(&image, images->budget, error) || !check_size(&image, error)) {
		return NULL;
	}
	return store(images, &image, error);
}

struct image *image_from_pixels(struct images *images, enum image_format format, int width,
                                int height, const void *bytes, size_t length, struct error *error) {
	struct image image = {format, width, height, .bytes = bytes, .length = length};
	if (!check_size(&image, error)) {
		return NULL;
	}
	size_t wanted = (size_t)width * height * image_raw_pixel_bytes(format);
	if (length != wanted) {
		error_set(error, ERROR_BAD_IMAGE, "data", "%dx%d pixels of %s take %zu bytes, got %zu",
		          width, height, image_format_name(format), wanted, length);
		return NULL;
	}
	return store(images, &image, error);
}

struct image *image_ref(struct image *image) {
	if (image) {
		cache_ref(&stored_image_of(image)->entry);
	}
	return image;
}

void image_unref(struct image *image) {
	if (image) {
		cache_unref(&stored_image_of(image)->entry);
	}
}
