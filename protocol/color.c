#include "protocol/color.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/color_names.h"
#include "protocol/macros.h"
#include "protocol/number.h"
#include "protocol/words.h"

static bool scan_hex(const char **text, uint32_t *color) {
	uint32_t rgba = 0;
	int count = 0;
	for (; isxdigit((unsigned char)**text); ++*text, count++) {
		rgba = rgba << 4 | (**text <= '9' ? **text - '0' : (**text | 0x20) - 'a' + 10);
	}
	if (count == 3 || count == 4) {
		rgba = (rgba << 8 | rgba) & 0x00ff00ff;
		rgba = ((rgba << 4 | rgba) & 0x0f0f0f0f) * 0x11;
		count *= 2;
	}
	*color = count == 6 ? 0xff000000 | rgba : rgba << 24 | rgba >> 8;
	return count == 6 || count == 8;
}

/* One argument of rgb() or hsl(), as a share of `whole`, which is also what 100% means. */
static bool scan_share(const char **text, double whole, double *share) {
	*text = words_skip_space(*text);
	if (!number_scan(text, share)) {
		return false;
	}
	*share /= words_take(text, "%") ? 100 : whole;
	*share = CLAMP(*share, 0, 1);
	return true;
}

/* The CLI starts faster without libm, so these three stand in for fmod, cos and pow. */

/* Into [0, period]. */
static double wrap(double number, double period) {
	double turns = number / period;
	double rest = fabs(turns) < 0x1p40 ? number - period * (double)(int64_t)turns : 0;
	return rest < 0 ? rest + period : rest;
}

static double cos_degrees(double degrees) {
	double radians = (wrap(degrees + 180, 360) - 180) * M_PI / 180, term = 1, sum = 1;
	for (int n = 2; n <= 20; n += 2) {
		sum += term *= -radians * radians / (n * (n - 1));
	}
	return sum;
}

/* sRGB's exponent of 1 / 2.4 is 5 / 12, so this bisects for the twelfth root of the fifth power. */
static double srgb_encode(double linear) {
	double fifth_power = linear * linear * linear * linear * linear, root = 0;
	for (int bit = 1; bit <= 20; bit++) {
		double next = root + 1.0 / (1 << bit), cube = next * next * next;
		root = cube * cube * cube * cube <= fifth_power ? next : root;
	}
	return linear < 0.0031308 ? 12.92 * linear : 1.055 * root - 0.055;
}

static uint32_t to_byte(double share) {
	return ((uint32_t)(share * 510) + 1) / 2;
}

static void hsl_to_rgb(double channels[3]) {
	double hue = wrap(channels[0], 360), lightness = channels[2];
	double chroma = channels[1] * MIN(lightness, 1 - lightness);
	for (int i = 0; i < 3; i++) {
		double sector = wrap(12 - 4 * i + hue / 30, 12);
		channels[i] = lightness - chroma * CLAMP(MIN(sector - 3, 9 - sector), -1, 1);
	}
}

/* What follows "rgb(" or "hsl(", separated by commas, or by spaces and a slash. */
static bool scan_rgb(const char **text, bool hsl, uint32_t *color) {
	double channels[3], alpha = 1, whole = hsl ? 100 : 255;
	*text = words_skip_space(*text);
	if (!(hsl ? number_scan_with_unit(text, angle_units, channels)
	          : scan_share(text, whole, channels))) {
		return false;
	}
	bool commas = *words_skip_space(*text) == ',';
	for (int i = 1; i < 3; i++) {
		if (words_take(text, ",") != commas || !scan_share(text, whole, &channels[i])) {
			return false;
		}
	}
	if (words_take(text, commas ? "," : "/") && !scan_share(text, 1, &alpha)) {
		return false;
	}
	if (hsl) {
		hsl_to_rgb(channels);
	}
	*color = to_byte(alpha);
	for (int i = 0; i < 3; i++) {
		*color = *color << 8 | to_byte(channels[i]);
	}
	return words_take(text, ")");
}

/* 100% of oklch()'s chroma, and of oklab()'s axes. */
#define OKLAB_FULL_CHROMA 0.4

