#pragma once

#include "base/budget.h"
#include "images/color_profile.h"
#include "images/downscaler.h"

/* One pass over an image, on any thread. */
struct decoding {
	struct budget *budget;
	const struct image *image;
	const struct image_view *view; /* NULL if the pass only checks the file. */
	struct error *error;
	struct downscaler *downscaler;
	struct color_profile *profile;
};

enum frame_status {
	FRAME_READY,
	FRAME_NONE, /* The last loop has ended. The canvas stays. */
	FRAME_FAILED,
};

/* An image that is put together on a canvas, a frame at a time. A codec extends it. */
struct animation {
	enum frame_status (*advance)(struct animation *animation, struct error *error);
	void (*destroy)(struct animation *animation);
	const uint32_t *canvas; /* Premultiplied, and of the image's stored size. */
	double delay;           /* How long the file says that this frame shows. */
};

struct codec {
	/* Fills in the image, with its stored size. It takes no memory that depends on that size. */
	bool (*probe)(struct image *image, struct budget *budget, struct error *error);
	/* Calls decoding_begin, and then decoding_add_row for every row. */
	bool (*decode)(struct decoding *decoding);
	/* For the formats that can be animated. No frame is read yet. */
	struct animation *(*open)(const struct image *image, struct budget *budget,
	                          struct error *error);
	/* Appends the ICC profile of an image that has one, or as much of it as can be read. */
	void (*read_profile)(const struct image *image, struct budget *budget, struct buffer *icc);
};

extern const struct codec codec_raw, codec_png, codec_jpeg, codec_webp, codec_gif;

const struct codec *codec_of(const struct image *image);

/* Fills in an image from its format and bytes. */
bool codec_probe(struct image *image, struct budget *budget, struct error *error);

/* The size of the rows in the file, before they are turned upright. */
static inline int image_stored_width(const struct image *image) {
	return image->orientation & ORIENTATION_TRANSPOSE ? image->height : image->width;
}

static inline int image_stored_height(const struct image *image) {
	return image->orientation & ORIENTATION_TRANSPOSE ? image->width : image->height;
}

/* As color_profile_open, for the profile that the image embeds, if any. */
bool codec_open_profile(struct color_profile **profile, const struct image *image,
                        struct budget *budget);

/* `*bitmap` gets a reference, unless `view` is NULL. */
bool codec_decode(const struct image *image, const struct image_view *view, struct budget *budget,
                  struct bitmap **bitmap, struct error *error);

/* A reference to a view of an animation's canvas. NULL when out of memory. */
struct bitmap *codec_view_canvas(const struct image *image, const uint32_t *canvas,
                                 const struct image_view *view, struct color_profile *profile,
                                 struct budget *budget);

/* Whether a decode takes so little time that the loop can do it itself. */
bool codec_is_quick(const struct image *image);

/* The rows to come have this size, and show the image at `scale` times its own, on each upright
 * axis. */
bool decoding_begin(struct decoding *decoding, int width, int height, struct point scale);
void decoding_add_row(struct decoding *decoding, const uint32_t *row);

/* Both steps at once, for a whole picture. */
bool decoding_add_all(struct decoding *decoding, const uint32_t *pixels, int width, int height);

/* Decodes an animation's first frame. */
bool decoding_add_first_frame(struct decoding *decoding);

/* The least scale at which the image still has a pixel for each of the view's. */
double decoding_min_scale(const struct decoding *decoding);

/* These set the error, and return false. */
bool codec_cut_short(const struct image *image, struct error *error);
bool codec_damaged(const struct image *image, const char *reason, struct error *error);

/* In place, from 0xAARRGGBB. */
void premultiply(uint32_t *pixels, size_t count);
