#pragma once

#include "text/fonts.h"

/*
 * Icon fonts put their pictures at private-use code points. Text fonts put spare glyphs at the same
 * ones, as Inter does with its alternate digits, so coverage alone would choose the wrong font.
 */

bool character_is_private(uint32_t character);

/* An installed icon font that has the character, or NULL. */
const FcPattern *private_use_find_font(struct fonts *fonts, uint32_t character);
