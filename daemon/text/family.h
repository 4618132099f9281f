#pragma once

#include "text/fonts.h"

/* What a family's name and a weight come to: a face, and others for the characters it lacks. */
struct family {
	struct cache_entry entry;
	struct typeface *primary;
	FcPattern *request, *match;
	FcCharSet *primary_characters;

	/* From the first character that the primary face cannot show. */
	FcFontSet *fallbacks;
	FcCharSet *all_characters;
};

/* A reference. */
struct family *family_get(struct fonts *fonts, const struct text_style *style, struct error *error);
void family_finish(void *entry);

/* The font that best shows one cluster, for typeface_get: `match`, or one of `fallbacks`. */
const FcPattern *family_choose(struct fonts *fonts, struct family *family, const uint32_t *cluster,
                               size_t length);
