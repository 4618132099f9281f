#include "text/private_use.h"

#include "text/icon.h"

bool character_is_private(uint32_t character) {
	return (character >= 0xe000 && character <= 0xf8ff) || character >= 0xf0000;
}

static const FcCharSet *characters_of(const FcPattern *font) {
	FcCharSet *characters = NULL;
	FcPatternGetCharSet(font, FC_CHARSET, 0, &characters);
	return characters;
}

/* Whether most of the font's characters are private. */
static bool is_icon_font(const FcPattern *font) {
	const FcCharSet *characters = characters_of(font);
	FcChar32 page[FC_CHARSET_MAP_SIZE], next, count = 0;
	if (!characters) {
		return false;
	}
	for (FcChar32 first = FcCharSetFirstPage(characters, page, &next); first != FC_CHARSET_DONE;
	     first = FcCharSetNextPage(characters, page, &next)) {
		for (size_t i = 0; character_is_private(first) && i < ARRAY_LENGTH(page); i++) {
			count += __builtin_popcount(page[i]);
		}
	}
	return count > FcCharSetCount(characters) / 2;
}

static void list_icon_fonts(struct fonts *fonts) {
	fonts->icon_fonts = FcFontSetCreate();
	for (int i = 0; fonts->icon_fonts && i < fonts->installed->nfont; i++) {
		FcPattern *font = fonts->installed->fonts[i];
		if (is_icon_font(font) && FcFontSetAdd(fonts->icon_fonts, font)) {
			FcPatternReference(font);
		}
	}
}

/* The fonts that are installed for their icons' names come last, after those for code points. */
const FcPattern *private_use_find_font(struct fonts *fonts, uint32_t character) {
	if (!fonts->icon_fonts) {
		list_icon_fonts(fonts);
	}
	const FcPattern *last_resort = NULL;
	for (int i = 0; fonts->icon_fonts && i < fonts->icon_fonts->nfont; i++) {
		const FcPattern *font = fonts->icon_fonts->fonts[i];
		if (!FcCharSetHasChar(characters_of(font), character)) {
			continue;
		}
		if (!font_is_named(font, ICON_FAMILY) && !font_is_named(font, MDI_FAMILY)) {
			return font;
		}
		if (!last_resort ||
		    (font_is_named(font, ICON_FAMILY) && font_is_named(last_resort, MDI_FAMILY))) {
			last_resort = font;
		}
	}
	return last_resort;
}
