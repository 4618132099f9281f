#include "client/media/color_space.h"

#include <stdint.h>
#include <string.h>

#include "protocol/macros.h"

/* A HEIF file's properties come before its pixels. */
#define HEIF_HEAD_BYTES (256 << 10)
#define CURVE_POINTS 33
#define PROFILE_HEADER_BYTES 128
#define XYZ_TAG_BYTES 20

const double color_to_srgb[][3][3] = {
	[PRIMARIES_BT709] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	[PRIMARIES_P3] = {{1.2249, -0.2249, 0}, {-0.0421, 1.0421, 0}, {-0.0196, -0.0787, 1.0983}},
	[PRIMARIES_BT2020] = {{1.6605, -0.5876, -0.0729},
                          {-0.1246, 1.1329, -0.0083},
                          {-0.0182, -0.1006, 1.1188}},
};

/*
 * The light that a screen gives an HDR signal, at even steps: what the expressions in
 * video/format.c work out. They are tables because the CLI does not link libm.
 */
static const uint16_t hdr_curves[][CURVE_POINTS] = {
	[TRANSFER_HLG] = {0,     21,    111,   295,   588,   1004,  1555,  2251,  3101,  4114,  5298,
                      6659,  8206,  9943,  11879, 14018, 16367, 19085, 22407, 26474, 31457, 37566,
                      45063, 54110, 61650, 64747, 65435, 65527, 65535, 65535, 65535, 65535, 65535},
	[TRANSFER_PQ] = {0,     7,     32,    89,    192,   365,   638,   1053,  1664,  2544,  3790,
                     5530,  7931,  11216, 15676, 21695, 29780, 40597, 54787, 64070, 65467, 65534,
                     65535, 65535, 65535, 65535, 65535, 65535, 65535, 65535, 65535, 65535, 65535},
};

/* The box gives the code points of ITU-T H.273, as two bytes each. */
struct color_space color_space_of_heif(const char *data, size_t bytes) {
	const char *box = memmem(data, MIN(bytes, HEIF_HEAD_BYTES), "colrnclx", 8);
	if (!box || box + 12 > data + bytes) {
		return (struct color_space){0};
	}
	int primaries = (unsigned char)box[9], transfer = (unsigned char)box[11];
	return (struct color_space){primaries == 9    ? PRIMARIES_BT2020
	                            : primaries == 12 ? PRIMARIES_P3
	                                              : PRIMARIES_BT709,
	                            transfer == 16   ? TRANSFER_PQ
	                            : transfer == 18 ? TRANSFER_HLG
	                                             : TRANSFER_SDR};
}

static void put_number(struct buffer *out, int64_t number, int bytes) {
	while (bytes--) {
		buffer_append(out, &(uint8_t){(uint64_t)number >> 8 * bytes}, 1);
	}
}

static void put_fractions(struct buffer *out, const double *numbers, int count) {
	for (int i = 0; i < count; i++) {
		put_number(out, (int64_t)(numbers[i] * 65536), 4);
	}
}

static void put_curve(struct buffer *out, enum color_transfer transfer) {
	static const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
	if (transfer == TRANSFER_SDR) {
		buffer_append(out, "para\0\0\0\0\0\3\0", 12);
		put_fractions(out, srgb, ARRAY_LENGTH(srgb));
		return;
	}
	buffer_append(out, "curv\0\0\0", 8);
	put_number(out, CURVE_POINTS, 4);
	for (int i = 0; i < CURVE_POINTS; i++) {
		put_number(out, hdr_curves[transfer][i], 2);
	}
}

/* A profile has a header, a table of tags, three primaries and one curve for them all. */
void color_space_write_profile(struct buffer *out, struct color_space space) {
	static const double d50[3] = {0.9642, 1, 0.8249};
	static const double srgb_to_xyz[3][3] = {
		{0.4361, 0.3851, 0.1430}, {0.2225, 0.7169, 0.0606}, {0.0139, 0.0971, 0.7139}};
	static const char *const tags[] = {"rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC"};
	static const char zeros[PROFILE_HEADER_BYTES];
	int primaries_at = PROFILE_HEADER_BYTES + 4 + 12 * ARRAY_LENGTH(tags);
	int curve_at = primaries_at + 3 * XYZ_TAG_BYTES;
	int curve_bytes = 12 + (space.transfer ? 2 * CURVE_POINTS : 5 * 4);

	put_number(out, curve_at + curve_bytes, 4);
	put_number(out, 0x04000000, 8);
	buffer_append_text(out, "mntrRGB XYZ ");
	buffer_append(out, zeros, 12);
	buffer_append_text(out, "acsp");
	buffer_append(out, zeros, 28);
	put_fractions(out, d50, 3);
	buffer_append(out, zeros, 48);

	put_number(out, ARRAY_LENGTH(tags), 4);
	for (int i = 0; i < (int)ARRAY_LENGTH(tags); i++) {
		buffer_append_text(out, tags[i]);
		put_number(out, i < 3 ? primaries_at + i * XYZ_TAG_BYTES : curve_at, 4);
		put_number(out, i < 3 ? XYZ_TAG_BYTES : curve_bytes, 4);
	}
	for (int primary = 0; primary < 3; primary++) {
		double xyz[3] = {0};
		for (int i = 0; i < 9; i++) {
			xyz[i / 3] +=
				srgb_to_xyz[i / 3][i % 3] * color_to_srgb[space.primaries][i % 3][primary];
		}
		buffer_append(out, "XYZ \0\0\0", 8);
		put_fractions(out, xyz, 3);
	}
	put_curve(out, space.transfer);
}
