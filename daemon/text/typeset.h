#pragma once

#include "text/layout.h"

/*
 * Sizes the text, cuts it into lines and places it in the layout's box. What follows the first
 * `text_glyphs` of `shaped` is the ellipsis. False when out of memory.
 */
bool typeset(struct layout *layout, const struct shaped_text *shaped, size_t text_glyphs,
             double size);
