#pragma once

#include "text/text.h"
#include "text/typeface.h"

struct fonts {
	struct budget *budget;
	struct cache layouts, glyphs, families, faces;

	/* From the first use on. */
	FcConfig *config;
	FcFontSet *installed; /* Those that can be shaped and scaled. */
	FT_Library freetype;
	uint32_t faces_opened;

	/* Running totals of the glyphs rendered. A unit of effort is about one ideograph. */
	uint64_t effort, rendered_bytes;
	uint64_t paused_layout; /* The hash of the text that paused last. */
	unsigned pauses;

	uint64_t missing_families[64]; /* Hashes of the names that the log has told of. */
	size_t missing_count;
};

/* The effort that one attempt at drawing a text may take. */
uint64_t fonts_allowance(const struct fonts *fonts);

/* From a text's pause to its end, the glyph cache is larger by what the attempts rendered. */
void fonts_note_pause(struct fonts *fonts, uint64_t layout_hash, size_t rendered_bytes);
void fonts_note_drawn(struct fonts *fonts, uint64_t layout_hash);
