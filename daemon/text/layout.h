#pragma once

#include "text/shape.h"

struct placed_glyph {
	float x, y; /* Its origin, from the anchor. */
	uint16_t id, face, span;
	uint8_t synthesis;
};

/* The part of a line that a span with a background, an underline or a strike takes up. */
struct decoration {
	struct rect rect;
	double baseline;
	uint16_t span;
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
	struct span *spans;
	struct decoration *decorations;
	size_t decoration_count, decoration_capacity;
};

/* As text_layout_get. With `one_line`, line breaks count as spaces. */
const struct text_layout *layout_get(struct fonts *fonts, const struct text_style *style,
                                     const struct text_box *box, const char *text, bool one_line,
                                     struct error *error);
void layout_finish(void *entry);

static inline struct layout *layout_of(const struct text_layout *public) {
	return CONTAINER_OF(public, struct layout, public);
}

/* Scaled spans get whole sizes, so that they share cached glyphs with other texts. */
static inline double layout_span_size(const struct layout *layout, size_t span) {
	double size = layout->public.size, scale = layout->spans[span].scale;
	return scale == 1 ? size : fmax(round(size * scale), 1);
}
