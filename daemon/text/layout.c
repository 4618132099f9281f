#include "text/layout.h"

#include <string.h>

#include "protocol/limits.h"
#include "text/characters.h"
#include "text/markup.h"
#include "text/typeset.h"

struct layout_key {
	double size, w, h;
	uint16_t weight;
	uint8_t tabular, mono, one_line, align, valign, overflow, italic, markup;
	char family[LIMIT_NAME_BYTES]; /* The key ends where the name does. */
};

void layout_finish(void *entry) {
	struct layout *layout = entry;
	face_set_finish(&layout->faces);
	budget_free(layout->glyphs);
	budget_free(layout->spans);
	budget_free(layout->decorations);
}

static bool shape_ellipsis(struct layout *layout, const struct text_style *style,
                           struct shaped_text *shaped, struct error *error) {
	struct styled_text text;
	styled_text_init(&text, layout->fonts->budget, true);
	bool done = markup_read(&text, "…", TEXT_PLAIN, error) &&
	            shape_text(layout->fonts, style, &text, &layout->faces, shaped, error);
	styled_text_finish(&text);
	return done;
}

/* The layout takes over the text's spans. */
static bool shape_source(struct layout *layout, const struct text_style *style, const char *source,
                         bool one_line, struct shaped_text *shaped, struct error *error) {
	struct styled_text text;
	styled_text_init(&text, layout->fonts->budget, one_line);
	bool done = markup_read(&text, source, style->markup, error) &&
	            shape_text(layout->fonts, style, &text, &layout->faces, shaped, error);
	layout->spans = text.spans;
	layout->entry.bytes += text.span_capacity * sizeof *text.spans;
	text.spans = NULL;
	styled_text_finish(&text);
	return done;
}

static bool lay_out(struct layout *layout, const struct text_style *style, const char *source,
                    bool one_line, struct error *error) {
	struct shaped_text shaped = {0};
	bool done = shape_source(layout, style, source, one_line, &shaped, error);
	size_t text_glyphs = shaped.count;
	if (done && layout->box.overflow == TEXT_ELLIPSIS) {
		done = shape_ellipsis(layout, style, &shaped, error);
	}
	done = done && (typeset(layout, &shaped, text_glyphs, style->size) || error_no_memory(error));
	budget_free(shaped.glyphs);
	layout->entry.bytes += layout->glyph_capacity * sizeof *layout->glyphs +
	                       layout->decoration_capacity * sizeof *layout->decorations;
	return done;
}

const struct text_layout *layout_get(struct fonts *fonts, const struct text_style *style,
                                     const struct text_box *box, const char *text, bool one_line,
                                     struct error *error) {
	struct layout_key head = {style->size,    box->w,        box->h,        style->weight,
	                          style->tabular, style->mono,   one_line,      box->align,
	                          box->valign,    box->overflow, style->italic, style->markup};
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

bool text_can_wrap(struct fonts *fonts, const char *source) {
	struct styled_text text;
	struct characters characters = {0};
	styled_text_init(&text, fonts->budget, true);
	bool can_wrap = markup_read(&text, source, TEXT_PLAIN, &(struct error){0}) &&
	                characters_init(&characters, fonts, &text) && text.count > 1 &&
	                memchr(characters.may_break_after, true, text.count - 1);
	characters_finish(&characters);
	styled_text_finish(&text);
	return can_wrap;
}
