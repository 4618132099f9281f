#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "images/codec.h"
#include "images/exif.h"

/* libwebp has no hook for its memory, so it is charged by estimate, in bytes for each pixel. */
#define LOSSLESS_BYTES 5
#define ALPHA_BYTES 2
#define ANIMATION_BYTES (2 * 4 + LOSSLESS_BYTES)

/* libwebp's list of frames can be this many times the size of the file. */
#define INDEX_GROWTH 2

#define RIFF_HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

#define FORMAT_LOSSLESS 2
#define MAX_FACTOR 8

struct webp_animation {
	struct animation base;
	struct budget *budget;
	const struct image *image;
	size_t charged_bytes;
	WebPAnimDecoder *decoder;
	uint32_t plays, max_plays;
	int end_ms;
};

static bool check(const struct image *image, VP8StatusCode status, struct error *error) {
	switch (status) {
	case VP8_STATUS_OK:
		return true;
	case VP8_STATUS_OUT_OF_MEMORY:
		return error_no_memory(error);
	case VP8_STATUS_NOT_ENOUGH_DATA:
	case VP8_STATUS_SUSPENDED:
		return codec_cut_short(image, error);
	default:
		return codec_damaged(image, "its bitstream is invalid", error);
	}
}

/* The file and each chunk in it start with a name and then a length. */
static size_t chunk_length(const uint8_t *chunk) {
	return chunk[4] | chunk[5] << 8 | chunk[6] << 16 | (uint32_t)chunk[7] << 24;
}

/* Its size is 0 if there is none. libwebp's demuxer would first build a list of every frame. */
static WebPData find_chunk(const struct image *image, const char *name) {
	for (size_t at = RIFF_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= image->length;) {
		const uint8_t *chunk = image->bytes + at;
		size_t length = chunk_length(chunk);
		if (length > image->length - at - CHUNK_HEADER_BYTES) {
			break;
		}
		if (memcmp(chunk, name, 4) == 0) {
			return (WebPData){chunk + CHUNK_HEADER_BYTES, length};
		}
		at += CHUNK_HEADER_BYTES + length + length % 2;
	}
	return (WebPData){0};
}

static void read_profile(const struct image *image, struct budget *budget, struct buffer *icc) {
	WebPData chunk = find_chunk(image, "ICCP");
	buffer_append(icc, chunk.bytes, chunk.size);
}

static bool probe(struct image *image, struct budget *budget, struct error *error) {
	WebPBitstreamFeatures features;
	if (!check(image, WebPGetFeatures(image->bytes, image->length, &features), error)) {
		return false;
	}
	if (chunk_length(image->bytes) > image->length - CHUNK_HEADER_BYTES) {
		return codec_cut_short(image, error);
	}
	image->width = features.width;
	image->height = features.height;
	image->animated = features.has_animation;
	image->has_profile = find_chunk(image, "ICCP").size;
	WebPData exif = find_chunk(image, "EXIF");
	image->orientation = exif.size ? exif_orientation(exif.bytes, exif.size) : ORIENTATION_UPRIGHT;
	return true;
}

/* libwebp shrinks part of the way: by an even factor, at which its plain average makes no bands. */
static void choose_size(const struct decoding *decoding, WebPDecoderConfig *config) {
	double factor = 2 * floor(0.5 / fmax(2 * decoding_min_scale(decoding), 1.0 / MAX_FACTOR));
	int width = config->input.width, height = config->input.height;
	if (factor > 0) {
		config->options.use_scaling = true;
		width = config->options.scaled_width = MAX(lround(width / factor), 1);
		height = config->options.scaled_height = MAX(lround(height / factor), 1);
	}
	config->output = (WebPDecBuffer){
		.colorspace = MODE_bgrA,
		.width = width,
		.height = height,
		.is_external_memory = true,
		.u.RGBA = {.stride = width * sizeof(uint32_t), .size = sizeof(uint32_t) * width * height},
	};
}

static bool decode_still(struct decoding *decoding, WebPDecoderConfig *config) {
	const struct image *image = decoding->image;
	uint32_t *pixels = budget_alloc(decoding->budget, config->output.u.RGBA.size);
	if (!pixels) {
		return error_no_memory(decoding->error);
	}
	config->output.u.RGBA.rgba = (uint8_t *)pixels;
	bool decoded = check(image, WebPDecode(image->bytes, image->length, config), decoding->error) &&
	               decoding_add_all(decoding, pixels, config->output.width, config->output.height);
	budget_free(pixels);
	return decoded;
}

static bool decode(struct decoding *decoding) {
	const struct image *image = decoding->image;
	if (image->animated) {
		return decoding_add_first_frame(decoding);
	}
	WebPDecoderConfig config;
	WebPInitDecoderConfig(&config);
	WebPGetFeatures(image->bytes, image->length, &config.input);
	choose_size(decoding, &config);
	size_t bytes = (size_t)image->width * image->height *
	               (config.input.format == FORMAT_LOSSLESS ? LOSSLESS_BYTES
	                                                       : ALPHA_BYTES * config.input.has_alpha);
	if (!budget_charge(decoding->budget, bytes)) {
		return error_no_memory(decoding->error);
	}
	bool decoded = decode_still(decoding, &config);
	budget_refund(decoding->budget, bytes);
	return decoded;
}

static enum frame_status advance(struct animation *base, struct error *error) {
	struct webp_animation *animation = CONTAINER_OF(base, struct webp_animation, base);
	if (!WebPAnimDecoderHasMoreFrames(animation->decoder)) {
		if (animation->max_plays && animation->plays + 1 >= animation->max_plays) {
			return FRAME_NONE;
		}
		animation->plays++;
		animation->end_ms = 0;
		WebPAnimDecoderReset(animation->decoder);
	}
	uint8_t *canvas;
	int start_ms = animation->end_ms;
	if (!WebPAnimDecoderGetNext(animation->decoder, &canvas, &animation->end_ms)) {
		codec_damaged(animation->image, "a frame is invalid", error);
		return FRAME_FAILED;
	}
	base->canvas = (const uint32_t *)canvas;
	base->delay = ((double)animation->end_ms - start_ms) / 1000;
	return FRAME_READY;
}

static void destroy(struct animation *base) {
	struct webp_animation *animation = CONTAINER_OF(base, struct webp_animation, base);
	WebPAnimDecoderDelete(animation->decoder);
	budget_refund(animation->budget, animation->charged_bytes);
	budget_free(animation);
}

static struct animation *open_animation(const struct image *image, struct budget *budget,
                                        struct error *error) {
	size_t bytes =
		(size_t)image->width * image->height * ANIMATION_BYTES + image->length * INDEX_GROWTH;
	struct webp_animation *animation = budget_alloc(budget, sizeof *animation);
	if (!animation || !budget_charge(budget, bytes)) {
		budget_free(animation);
		error_no_memory(error);
		return NULL;
	}
	*animation = (struct webp_animation){{advance, destroy}, budget, image, bytes};
	WebPAnimDecoderOptions options = {.color_mode = MODE_bgrA};
	animation->decoder = WebPAnimDecoderNew(&(WebPData){image->bytes, image->length}, &options);
	WebPAnimInfo info;
	if (!WebPAnimDecoderGetInfo(animation->decoder, &info)) {
		destroy(&animation->base);
		codec_damaged(image, "its list of frames is invalid", error);
		return NULL;
	}
	animation->max_plays = info.loop_count;
	return &animation->base;
}

const struct codec codec_webp = {probe, decode, open_animation, read_profile};
