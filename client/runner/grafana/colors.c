#include "client/runner/grafana/colors.h"

#include <string.h>

#include "protocol/color.h"

static const char *const shades[] = {"super-light-", "light-", "", "semi-dark-", "dark-"};

/* The named colours of Grafana's dark theme, in the order of the shades. */
static const struct {
	const char *name;
	uint32_t shades[ARRAY_LENGTH(shades)];
} hues[] = {
	{"red", {0xffa6b0, 0xff7383, 0xf2495c, 0xe02f44, 0xc4162a}},
	{"orange", {0xffcb7d, 0xffb357, 0xff9830, 0xff780a, 0xfa6400}},
	{"yellow", {0xfff899, 0xffee52, 0xfade2a, 0xf2cc0c, 0xe0b400}},
	{"green", {0xc8f2c2, 0x96d98d, 0x73bf69, 0x56a64b, 0x37872d}},
	{"blue", {0xc0d8ff, 0x8ab8ff, 0x5794f2, 0x3274d9, 0x1f60c4}},
	{"purple", {0xdeb6f2, 0xca95e5, 0xb877d9, 0xa352cc, 0x8f3bb8}},
};

static bool read_color(const char *name, uint32_t *color) {
	for (size_t shade = 0; shade < ARRAY_LENGTH(shades); shade++) {
		size_t length = strlen(shades[shade]);
		for (size_t i = 0; !strncmp(name, shades[shade], length) && i < ARRAY_LENGTH(hues); i++) {
			if (strcmp(name + length, hues[i].name) == 0) {
				*color = 0xff000000 | hues[i].shades[shade];
				return true;
			}
		}
	}
	return color_scan(&name, color) && !*name && *color >> 24;
}

const char *color_convert(struct importer *importer, const char *name) {
	uint32_t color;
	char text[10];
	return read_color(name, &color)
	           ? importer_format(importer, "%s", color_format(text, color | 0xff000000))
	           : NULL;
}

enum meaning color_meaning(const char *name) {
	uint32_t color;
	if (!read_color(name, &color)) {
		return MEANS_NOTHING;
	}
	int red = (int)(color >> 16 & 0xff), green = (int)(color >> 8 & 0xff),
		blue = (int)(color & 0xff);
	int high = MAX(red, MAX(green, blue)), chroma = high - MIN(red, MIN(green, blue));
	if (chroma < 32 || high == blue) {
		return MEANS_NOTHING;
	}
	int hue = high == red ? 60 * (green - blue) / chroma : 120 + 60 * (blue - red) / chroma;
	return hue < -25   ? MEANS_NOTHING
	       : hue < 16  ? MEANS_CRIT
	       : hue < 68  ? MEANS_WARN
	       : hue < 170 ? MEANS_OK
	                   : MEANS_NOTHING;
}
