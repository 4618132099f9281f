#pragma once

#include <stdbool.h>

#include "protocol/buffer.h"

/* HDR's usual peak of 1,000 cd/m², as a multiple of its reference white of 203 (ITU-R BT.2408). */
#define COLOR_HDR_PEAK (1000.0 / 203)

/* HDR keeps its light up to this share of white. Brighter parts are pressed into what is left. */
#define COLOR_HDR_KNEE 0.75

/* How a picture or a video codes its colours. All zeros is sRGB. */
struct color_space {
	enum color_primaries {
		PRIMARIES_BT709,
		PRIMARIES_P3,
		PRIMARIES_BT2020
	} primaries;
	enum color_transfer {
		TRANSFER_SDR,
		TRANSFER_HLG,
		TRANSFER_PQ
	} transfer;
};

static inline bool color_space_is_srgb(struct color_space space) {
	return !space.primaries && !space.transfer;
}

/* For each kind of primaries, the matrix that takes linear light to that of sRGB. */
extern const double color_to_srgb[][3][3];

/* What the nclx box of an AVIF or a HEIC file says. sRGB if there is none. */
struct color_space color_space_of_heif(const char *data, size_t bytes);

/* Appends an ICC profile for the space. */
void color_space_write_profile(struct buffer *out, struct color_space space);
