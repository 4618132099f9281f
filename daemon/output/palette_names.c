#include "output/palette_names.h"

#include <string.h>

#include "protocol/color.h"
#include "protocol/macros.h"
#include "protocol/words.h"

/* These are the values by which drivers know the inks, and not how the inks look. */
static const struct {
	const char *name, *inks;
} named[] = {
	{"gray4", "#000,#555,#aaa,#fff"},
	{"gray16", "#000,#111,#222,#333,#444,#555,#666,#777,#888,#999,#aaa,#bbb,#ccc,#ddd,#eee,#fff"},
	{"bwr", "#000,#fff,#f00"},
	{"spectra6", "#000,#fff,#f00,#ff0,#0f0,#00f"},
	{"acep7", "#000,#fff,#f00,#ff0,#0f0,#00f,#ff8000"},
};

bool palette_parse(struct palette *palette, const char *text) {
	for (size_t i = 0; i < ARRAY_LENGTH(named); i++) {
		text = words_equal(text, named[i].name) ? named[i].inks : text;
	}
	for (uint32_t ink; *(text += strspn(text, ", "));) {
		if (!color_scan(&text, &ink) || ink >> 24 != 255 || !palette_add(palette, ink)) {
			return false;
		}
	}
	return palette->count >= 2;
}
