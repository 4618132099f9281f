#pragma once

#include "protocol/error.h"
#include "raster/drawing.h"

struct worker;

/* The store of every image, and of what has been decoded from each. */
struct images;

/*
 * `ready` is called on the loop when work that answered IMAGE_PENDING has ended. Asking again then
 * finds its result, even with an image that was made anew from the same bytes.
 */
struct images *images_create(struct budget *budget, struct worker *worker, void (*ready)(void *),
                             void *data);

/* The worker must have been drained, and every image released. */
void images_destroy(struct images *images);

/* The raw ones are in the order of the protocol's keywords. */
enum image_format {
	IMAGE_RGB,
	IMAGE_RGBA,
	IMAGE_GRAY,
	IMAGE_PNG,
	IMAGE_JPEG,
	IMAGE_WEBP,
	IMAGE_GIF,
};

/* What turns the rows that a file stores into the upright picture. The flips come first. */
enum orientation {
	ORIENTATION_UPRIGHT = 0,
	ORIENTATION_FLIP_X = 1,
	ORIENTATION_FLIP_Y = 2,
	ORIENTATION_TRANSPOSE = 4,
};

/* A file, or raw pixels, as the client sent them. It never changes; equal bytes share one. */
struct image {
	enum image_format format;
	int width, height; /* After turning it upright. */
	bool animated;
	const uint8_t *bytes;
	size_t length;
	enum orientation orientation;
	bool has_profile; /* It embeds an ICC colour profile. */
};

static inline bool image_is_raw(const struct image *image) {
	return image->format < IMAGE_PNG;
}

static inline int image_raw_pixel_bytes(enum image_format format) {
	return format == IMAGE_GRAY ? 1 : format == IMAGE_RGB ? 3 : 4;
}

/* Both copy the bytes and give one reference. Of a file, only the header is checked. */
struct image *image_from_file(struct images *images, const void *bytes, size_t length,
                              struct error *error);
struct image *image_from_pixels(struct images *images, enum image_format format, int width,
                                int height, const void *bytes, size_t length, struct error *error);

/* Both take NULL. */
struct image *image_ref(struct image *image);
void image_unref(struct image *image);

enum image_status {
	IMAGE_READY,
	IMAGE_FAILED,  /* The error says why. */
	IMAGE_PENDING, /* The worker has it. Nothing was drawn: ask again after `ready`. */
};

/* Reads the whole file to check that it is valid, and keeps no pixels. */
enum image_status image_verify(struct image *image, struct error *error);

/* A part of the upright image, and the size to shrink it to. It is never enlarged. */
struct image_view {
	struct rect crop;
	int width, height;
	bool nearest; /* Otherwise each pixel is the average of the area that it covers. */
};

/* All of it at its own size, as a pattern needs. */
static inline struct image_view image_whole(const struct image *image) {
	return (struct image_view){{0, 0, image->width, image->height}, image->width, image->height};
}

/* When READY, the caller has a reference to `*bitmap`. Of an animation it is the first frame. */
enum image_status image_render(struct image *image, const struct image_view *view,
                               struct bitmap **bitmap, struct error *error);

/* In the order of the protocol's keywords. */
enum image_fit {
	IMAGE_CONTAIN,
	IMAGE_COVER,
	IMAGE_STRETCH,
};

struct image_placement {
	struct rect rect; /* With y down, under the pen's transform. */
	enum image_fit fit;
	bool nearest;
	bool moving; /* It will soon be elsewhere, so pixels decoded for another size may be reused. */
};

/* Decodes what will show, no larger than it will show, and adds it. The pen's paint is unused. */
enum image_status image_draw(struct drawing *drawing, const struct pen *pen, struct image *image,
                             const struct image_placement *placement, struct error *error);

/* One object's position in an animated image. */
struct player;

/* It takes a reference to the image. NULL when out of memory. */
struct player *player_create(struct image *image);
/* Takes NULL. */
void player_destroy(struct player *player);

/*
 * As image_draw, with the frame that is due at `now`; frames are never skipped. `*next` is when to
 * draw again, on the scale of `now`, or NEVER once the last loop has ended.
 */
enum image_status player_draw(struct drawing *drawing, const struct pen *pen, struct player *player,
                              const struct image_placement *placement, double now, double *next,
                              struct error *error);
