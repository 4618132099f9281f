#pragma once

#include "media/text.h"
#include "media/typeface.h"

struct fonts {
	struct budget *budget;
	struct cache layouts, glyphs, families, faces;

	/* From the first use on. */
	FcConfig *config;
	FcFontSet *installed; /* Those that can be shaped and scaled. */
	FT_Library freetype;
	uint32_t faces_opened;

	uint64_t missing_families[64]; /* Hashes of the names that the log has told of. */
	size_t missing_count;
};
