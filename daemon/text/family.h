#pragma once

#include "text/fonts.h"

/* The face that a family's name and a weight select, with fallbacks for the characters it lacks. */
struct family {
	struct cache_entry entry;
	struct typeface *primary;
	FcPattern *request, *match;
	FcCharSet *primary_characters;
	bool named; /* The primary face is of the very family that was asked for. */

	/* NULL until a text has a character that the primary face cannot show. */
	FcFontSet *fallbacks;
	FcCharSet *all_characters;
};

/* Returns a reference, or NULL with the error set. */
struct family *family_get(struct fonts *fonts, const struct text_style *style, struct error *error);
void family_finish(void *entry);

/* The font that best shows one cluster, for typeface_get. */
const FcPattern *family_choose(struct fonts *fonts, struct family *family, const uint32_t *cluster,
                               size_t length);
