#include "images/codec.h"

static void convert(const struct image *image, const uint8_t *from, uint32_t *to) {
	int step = image_raw_pixel_bytes(image->format);
	for (int x = 0; x < image->width; x++, from += step) {
		uint32_t alpha = image->format == IMAGE_RGBA ? from[3] : 255;
		uint32_t color = step == 1 ? from[0] * 0x010101 : from[0] << 16 | from[1] << 8 | from[2];
		to[x] = alpha << 24 | color;
	}
	if (image->format == IMAGE_RGBA) {
		premultiply(to, image->width);
	}
}

static bool decode(struct decoding *decoding) {
	const struct image *image = decoding->image;
	if (!decoding_begin(decoding, image->width, image->height, (struct point){1, 1})) {
		return false;
	}
	uint32_t *row = budget_calloc(decoding->budget, image->width, sizeof *row);
	if (!row) {
		return error_no_memory(decoding->error);
	}
	for (int y = 0; y < image->height; y++) {
		convert(image, image->bytes + image->length / image->height * y, row);
		decoding_add_row(decoding, row);
	}
	budget_free(row);
	return true;
}

const struct codec codec_raw = {.decode = decode};