static bool scan_chroma(const char **text, double *chroma) {
	*text = words_skip_space(*text);
	if (!number_scan(text, chroma)) {
		return false;
	}
	*chroma *= words_take(text, "%") ? OKLAB_FULL_CHROMA / 100 : 1;
	*chroma = CLAMP(*chroma, -1, 1);
	return true;
}

/* The matrices are those of CSS Color 4. A colour outside sRGB is clipped, as browsers do. */
static uint32_t oklab_to_rgb(double lightness, double a, double b) {
	static const double to_linear[3][3] = {{4.0767416621, -3.3077115913, 0.2309699292},
	                                       {-1.2684380046, 2.6097574011, -0.3413193965},
	                                       {-0.0041960863, -0.7034186147, 1.7076147010}};
	const double cones[3] = {lightness + 0.3963377774 * a + 0.2158037573 * b,
	                         lightness - 0.1055613458 * a - 0.0638541728 * b,
	                         lightness - 0.0894841775 * a - 1.2914855480 * b};
	uint32_t color = 0;
	for (int i = 0; i < 3; i++) {
		double linear = 0;
		for (int j = 0; j < 3; j++) {
			linear += to_linear[i][j] * cones[j] * cones[j] * cones[j];
		}
		color = color << 8 | to_byte(srgb_encode(CLAMP(linear, 0, 1)));
	}
	return color;
}

/* What follows "oklab(", or with `polar` "oklch(". */
static bool scan_oklab(const char **text, bool polar, uint32_t *color) {
	double lightness, a, b, alpha = 1;
	if (!scan_share(text, 1, &lightness) || !scan_chroma(text, &a)) {
		return false;
	}
	*text = words_skip_space(*text);
	if (!(polar ? number_scan_with_unit(text, angle_units, &b) : scan_chroma(text, &b)) ||
	    (words_take(text, "/") && !scan_share(text, 1, &alpha))) {
		return false;
	}
	if (polar) {
		double chroma = MAX(a, 0), hue = b;
		a = chroma * cos_degrees(hue);
		b = chroma * cos_degrees(hue - 90);
	}
	*color = to_byte(alpha) << 24 | oklab_to_rgb(lightness, a, b);
	return words_take(text, ")");
}

static bool scan_arguments(const char **text, const char *function, uint32_t *color) {
	bool hsl = words_equal(function, "hsl") || words_equal(function, "hsla");
	if (hsl || words_equal(function, "rgb") || words_equal(function, "rgba")) {
		return scan_rgb(text, hsl, color);
	}
	bool polar = words_equal(function, "oklch");
	return (polar || words_equal(function, "oklab")) && scan_oklab(text, polar, color);
}

static int compare_name(const void *name, const void *entry) {
	return strcmp(name, ((const struct named_color *)entry)->name);
}

bool color_scan(const char **text, uint32_t *color) {
	const char *at = words_skip_space(*text);
	char name[sizeof named_colors->name] = "";
	for (size_t i = 0; i < sizeof name - 1 && isalpha((unsigned char)*at); i++) {
		name[i] = (char)(*at++ | 0x20);
	}
	bool valid;
	if (!*name) {
		valid = *at++ == '#' && scan_hex(&at, color);
	} else if (*at == '(') {
		at++;
		valid = scan_arguments(&at, name, color);
	} else {
		const struct named_color *entry =
			bsearch(name, named_colors, ARRAY_LENGTH(named_colors), sizeof *entry, compare_name);
		valid = entry;
		*color = entry ? entry->color : 0;
	}
	*text = valid ? at : *text;
	return valid;
}

void color_suggest(struct suggestion *suggestion) {
	for (size_t i = 0; i < ARRAY_LENGTH(named_colors); i++) {
		suggestion_offer(suggestion, named_colors[i].name);
	}
}

char *color_format(char text[10], uint32_t color) {
	if (color >> 24 == 0xff) {
		snprintf(text, 10, "#%06x", color & 0xffffff);
	} else {
		snprintf(text, 10, "#%08x", color << 8 | color >> 24);
	}
	return text;
}
