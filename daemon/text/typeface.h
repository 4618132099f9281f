#pragma once

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <hb.h>

#include "base/cache.h"

struct fonts;

/* The one width that a set of characters shares in a tabular number. */
struct figure_cell {
	double advance_em;
	double slack_em; /* The blank part beside the widest character. 0 in a monospaced font. */
};

/* One open font file: FreeType draws from it, and HarfBuzz shapes with it, in the font's units. */
struct typeface {
	struct cache_entry entry;
	uint32_t serial; /* Unique for the process's life, so glyphs can be cached under it and outlive
	                    the face. */
	FT_Face freetype;
	hb_font_t *harfbuzz;
	bool bold, italic;
	double em_per_unit;
	double ascent_em, descent_em, cap_height_em;
	struct figure_cell digit, point;
	FT_F26Dot6 current_size;
	size_t charged_bytes;
};

/* Returns a reference, or NULL if the file is unreadable or memory ran out, as `no_memory` tells.
 */
struct typeface *typeface_get(struct fonts *fonts, const FcPattern *pattern, bool *no_memory);
void typeface_finish(void *entry);

/* The size that FreeType loads glyphs at. A face of bitmaps alone keeps to its largest. */
void typeface_set_size(struct typeface *face, double size);
