#include "images/codec.h"

#include "images/sniff.h"

/* A few milliseconds' work. A file's length counts too, since it can hold more than it shows. */
#define QUICK_PIXELS (256 << 10)
#define QUICK_FILE_BYTES (32 << 10)

const struct codec *codec_of(const struct image *image) {
	static const struct codec *const codecs[] = {
		[IMAGE_RGB] = &codec_raw, [IMAGE_RGBA] = &codec_raw,  [IMAGE_GRAY] = &codec_raw,
		[IMAGE_PNG] = &codec_png, [IMAGE_JPEG] = &codec_jpeg, [IMAGE_WEBP] = &codec_webp,
		[IMAGE_GIF] = &codec_gif,
	};
	return codecs[image->format];
}

bool codec_probe(struct image *image, struct budget *budget, struct error *error) {
	if (!codec_of(image)->probe(image, budget, error)) {
		return false;
	}
	if (image->orientation & ORIENTATION_TRANSPOSE) {
		int width = image->height;
		image->height = image->width;
		image->width = width;
	}
	return true;
}

/* The time that it takes to open a colour profile does not follow from its length. */
bool codec_is_quick(const struct image *image) {
	return (int64_t)image->width * image->height <= QUICK_PIXELS && !image->has_profile &&
	       (image_is_raw(image) || image->length <= QUICK_FILE_BYTES);
}

bool codec_open_profile(struct color_profile **profile, const struct image *image,
                        struct budget *budget) {
	*profile = NULL;
	if (!image->has_profile) {
		return true;
	}
	struct buffer icc = budget_buffer(budget);
	codec_of(image)->read_profile(image, budget, &icc);
	bool opened =
		!icc.failed && (!icc.length || color_profile_open(profile, icc.data, icc.length, budget));
	buffer_finish(&icc);
	return opened;
}

/* Colours are converted after scaling, when there are fewer pixels. */
static struct bitmap *take_result(struct decoding *decoding) {
	struct bitmap *bitmap = downscaler_result(decoding->downscaler);
	color_profile_convert(decoding->profile, bitmap);
	return bitmap;
}

bool codec_decode(const struct image *image, const struct image_view *view, struct budget *budget,
                  struct bitmap **bitmap, struct error *error) {
	struct decoding decoding = {budget, image, view, error};
	if (view && !codec_open_profile(&decoding.profile, image, budget)) {
		return error_no_memory(error);
	}
	bool decoded = codec_of(image)->decode(&decoding);
	if (decoded && view) {
		*bitmap = take_result(&decoding);
	}
	downscaler_destroy(decoding.downscaler);
	color_profile_close(decoding.profile);
	return decoded;
}

struct bitmap *codec_view_canvas(const struct image *image, const uint32_t *canvas,
                                 const struct image_view *view, struct color_profile *profile,
                                 struct budget *budget) {
	struct error error;
	struct decoding decoding = {budget, image, view, &error, .profile = profile};
	if (!decoding_add_all(&decoding, canvas, image_stored_width(image),
	                      image_stored_height(image))) {
		return NULL;
	}
	struct bitmap *bitmap = take_result(&decoding);
	downscaler_destroy(decoding.downscaler);
	return bitmap;
}

bool decoding_begin(struct decoding *decoding, int width, int height, struct point scale) {
	if (!decoding->view) {
		return true;
	}
	struct image_view view = *decoding->view;
	view.crop = matrix_apply_rect(matrix_scaling(scale.x, scale.y), view.crop);
	decoding->downscaler =
		downscaler_create(decoding->budget, &view, width, height, decoding->image->orientation);
	return decoding->downscaler || error_no_memory(decoding->error);
}

void decoding_add_row(struct decoding *decoding, const uint32_t *row) {
	if (decoding->downscaler) {
		downscaler_add_row(decoding->downscaler, row);
	}
}

bool decoding_add_all(struct decoding *decoding, const uint32_t *pixels, int width, int height) {
	const struct image *image = decoding->image;
	bool transposed = image->orientation & ORIENTATION_TRANSPOSE;
	struct point scale = {(double)(transposed ? height : width) / image->width,
	                      (double)(transposed ? width : height) / image->height};
	if (!decoding_begin(decoding, width, height, scale)) {
		return false;
	}
	for (int y = 0; y < height; y++) {
		decoding_add_row(decoding, pixels + (size_t)y * width);
	}
	return true;
}

bool decoding_add_first_frame(struct decoding *decoding) {
	const struct image *image = decoding->image;
	struct animation *animation = codec_of(image)->open(image, decoding->budget, decoding->error);
	if (!animation) {
		return false;
	}
	enum frame_status status = animation->advance(animation, decoding->error);
	if (status == FRAME_NONE) {
		codec_damaged(image, "it has no frame", decoding->error);
	}
	bool decoded = status == FRAME_READY &&
	               decoding_add_all(decoding, animation->canvas, image_stored_width(image),
	                                image_stored_height(image));
	animation->destroy(animation);
	return decoded;
}

double decoding_min_scale(const struct decoding *decoding) {
	const struct image_view *view = decoding->view;
	if (!view) {
		return 0;
	}
	return view->nearest ? 1 : fmax(view->width / view->crop.w, view->height / view->crop.h);
}

bool codec_cut_short(const struct image *image, struct error *error) {
	return error_set(error, ERROR_BAD_IMAGE, "data",
	                 "the %s is cut short after %zu bytes: fetch it again, or wait until it has "
	                 "been written",
	                 image_format_name(image->format), image->length);
}

bool codec_damaged(const struct image *image, const char *reason, struct error *error) {
	return error_set(error, ERROR_BAD_IMAGE, "data",
	                 "the %s cannot be read (%s): fetch or export it again",
	                 image_format_name(image->format), reason);
}

void premultiply(uint32_t *pixels, size_t count) {
	for (size_t i = 0; i < count; i++) {
		uint32_t alpha = pixels[i] >> 24, pixel = alpha << 24;
		if (alpha == 255) {
			continue;
		}
		for (int shift = 0; shift < 24; shift += 8) {
			pixel |= ((pixels[i] >> shift & 0xff) * alpha + 128) * 257 >> 16 << shift;
		}
		pixels[i] = pixel;
	}
}
