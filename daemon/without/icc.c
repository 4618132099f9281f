#include "images/color_profile.h"

bool color_profile_open(struct color_profile **profile, const void *icc, size_t length,
                        struct budget *budget) {
	*profile = NULL;
	return true;
}

void color_profile_close(struct color_profile *profile) {
}

void color_profile_convert(const struct color_profile *profile, struct bitmap *bitmap) {
}

bool color_profile_convert_inks(const struct color_profile *profile, uint32_t *row, int width) {
	return false;
}
