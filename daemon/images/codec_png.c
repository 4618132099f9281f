#include <png.h>
#include <string.h>

#include "images/codec.h"
#include "images/exif.h"

/* The header chunk is the first, so its fields lie at fixed places. */
#define HEADER_NAME_OFFSET 12
#define WIDTH_OFFSET 16
#define HEIGHT_OFFSET 20

#define SIGNATURE_BYTES 8

/* A chunk has its length and its name before its content, and a checksum after. */
#define CHUNK_HEADER_BYTES 8
#define CHUNK_FRAME_BYTES 12

struct reader {
	struct decoding *decoding;
	size_t offset;
	bool no_memory, cut_short;
	uint32_t *pixels;
	struct buffer *icc; /* If it is set, the colour profile is read and the pixels are not. */
};

/* EXIF data may follow the pixels, where libpng would find it only after decoding them. */
static void find_metadata(struct image *image) {
	bool has_exif = false;
	for (size_t at = SIGNATURE_BYTES, length; image->length - at >= CHUNK_FRAME_BYTES;
	     at += CHUNK_FRAME_BYTES + length) {
		const uint8_t *chunk = image->bytes + at;
		if ((length = png_get_uint_32(chunk)) > image->length - at - CHUNK_FRAME_BYTES) {
			return;
		}
		image->has_profile |= memcmp(chunk + 4, "iCCP", 4) == 0;
		if (!has_exif && (has_exif = memcmp(chunk + 4, "eXIf", 4) == 0)) {
			image->orientation = exif_orientation(chunk + CHUNK_HEADER_BYTES, length);
		}
	}
}

static bool probe(struct image *image, struct budget *budget, struct error *error) {
	if (image->length < HEIGHT_OFFSET + 4) {
		return codec_cut_short(image, error);
	}
	if (memcmp(image->bytes + HEADER_NAME_OFFSET, "IHDR", 4) != 0) {
		return codec_damaged(image, "it has no header", error);
	}
	image->width = MIN(png_get_uint_32(image->bytes + WIDTH_OFFSET), PNG_UINT_31_MAX);
	image->height = MIN(png_get_uint_32(image->bytes + HEIGHT_OFFSET), PNG_UINT_31_MAX);
	find_metadata(image);
	return true;
}

static void fail(png_structp png, png_const_charp reason) {
	const struct reader *reader = png_get_error_ptr(png);
	const struct decoding *decoding = reader->decoding;
	if (reader->no_memory) {
		error_no_memory(decoding->error);
	} else if (reader->cut_short) {
		codec_cut_short(decoding->image, decoding->error);
	} else {
		codec_damaged(decoding->image, reason, decoding->error);
	}
	png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
}

static png_voidp allocate(png_structp png, png_alloc_size_t bytes) {
	struct reader *reader = png_get_mem_ptr(png);
	void *block = budget_alloc(reader->decoding->budget, bytes);
	reader->no_memory |= !block;
	return block;
}

static void release(png_structp png, png_voidp block) {
	budget_free(block);
}

static void read_bytes(png_structp png, png_bytep to, size_t count) {
	struct reader *reader = png_get_io_ptr(png);
	const struct image *image = reader->decoding->image;
	if (count > image->length - reader->offset) {
		reader->cut_short = true;
		png_error(png, "");
	}
	memcpy(to, image->bytes + reader->offset, count);
	reader->offset += count;
}

/* Returns the number of passes. */
static int ask_for_argb(png_structp png, png_infop info) {
	png_read_info(png, info);
	png_set_expand(png);
	png_set_scale_16(png);
	png_set_gray_to_rgb(png);
	png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
	png_set_bgr(png);
	int passes = png_set_interlace_handling(png);
	png_read_update_info(png, info);
	return passes;
}

static bool read_rows(struct reader *reader, png_structp png, png_infop info) {
	struct decoding *decoding = reader->decoding;
	int width = image_stored_width(decoding->image), height = image_stored_height(decoding->image);
	int passes = ask_for_argb(png, info);
	/* An interlaced file finishes no row before its last pass, so all of them must be kept. */
	size_t stride = passes > 1 && decoding->view ? width : 0;
	reader->pixels =
		budget_calloc(decoding->budget, stride * (height - 1) + width, sizeof(uint32_t));
	if (!reader->pixels) {
		return error_no_memory(decoding->error);
	}
	if (!decoding_begin(decoding, width, height, (struct point){1, 1})) {
		return false;
	}
	while (passes--) {
		for (int y = 0; y < height; y++) {
			uint32_t *row = reader->pixels + y * stride;
			png_read_row(png, (png_bytep)row, NULL);
			if (!passes && decoding->view) {
				premultiply(row, width);
				decoding_add_row(decoding, row);
			}
		}
	}
	return true;
}

static bool read_icc(struct reader *reader, png_structp png, png_infop info) {
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
	png_read_info(png, info);
	png_bytep bytes;
	png_uint_32 length;
	if (png_get_iCCP(png, info, &(png_charp){0}, &(int){0}, &bytes, &length)) {
		buffer_append(reader->icc, bytes, length);
	}
	return true;
}

/* Optional chunks are skipped, gamma among them. */
static bool read_guarded(struct reader *reader, png_structp png, png_infop info) {
	if (setjmp(png_jmpbuf(png))) {
		return false;
	}
	png_set_read_fn(png, reader, read_bytes);
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	return reader->icc ? read_icc(reader, png, info) : read_rows(reader, png, info);
}

static bool read_file(struct reader *reader) {
	png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, reader, fail, ignore_warning,
	                                           reader, allocate, release);
	png_infop info = png_create_info_struct(png);
	bool done = info ? read_guarded(reader, png, info) : error_no_memory(reader->decoding->error);
	png_destroy_read_struct(&png, &info, NULL);
	budget_free(reader->pixels);
	return done;
}

static bool decode(struct decoding *decoding) {
	return read_file(&(struct reader){decoding});
}

static void read_profile(const struct image *image, struct budget *budget, struct buffer *icc) {
	struct reader reader = {&(struct decoding){budget, image, .error = &(struct error){0}},
	                        .icc = icc};
	read_file(&reader);
	icc->failed |= reader.no_memory;
}

const struct codec codec_png = {probe, decode, .read_profile = read_profile};
