#include "text/fonts.h"

#include <stdlib.h>
#include <string.h>

#include "text/family.h"
#include "text/glyph.h"
#include "text/layout.h"
#include "text/thai.h"

/* What each cache may keep of the things that are not in use. */
#define IDLE_LAYOUT_BYTES (512 << 10)
#define IDLE_GLYPH_BYTES (2 << 20)
#define IDLE_FAMILY_BYTES (256 << 10)
#define IDLE_FACE_BYTES (1 << 20)
#define IDLE_DICTIONARY_BYTES (1 << 20)

#define COST_PER_TURN 400
#define PAUSES_TO_DOUBLE 128

struct fonts *fonts_create(struct budget *budget) {
	struct fonts *fonts = calloc(1, sizeof *fonts);
	if (!fonts) {
		return NULL;
	}
	fonts->budget = budget;
	/* The budget empties them in this order: each holds references only into later ones. */
	cache_init(&fonts->layouts, budget, IDLE_LAYOUT_BYTES, layout_finish);
	cache_init(&fonts->glyphs, budget, IDLE_GLYPH_BYTES, glyph_finish);
	cache_init(&fonts->families, budget, IDLE_FAMILY_BYTES, family_finish);
	cache_init(&fonts->faces, budget, IDLE_FACE_BYTES, typeface_finish);
	cache_init(&fonts->dictionaries, budget, IDLE_DICTIONARY_BYTES, thai_dictionary_finish);
	return fonts;
}

static void unload(struct fonts *fonts) {
	FT_Done_FreeType(fonts->freetype);
	if (fonts->installed) {
		FcFontSetDestroy(fonts->installed);
	}
	if (fonts->config) {
		FcConfigDestroy(fonts->config);
	}
	fonts->freetype = NULL;
	fonts->installed = NULL;
	fonts->config = NULL;
}

void fonts_destroy(struct fonts *fonts) {
	if (!fonts) {
		return;
	}
	cache_finish(&fonts->layouts);
	cache_finish(&fonts->glyphs);
	cache_finish(&fonts->families);
	cache_finish(&fonts->faces);
	cache_finish(&fonts->dictionaries);
	if (fonts->icon_fonts) {
		FcFontSetDestroy(fonts->icon_fonts);
	}
	unload(fonts);
	free(fonts);
}

static bool has_flag(const FcPattern *font, const char *name) {
	FcBool value;
	return FcPatternGetBool(font, name, 0, &value) == FcResultMatch && value;
}

/* A variable font is listed once as a whole, and again for each of its named weights. */
static bool is_usable(const FcPattern *font) {
	FcChar8 *format;
	return FcPatternGetString(font, FC_FONTFORMAT, 0, &format) == FcResultMatch &&
	       (strcmp((char *)format, "TrueType") == 0 || strcmp((char *)format, "CFF") == 0) &&
	       (has_flag(font, FC_OUTLINE) || has_flag(font, FC_COLOR)) && !has_flag(font, FC_VARIABLE);
}

bool font_is_named(const FcPattern *font, const char *family) {
	FcChar8 *own;
	for (int i = 0; FcPatternGetString(font, FC_FAMILY, i, &own) == FcResultMatch; i++) {
		if (FcStrCmpIgnoreCase(own, (const FcChar8 *)family) == 0) {
			return true;
		}
	}
	return false;
}

static bool is_compressed(const FcPattern *font) {
	FcChar8 *path;
	return FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch &&
	       strstr((char *)path, ".woff");
}

static void list_usable(struct fonts *fonts, bool compressed) {
	const FcFontSet *all = FcConfigGetFonts(fonts->config, FcSetSystem);
	for (int i = 0; all && i < all->nfont; i++) {
		FcPattern *font = all->fonts[i];
		if (is_usable(font) && is_compressed(font) == compressed &&
		    FcFontSetAdd(fonts->installed, font)) {
			FcPatternReference(font);
		}
	}
}

static bool load(struct fonts *fonts) {
	if (FT_Init_FreeType(&fonts->freetype) || !(fonts->config = FcInitLoadConfigAndFonts()) ||
	    !(fonts->installed = FcFontSetCreate())) {
		return false;
	}
	/* Of equal fonts the first is chosen. A plain file is mapped, and a WOFF must be unpacked. */
	list_usable(fonts, false);
	list_usable(fonts, true);
	return fonts->installed->nfont > 0;
}

bool fonts_check(struct fonts *fonts, struct error *error) {
	if (fonts->installed || load(fonts)) {
		return true;
	}
	/* The next text looks again, so installing a font needs no restart. */
	unload(fonts);
	return error_set(error, ERROR_UNSUPPORTED, NULL,
	                 "no font is installed: install fonts-inter or fonts-dejavu-core");
}

/* The limit grows with the pauses, so that a text gets finished even if a tight budget keeps
 * evicting its glyphs. */
uint64_t fonts_cost_per_turn(const struct fonts *fonts) {
	return (uint64_t)COST_PER_TURN << MIN(fonts->pauses / PAUSES_TO_DOUBLE, 32);
}

void fonts_note_pause(struct fonts *fonts, uint64_t layout_hash, size_t rendered_bytes) {
	fonts->paused_layout = layout_hash;
	fonts->pauses++;
	fonts->glyphs.idle_limit_bytes =
		MIN(fonts->glyphs.idle_limit_bytes + rendered_bytes, fonts->budget->limit_bytes);
}

void fonts_note_drawn(struct fonts *fonts, uint64_t layout_hash) {
	if (fonts->pauses && fonts->paused_layout == layout_hash) {
		fonts->pauses = 0;
		fonts->glyphs.idle_limit_bytes = IDLE_GLYPH_BYTES;
	}
}
