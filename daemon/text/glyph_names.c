#include "text/glyph_names.h"

#include <string.h>

#include "protocol/macros.h"

static bool is_same_name(const char *own, const char *name) {
	for (;; own++, name++) {
		own += *own == '-';
		name += *name == '_';
		if (*own != *name || !*own) {
			return *own == *name;
		}
	}
}

static unsigned search(const struct typeface *face, const char *name) {
	char own[LIGATURE_MAX_BYTES];
	for (unsigned glyph = 1; glyph < (unsigned)face->freetype->num_glyphs; glyph++) {
		if (hb_font_get_glyph_name(face->harfbuzz, glyph, own, sizeof own) &&
		    is_same_name(own, name)) {
			return glyph;
		}
	}
	return 0;
}

unsigned glyph_names_find(const struct typeface *face, const char *name) {
	/* Release 1.6.50, which Debian 12 has, lacks these kinds of weather. */
	static const char *const nearest[][2] = {
		{"weather_lightning_rainy", "weather_lightning"},
		{"weather_partly_lightning", "weather_lightning"},
		{"weather_snowy_rainy", "weather_snowy"},
		{"weather_snowy_heavy", "weather_snowy"},
		{"weather_partly_snowy", "weather_snowy"},
		{"weather_partly_snowy_rainy", "weather_snowy"},
		{"weather_partly_rainy", "weather_rainy"},
		{"weather_night_partly_cloudy", "weather_night"},
		{"weather_hazy", "weather_fog"},
	};
	unsigned glyph = search(face, name);
	for (size_t i = 0; !glyph && i < ARRAY_LENGTH(nearest); i++) {
		glyph = strcmp(name, nearest[i][0]) == 0 ? search(face, nearest[i][1]) : 0;
	}
	return glyph;
}

void glyph_names_list(const struct typeface *face, void (*visit)(const char *name, void *data),
                      void *data) {
	char name[LIGATURE_MAX_BYTES];
	for (unsigned glyph = 1; glyph < (unsigned)face->freetype->num_glyphs; glyph++) {
		if (hb_font_get_glyph_name(face->harfbuzz, glyph, name, sizeof name)) {
			visit(name, data);
		}
	}
}
