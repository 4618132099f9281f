#include "text/layout.h"

#include <string.h>

#include "protocol/limits.h"
#include "text/typeset.h"

struct layout_key {
	double size, w, h;
	uint16_t weight;
	uint8_t tabular, mono, one_line, align, valign, overflow;
	char family[LIMIT_NAME_BYTES]; /* The key ends where the name does. */
};

void layout_finish(void *entry) {
	struct layout *layout = entry;
	face_set_finish(&layout->faces);
	budget_free(layout->glyphs);
}

static bool lay_out(struct layout *layout, const struct text_style *style, const char *text,
                    bool one_line, struct error *error) {
	struct fonts *fonts = layout->fonts;
	struct family *family = family_get(fonts, style, error);
	if (!family) {
		return false;
	}
	struct shaped_text shaped = {0};
	bool done = shape_utf8(fonts, family, text, style->tabular, one_line, &layout->faces, &shaped);
	size_t text_glyphs = shaped.count;
	if (done && layout->box.overflow == TEXT_ELLIPSIS) {
		done = shape_utf8(fonts, family, "…", false, true, &layout->faces, &shaped);
	}
	done = done && typeset(layout, &shaped, text_glyphs, style->size);
	budget_free(shaped.glyphs);
	cache_unref(&family->entry);
	layout->entry.bytes += layout->glyph_capacity * sizeof *layout->glyphs;
	return done || error_no_memory(error);
}

const struct text_layout *layout_get(struct fonts *fonts, const struct text_style *style,
                                     const struct text_box *box, const char *text, bool one_line,
                                     struct error *error) {
	struct layout_key head = {style->size, box->w,   box->h,     style->weight, style->tabular,
	                          style->mono, one_line, box->align, box->valign,   box->overflow};
	size_t name_bytes = style->family ? strnlen(style->family, sizeof head.family) : 0;
	memcpy(head.family, style->family ?: "", name_bytes);
	struct cache_key key = {&head, offsetof(struct layout_key, family) + name_bytes, text,
	                        strlen(text)};
	struct layout *layout = cache_find(&fonts->layouts, &key);
	if (layout) {
		return &layout->public;
	}
	if (!(layout = cache_add(&fonts->layouts, &key, sizeof *layout))) {
		error_no_memory(error);
		return NULL;
	}
	layout->fonts = fonts;
	layout->box = *box;
	layout->mono = style->mono;
	if (!lay_out(layout, style, text, one_line, error)) {
		cache_discard(&layout->entry);
		return NULL;
	}
	return &layout->public;
}

const struct text_layout *text_layout_get(struct fonts *fonts, const struct text_style *style,
                                          const struct text_box *box, const char *text,
                                          struct error *error) {
	box = box ?: &(const struct text_box){0};
	return layout_get(fonts, style, box, text, box->overflow == TEXT_SCROLL, error);
}

void text_layout_unref(const struct text_layout *layout) {
	if (layout) {
		cache_unref(&layout_of(layout)->entry);
	}
}
