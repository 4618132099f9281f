#include "images/png_encoder.h"

#include <png.h>

#define SMALL_PIXELS (32 << 10)

struct png_encoder {
	png_structp png;
	png_infop info;
	int rows_left;
};

static void *allocate(png_structp png, png_alloc_size_t bytes) {
	return budget_alloc(png_get_mem_ptr(png), bytes);
}

static void release(png_structp png, void *block) {
	budget_free(block);
}

static void handle_error(png_structp png, const char *message) {
	png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message) {
}

static void take_bytes(png_structp png, uint8_t *bytes, size_t count) {
	buffer_append(png_get_io_ptr(png), bytes, count);
}

static bool write_header(struct png_encoder *encoder, struct buffer *out, int width, int height) {
	if (setjmp(png_jmpbuf(encoder->png))) {
		return false;
	}
	png_set_write_fn(encoder->png, out, take_bytes, NULL);
	png_set_IHDR(encoder->png, encoder->info, width, height, 8, PNG_COLOR_TYPE_RGB,
	             PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
	/*
	 * Screens are flat colour and gradients, where one filter and a low level lose little and are
	 * much quicker. A small part is mostly a value's digits, whose few colours repeat best
	 * unfiltered.
	 */
	bool is_small = (int64_t)width * height <= SMALL_PIXELS;
	png_set_filter(encoder->png, PNG_FILTER_TYPE_BASE, is_small ? PNG_FILTER_NONE : PNG_FILTER_UP);
	png_set_compression_level(encoder->png, is_small ? 9 : 4);
	png_write_info(encoder->png, encoder->info);
	return true;
}

struct png_encoder *png_encoder_create(struct budget *budget, struct buffer *out, int width,
                                       int height, struct error *error) {
	struct png_encoder *encoder = budget_alloc(budget, sizeof *encoder);
	if (encoder) {
		*encoder = (struct png_encoder){.rows_left = height};
		encoder->png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, NULL, handle_error,
		                                         ignore_warning, budget, allocate, release);
		encoder->info = png_create_info_struct(encoder->png);
	}
	if (!encoder || !encoder->info || !write_header(encoder, out, width, height)) {
		png_encoder_destroy(encoder);
		error_no_memory(error);
		return NULL;
	}
	return encoder;
}

void png_encoder_destroy(struct png_encoder *encoder) {
	if (encoder) {
		png_destroy_write_struct(&encoder->png, &encoder->info);
		budget_free(encoder);
	}
}

bool png_encoder_add_row(struct png_encoder *encoder, const uint8_t *row) {
	if (setjmp(png_jmpbuf(encoder->png))) {
		return false;
	}
	png_write_row(encoder->png, row);
	if (--encoder->rows_left == 0) {
		png_write_end(encoder->png, NULL);
	}
	return true;
}
