#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "images/codec.h"
#include "images/exif.h"

/* Encoders write about ten scans. Each is a pass over the whole picture, however few bytes it has.
 */
#define MAX_SCANS 100

/* What libjpeg keeps for each column of each component: a few rows of blocks, as samples. */
#define BYTES_PER_COLUMN 64

struct reader {
	struct jpeg_decompress_struct jpeg;
	struct jpeg_error_mgr errors;
	struct jpeg_progress_mgr progress;
	jmp_buf escape;
	struct decoding *decoding;
	bool ran_out, has_exif, has_profile;
	struct buffer *icc; /* Takes the colour profile, unless it is NULL. */
	enum orientation orientation;
	size_t charged_bytes;
	uint32_t *row;
};

static void fail(j_common_ptr jpeg) {
	struct reader *reader = jpeg->client_data;
	const struct decoding *decoding = reader->decoding;
	char reason[JMSG_LENGTH_MAX];
	jpeg->err->format_message(jpeg, reason);
	if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY) {
		error_no_memory(decoding->error);
	} else if (reader->ran_out) {
		codec_cut_short(decoding->image, decoding->error);
	} else {
		codec_damaged(decoding->image, reason, decoding->error);
	}
	longjmp(reader->escape, 1);
}

/* Cameras write stray bytes and leave out the end marker. Only missing pixels are an error. */
static void handle_warning(j_common_ptr jpeg, int level) {
	struct reader *reader = jpeg->client_data;
	int code = jpeg->err->msg_code;
	reader->ran_out |= code == JWRN_JPEG_EOF;
	if (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC ||
	    (reader->ran_out && (reader->jpeg.progressive_mode || reader->jpeg.arith_code))) {
		fail(jpeg);
	}
}

static void count_scans(j_common_ptr jpeg) {
	struct reader *reader = jpeg->client_data;
	if (reader->jpeg.input_scan_number > MAX_SCANS) {
		error_set(reader->decoding->error, ERROR_LIMIT, "data", "a JPEG may have at most %d scans",
		          MAX_SCANS);
		longjmp(reader->escape, 1);
	}
}

/* Gives a segment's content where it lies: libjpeg would copy every one, of any number. */
static const uint8_t *take_segment(j_decompress_ptr jpeg, size_t *content_bytes) {
	struct reader *reader = jpeg->client_data;
	const uint8_t *bytes = jpeg->src->next_input_byte;
	size_t left = jpeg->src->bytes_in_buffer, length = left < 2 ? 2 : bytes[0] << 8 | bytes[1];
	if (length > left) {
		reader->ran_out = true;
		fail((j_common_ptr)jpeg);
	}
	length = MAX(length, 2);
	jpeg->src->skip_input_data(jpeg, length);
	*content_bytes = length - 2;
	return bytes + 2;
}

static boolean read_app1(j_decompress_ptr jpeg) {
	struct reader *reader = jpeg->client_data;
	size_t length;
	const uint8_t *bytes = take_segment(jpeg, &length);
	if (!reader->has_exif && length > 6 && memcmp(bytes, "Exif\0", 6) == 0) {
		reader->has_exif = true;
		reader->orientation = exif_orientation(bytes, length);
	}
	return TRUE;
}

/* A long profile is split over segments. Each has the name, its own number and their count. */
static boolean read_app2(j_decompress_ptr jpeg) {
	static const char name[] = "ICC_PROFILE";
	struct reader *reader = jpeg->client_data;
	size_t length, header_bytes = sizeof name + 2;
	const uint8_t *bytes = take_segment(jpeg, &length);
	if (length > header_bytes && memcmp(bytes, name, sizeof name) == 0) {
		reader->has_profile = true;
		if (reader->icc) {
			buffer_append(reader->icc, bytes + header_bytes, length - header_bytes);
		}
	}
	return TRUE;
}

static void read_header(struct reader *reader) {
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	jpeg_create_decompress(jpeg);
	jpeg->progress = &reader->progress;
	jpeg_mem_src(jpeg, reader->decoding->image->bytes, reader->decoding->image->length);
	jpeg_set_marker_processor(jpeg, JPEG_APP0 + 1, read_app1);
	jpeg_set_marker_processor(jpeg, JPEG_APP0 + 2, read_app2);
	jpeg_read_header(jpeg, TRUE);
	reader->has_exif = true; /* EXIF data after the first scan is ignored. */
}

