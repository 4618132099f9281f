#pragma once

#include "base/budget.h"
#include "images/downscaler.h"

/* One pass over an image, on any thread. */
struct decoding {
	struct budget *budget;
	const struct image *image;
	const struct image_view *view; /* NULL if the pass only checks the file. */
	struct error *error;
	struct downscaler *downscaler;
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
	const uint32_t *canvas; /* Premultiplied, and of the image's size. */
	double delay;           /* How long the file says that this frame shows. */
};

struct codec {
	/* Sets the size and `animated`, from the bytes. It takes no memory that depends on the size. */
	bool (*probe)(struct image *image, struct budget *budget, struct error *error);
	/* Calls decoding_begin, and then decoding_add_row for every row. */
	bool (*decode)(struct decoding *decoding);
	/* For the formats that can be animated. No frame is read yet. */
	struct animation *(*open)(const struct image *image, struct budget *budget,
	                          struct error *error);
};

extern const struct codec codec_raw, codec_png, codec_jpeg, codec_webp, codec_gif;

const struct codec *codec_of(const struct image *image);

/* `*bitmap` gets a reference, unless `view` is NULL. */
bool codec_decode(const struct image *image, const struct image_view *view, struct budget *budget,
                  struct bitmap **bitmap, struct error *error);

/* A reference to a view of an animation's canvas. NULL when out of memory. */
struct bitmap *codec_view_canvas(const struct image *image, const uint32_t *canvas,
                                 const struct image_view *view, struct budget *budget);

/* Whether a decode takes so little time that the loop can do it itself. */
bool codec_is_quick(const struct image *image);

/* The rows to come have this size, and show the image at `scale` times its own, on each axis. */
bool decoding_begin(struct decoding *decoding, int width, int height, struct point scale,
                    enum orientation orientation);
void decoding_add_row(struct decoding *decoding, const uint32_t *row);

/* Both steps at once, for a whole upright picture. */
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
