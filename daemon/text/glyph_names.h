#pragma once

/* Finding an icon in a font that names its glyphs, as Material Design Icons does. */

#include "text/ligatures.h"

/*
 * The glyph of that name, which has underscores for the font's hyphens, or 0. Where the hyphens
 * stand does not matter, since the font's releases differ in that.
 */
unsigned glyph_names_find(const struct typeface *face, const char *name);

/* Calls `visit` with each name. The string lasts only for that call. */
void glyph_names_list(const struct typeface *face, void (*visit)(const char *name, void *data),
                      void *data);
