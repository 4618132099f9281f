#include "images/color_profile.h"

#include <lcms2.h>
#include <stdlib.h>

#include "images/codec.h"

/* lcms2's memory is charged by estimate: the transform's tables, and the profile's own. */
#define TRANSFORM_BYTES (1 << 20)
#define BYTES_PER_PROFILE_BYTE 4

#define BATCH 256

/* Grey pixels have three equal channels, and lcms2 reads the first of each pixel's four bytes. */
#define TYPE_GRAY_IN_BGRA (COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(1))

struct color_profile {
	struct budget *budget;
	size_t charged_bytes;
	cmsHTRANSFORM transform;
	bool inks;
};

static cmsHTRANSFORM create_transform(const void *icc, size_t length, bool *inks) {
	cmsHPROFILE source = cmsOpenProfileFromMem(icc, length), srgb = cmsCreate_sRGBProfile();
	cmsHTRANSFORM transform = NULL;
	if (source && srgb) {
		cmsColorSpaceSignature space = cmsGetColorSpace(source);
		*inks = space == cmsSigCmykData;
		cmsUInt32Number format = *inks                     ? TYPE_CMYK_8
		                         : space == cmsSigGrayData ? TYPE_GRAY_IN_BGRA
		                                                   : TYPE_BGRA_8;
		transform = cmsCreateTransform(source, format, srgb, TYPE_BGRA_8, INTENT_PERCEPTUAL, 0);
	}
	cmsCloseProfile(source);
	cmsCloseProfile(srgb);
	return transform;
}

/* At most BATCH pixels, not premultiplied. Each keeps its top byte. */
static void convert_batch(const struct color_profile *profile, uint32_t *pixels, int count) {
	uint32_t converted[BATCH] = {0};
	cmsDoTransform(profile->transform, pixels, converted, count);
	for (int i = 0; i < count; i++) {
		pixels[i] = (pixels[i] & 0xff000000) | (converted[i] & 0xffffff);
	}
}

/* Most profiles are some variant of sRGB. Converting would cost time and add rounding errors. */
static bool changes_nothing(const struct color_profile *profile) {
	static const uint32_t samples[] = {0x000000, 0x101010, 0x404040, 0x808080, 0xc0c0c0, 0xffffff,
	                                   0xc04040, 0x40c040, 0x4040c0, 0xe0c060, 0x60c0e0, 0xc060e0};
	for (size_t i = 0; i < ARRAY_LENGTH(samples); i++) {
		uint32_t pixel = samples[i];
		convert_batch(profile, &pixel, 1);
		for (int shift = 0; shift < 24; shift += 8) {
			if (abs((int)(pixel >> shift & 0xff) - (int)(samples[i] >> shift & 0xff)) > 1) {
				return false;
			}
		}
	}
	return true;
}

bool color_profile_open(struct color_profile **result, const void *icc, size_t length,
                        struct budget *budget) {
	size_t bytes = TRANSFORM_BYTES + BYTES_PER_PROFILE_BYTE * length;
	struct color_profile *profile = budget_alloc(budget, sizeof *profile);
	*result = NULL;
	if (!profile || !budget_charge(budget, bytes)) {
		budget_free(profile);
		return false;
	}
	*profile = (struct color_profile){budget, bytes};
	profile->transform = create_transform(icc, length, &profile->inks);
	if (!profile->transform || (!profile->inks && changes_nothing(profile))) {
		color_profile_close(profile);
	} else {
		*result = profile;
	}
	return true;
}

void color_profile_close(struct color_profile *profile) {
	if (!profile) {
		return;
	}
	if (profile->transform) {
		cmsDeleteTransform(profile->transform);
	}
	budget_refund(profile->budget, profile->charged_bytes);
	budget_free(profile);
}

static void unpremultiply(uint32_t *pixels, int count) {
	for (int i = 0; i < count; i++) {
		uint32_t alpha = pixels[i] >> 24, pixel = alpha << 24;
		if (alpha == 0 || alpha == 255) {
			continue;
		}
		for (int shift = 0; shift < 24; shift += 8) {
			pixel |= MIN(((pixels[i] >> shift & 0xff) * 255 + alpha / 2) / alpha, 255) << shift;
		}
		pixels[i] = pixel;
	}
}

static void convert_row(const struct color_profile *profile, uint32_t *row, int width) {
	for (int x = 0; x < width; x += BATCH) {
		convert_batch(profile, row + x, MIN(width - x, BATCH));
	}
}

void color_profile_convert(const struct color_profile *profile, struct bitmap *bitmap) {
	for (int y = 0; profile && !profile->inks && y < bitmap->height; y++) {
		uint32_t *row = bitmap_row(bitmap, y);
		unpremultiply(row, bitmap->width);
		convert_row(profile, row, bitmap->width);
		premultiply(row, bitmap->width);
	}
}

bool color_profile_convert_inks(const struct color_profile *profile, uint32_t *row, int width) {
	if (!profile || !profile->inks) {
		return false;
	}
	convert_row(profile, row, width);
	for (int x = 0; x < width; x++) {
		row[x] |= 0xff000000;
	}
	return true;
}
