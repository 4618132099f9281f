#include "state/canvas_png.h"

#include <png.h>
#include <stdlib.h>

/* 0xAARRGGBB, as libpng calls it. */
#define PIXEL_FORMAT (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB)
#define MAX_SIDE 16384

bool canvas_png_encode(struct buffer *out, const struct surface *pixels) {
	png_image png = {.version = PNG_IMAGE_VERSION,
	                 .width = pixels->area.x1,
	                 .height = box_height(pixels->area),
	                 .format = PIXEL_FORMAT};
	/* Room for the worst; only what is used becomes resident. */
	png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(png);
	char *room = buffer_reserve(out, length);
	if (!room || !png_image_write_to_memory(&png, room, &length, false, pixels->pixels, 0, NULL)) {
		return false;
	}
	out->length += length;
	return true;
}

bool canvas_png_decode(struct surface *pixels, const struct buffer *file, struct error *error) {
	png_image png = {.version = PNG_IMAGE_VERSION};
	*pixels = (struct surface){0};
	if (png_image_begin_read_from_memory(&png, file->data, file->length) &&
	    MAX(png.width, png.height) <= MAX_SIDE) {
		png.format = PIXEL_FORMAT;
		*pixels = (struct surface){malloc((size_t)png.width * png.height * sizeof(uint32_t)),
		                           png.width,
		                           {0, 0, (int)png.width, (int)png.height}};
	}
	bool decoded = pixels->pixels && png_image_finish_read(&png, NULL, pixels->pixels, 0, NULL);
	png_image_free(&png);
	return decoded || error_set(error, ERROR_BAD_IMAGE, NULL, "the canvas: %s",
	                            *png.message ? png.message : "it is too large");
}
