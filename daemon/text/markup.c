#include "text/markup.h"

#include <string.h>

#include "protocol/ansi.h"
#include "protocol/utf8.h"
#include "text/markdown.h"

static struct span_color color_from_ansi(struct ansi_color color) {
	switch (color.kind) {
	case ANSI_PALETTE:
		return (struct span_color){SPAN_COLOR_PALETTE, color.value};
	case ANSI_RGB:
		return (struct span_color){SPAN_COLOR_ARGB, 0xff000000 | color.value};
	default:
		return (struct span_color){SPAN_COLOR_NONE};
	}
}

static struct span span_from_ansi(const struct ansi_style *style) {
	static const unsigned flags[][2] = {
		{ANSI_BOLD, SPAN_BOLD},           {ANSI_DIM, SPAN_DIM},         {ANSI_ITALIC, SPAN_ITALIC},
		{ANSI_UNDERLINE, SPAN_UNDERLINE}, {ANSI_INVERSE, SPAN_INVERSE}, {ANSI_STRIKE, SPAN_STRIKE},
	};
	struct span span = SPAN_PLAIN;
	span.color = color_from_ansi(style->foreground);
	span.background = color_from_ansi(style->background);
	for (size_t i = 0; i < ARRAY_LENGTH(flags); i++) {
		span.flags |= style->attributes & flags[i][0] ? flags[i][1] : 0;
	}
	return span;
}

static void read_terminal_text(struct styled_text *text, const char *source, bool styled) {
	struct ansi_reader reader = {source};
	for (struct ansi_span span; ansi_read_span(&reader, &span);) {
		if (styled) {
			styled_text_set_span(text, span_from_ansi(&span.style));
		}
		styled_text_add(text, span.text, span.length);
	}
}

static bool read_markdown(struct styled_text *text, const char *source, struct error *error) {
	source += utf8_bom_bytes(source, strlen(source));
	size_t bytes = strlen(source) + 1;
	char *stripped = budget_alloc(text->budget, bytes);
	bool done = stripped ? markdown_read(text, stripped, ansi_strip(stripped, bytes, source), error)
	                     : error_no_memory(error);
	budget_free(stripped);
	return done;
}

bool markup_read(struct styled_text *text, const char *source, enum text_markup markup,
                 struct error *error) {
	if (markup != TEXT_MARKDOWN) {
		read_terminal_text(text, source, markup == TEXT_ANSI);
	} else if (!read_markdown(text, source, error)) {
		return false;
	}
	return !text->failed || error_no_memory(error);
}
