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

/* Into [0, period]. Without fmod, so that the CLI starts without loading libm. */
static double wrap(double number, double period) {
	double turns = number / period;
	double rest = fabs(turns) < 0x1p40 ? number - period * (double)(int64_t)turns : 0;
	return rest < 0 ? rest + period : rest;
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
static bool scan_function(const char **text, bool hsl, uint32_t *color) {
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
		bool hsl = words_equal(name, "hsl") || words_equal(name, "hsla");
		at++;
		valid = (hsl || words_equal(name, "rgb") || words_equal(name, "rgba")) &&
		        scan_function(&at, hsl, color);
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
