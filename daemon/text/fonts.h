#pragma once

#include "text/text.h"
#include "text/typeface.h"

struct fonts {
	struct budget *budget;
	struct cache layouts, glyphs, families, faces, dictionaries;

	/* NULL until the first text needs them. */
	FcConfig *config;
	FcFontSet *installed;  /* Only the fonts that can be shaped and scaled. */
	FcFontSet *icon_fonts; /* NULL until a text has a private-use character. */
	FT_Library freetype;
	uint32_t faces_opened;

	/* Running totals of the glyphs rendered. One small ideograph costs about 1. */
	uint64_t render_cost, rendered_bytes;
	uint64_t paused_layout; /* The hash of the text that paused last. */
	unsigned pauses;

	uint64_t missing_families[64]; /* Hashes of the names that have been logged as missing. */
	size_t missing_count;
};

bool font_is_named(const FcPattern *font, const char *family);

/* The rendering cost after which the drawing of a text pauses. */
uint64_t fonts_cost_per_turn(const struct fonts *fonts);

/* While a text is paused, the glyph cache grows to keep the glyphs rendered for it so far. */
void fonts_note_pause(struct fonts *fonts, uint64_t layout_hash, size_t rendered_bytes);
void fonts_note_drawn(struct fonts *fonts, uint64_t layout_hash);