/* A file with several scans keeps every coefficient until the last, whatever the scale. */
static size_t library_bytes(struct jpeg_decompress_struct *jpeg) {
	size_t bytes = (size_t)jpeg->image_width * jpeg->num_components * BYTES_PER_COLUMN;
	for (int i = 0; jpeg_has_multiple_scans(jpeg) && i < jpeg->num_components; i++) {
		const jpeg_component_info *part = &jpeg->comp_info[i];
		bytes += (size_t)part->width_in_blocks * part->height_in_blocks * sizeof(JBLOCK);
	}
	return bytes;
}

/* Adobe's programs, which made nearly all such files, store the inks inverted. */
static void convert_inks(const struct color_profile *profile, uint32_t *row, int width,
                         bool inverted) {
	for (int x = 0; inverted && x < width; x++) {
		row[x] = ~row[x];
	}
	if (color_profile_convert_inks(profile, row, width)) {
		return;
	}
	for (int x = 0; x < width; x++) {
		uint32_t light = ~row[x];
		row[x] = (light & 0xff00ff00) | (light & 0xff) << 16 | (light >> 16 & 0xff);
	}
	/* Black darkens the other three just as alpha would. */
	premultiply(row, width);
	for (int x = 0; x < width; x++) {
		row[x] |= 0xff000000;
	}
}

static bool prepare_output(struct reader *reader) {
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	struct decoding *decoding = reader->decoding;
	jpeg->scale_num = 1;
	jpeg->scale_denom = 8;
	while (jpeg->scale_denom > 1 && decoding_min_scale(decoding) * jpeg->scale_denom > 1) {
		jpeg->scale_denom /= 2;
	}
	if (jpeg->out_color_space != JCS_CMYK) {
		jpeg->out_color_space = JCS_EXT_BGRA;
	}
	jpeg_calc_output_dimensions(jpeg);
	size_t bytes = library_bytes(jpeg);
	if (!budget_charge(decoding->budget, bytes)) {
		return error_no_memory(decoding->error);
	}
	reader->charged_bytes = bytes;
	if (!(reader->row = budget_calloc(decoding->budget, jpeg->output_width, sizeof(uint32_t)))) {
		return error_no_memory(decoding->error);
	}
	double scale = 1.0 / jpeg->scale_denom;
	return decoding_begin(decoding, jpeg->output_width, jpeg->output_height,
	                      (struct point){scale, scale});
}

static bool read_rows(struct reader *reader) {
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	if (!prepare_output(reader)) {
		return false;
	}
	jpeg_start_decompress(jpeg);
	while (jpeg->output_scanline < jpeg->output_height) {
		jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)reader->row}, 1);
		if (jpeg->out_color_space == JCS_CMYK) {
			convert_inks(reader->decoding->profile, reader->row, jpeg->output_width,
			             jpeg->saw_Adobe_marker);
		}
		decoding_add_row(reader->decoding, reader->row);
	}
	return true;
}

static bool read_guarded(struct reader *reader, bool header_only) {
	if (setjmp(reader->escape)) {
		return false;
	}
	read_header(reader);
	return header_only || read_rows(reader);
}

static bool read_file(struct reader *reader, bool header_only) {
	reader->jpeg.client_data = reader;
	reader->jpeg.err = jpeg_std_error(&reader->errors);
	reader->errors.error_exit = fail;
	reader->errors.emit_message = handle_warning;
	reader->progress.progress_monitor = count_scans;
	bool done = read_guarded(reader, header_only);
	jpeg_destroy_decompress(&reader->jpeg);
	budget_refund(reader->decoding->budget, reader->charged_bytes);
	budget_free(reader->row);
	return done;
}

static bool probe(struct image *image, struct budget *budget, struct error *error) {
	struct reader reader = {.decoding = &(struct decoding){budget, image, .error = error}};
	if (!read_file(&reader, true)) {
		return false;
	}
	image->width = reader.jpeg.image_width;
	image->height = reader.jpeg.image_height;
	image->orientation = reader.orientation;
	image->has_profile = reader.has_profile;
	return true;
}

static bool decode(struct decoding *decoding) {
	return read_file(&(struct reader){.decoding = decoding}, false);
}

static void read_profile(const struct image *image, struct budget *budget, struct buffer *icc) {
	struct decoding decoding = {budget, image, .error = &(struct error){0}};
	read_file(&(struct reader){.decoding = &decoding, .icc = icc}, true);
	icc->failed |= error_is_no_memory(decoding.error);
}

const struct codec codec_jpeg = {probe, decode, .read_profile = read_profile};
