#pragma once

#include "text/shape.h"

struct placed_glyph {
	float x, y; /* Its origin, from the anchor. */
	uint16_t id, face;
};

/* A text_layout with its private members. */
struct layout {
	struct cache_entry entry;
	struct text_layout public;
	struct fonts *fonts;
	struct text_box box;
	bool mono;
	struct face_set faces;
	struct placed_glyph *glyphs; /* Without the spaces. */
	size_t glyph_count, glyph_capacity;
};

/* As text_layout_get. With `one_line`, line breaks count as spaces. */
const struct text_layout *layout_get(struct fonts *fonts, const struct text_style *style,
                                     const struct text_box *box, const char *text, bool one_line,
                                     struct error *error);
void layout_finish(void *entry);

static inline struct layout *layout_of(const struct text_layout *public) {
	return CONTAINER_OF(public, struct layout, public);
}
