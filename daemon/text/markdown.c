#include "text/markdown.h"

#include <md4c.h>
#include <stdio.h>
#include <string.h>

#include "protocol/color.h"
#include "protocol/macros.h"
#include "protocol/words.h"
#include "text/entities.h"

/* md4c has no hook for its memory, so it is charged by estimate, for each byte of the source. */
#define PARSER_BYTES_PER_BYTE 64

/* Blocks, spans and colours that are nested more deeply than this look like their parents. */
#define MAX_DEPTH 32

#define MAX_TAG_BYTES 128
#define BLOCK_GAP_SCALE 0.5f
#define BULLET_INDENT_EM 1.0f
#define NUMBER_INDENT_EM 1.5f

/* An open block or span. */
struct element {
	struct span span;
	bool numbered, tight;
	unsigned next_number;
};

enum separator {
	SEPARATOR_NONE,
	SEPARATOR_LINE,
	SEPARATOR_GAP,
};

struct reader {
	struct styled_text *text;
	const char *source, *parsed; /* See hide_lone_tildes. */
	size_t length;
	struct element elements[MAX_DEPTH];
	size_t depth;
	/* Markdown does not pair HTML tags, so a <span> may overlap the elements. */
	struct span_color colors[MAX_DEPTH];
	size_t color_depth;
	enum separator pending; /* What must come between the text so far and any more. */
	bool after_marker;
};

static struct element *innermost(struct reader *reader) {
	return &reader->elements[MIN(reader->depth, MAX_DEPTH - 1)];
}

static struct element *push(struct reader *reader) {
	struct span inherited = innermost(reader)->span;
	reader->depth++;
	*innermost(reader) = (struct element){inherited};
	return innermost(reader);
}

static void separate(struct reader *reader, enum separator separator) {
	if (!reader->after_marker) {
		reader->pending = MAX(reader->pending, separator);
	}
}

/* A gap between blocks is an empty line in smaller type. */
static void write_separator(struct reader *reader) {
	struct styled_text *text = reader->text;
	if (reader->pending && text->count && text->codes[text->count - 1] != '\n') {
		styled_text_add_code(text, '\n');
	}
	if (reader->pending == SEPARATOR_GAP && text->count && !text->one_line) {
		styled_text_set_span(text, (struct span){.scale = BLOCK_GAP_SCALE});
		styled_text_add_code(text, '\n');
	}
	reader->pending = SEPARATOR_NONE;
}

static void start_writing(struct reader *reader, unsigned flags) {
	struct span span = innermost(reader)->span;
	span.color = reader->colors[MIN(reader->color_depth, MAX_DEPTH - 1)];
	span.flags |= flags;
	write_separator(reader);
	styled_text_set_span(reader->text, span);
	reader->after_marker = flags & SPAN_MARKER;
}

static void write_text(struct reader *reader, const char *utf8, size_t length) {
	start_writing(reader, 0);
	styled_text_add(reader->text, utf8, length);
}

static void start_item(struct reader *reader) {
	struct element *list = innermost(reader);
	char marker[16] = "•\u2004";
	if (list->numbered) {
		snprintf(marker, sizeof marker, "%u. ", list->next_number++);
	}
	separate(reader, list->tight ? SEPARATOR_LINE : SEPARATOR_GAP);
	start_writing(reader, SPAN_MARKER);
	styled_text_add(reader->text, marker, strlen(marker));
}

static void style_block(struct element *element, MD_BLOCKTYPE type, const void *detail) {
	static const float heading_scales[] = {1.6f, 1.3f, 1.15f, 1, 1, 1};
	const MD_BLOCK_OL_DETAIL *numbers = detail;
	switch (type) {
	case MD_BLOCK_H:
		element->span.flags |= SPAN_BOLD;
		element->span.scale = heading_scales[((const MD_BLOCK_H_DETAIL *)detail)->level - 1];
		break;
	case MD_BLOCK_CODE:
		element->span.flags |= SPAN_CODE;
		break;
	case MD_BLOCK_QUOTE:
		element->span.flags |= SPAN_DIM;
		element->span.indent_em += BULLET_INDENT_EM;
		break;
	case MD_BLOCK_UL:
		element->tight = ((const MD_BLOCK_UL_DETAIL *)detail)->is_tight;
		element->span.indent_em += BULLET_INDENT_EM;
		break;
	case MD_BLOCK_OL:
		*element = (struct element){element->span, true, numbers->is_tight, numbers->start};
		element->span.indent_em += NUMBER_INDENT_EM;
		break;
	default:
		break;
	}
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data) {
	struct reader *reader = data;
	bool indented = innermost(reader)->span.indent_em > 0;
	if (type == MD_BLOCK_LI) {
		start_item(reader);
	} else {
		bool sublist = indented && (type == MD_BLOCK_UL || type == MD_BLOCK_OL);
		separate(reader, sublist ? SEPARATOR_LINE : SEPARATOR_GAP);
	}
	style_block(push(reader), type, detail);
	return reader->text->failed;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data) {
	struct reader *reader = data;
	reader->depth--;
	reader->color_depth = 0;
	reader->after_marker = false;
	separate(reader, SEPARATOR_LINE);
	return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *reader) {
	push(reader)->span.flags |= type == MD_SPAN_STRONG ? SPAN_BOLD
	                            : type == MD_SPAN_EM   ? SPAN_ITALIC
	                            : type == MD_SPAN_CODE ? SPAN_CODE
	                            : type == MD_SPAN_DEL  ? SPAN_STRIKE
	                                                   : 0;
	return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data) {
	((struct reader *)data)->depth--;
	return 0;
}

/* Reads <span color="teal">, with either quotes or none, and <span style="color: teal">. */
static bool scan_color_tag(const char *tag, uint32_t *color) {
	static const char *const quotes[] = {"\"", "'", NULL};
	if (!words_take(&tag, "<span")) {
		return false;
	}
	bool css = words_take(&tag, "style") && words_take(&tag, "=");
	words_take_any(&tag, quotes);
	if (!words_take(&tag, "color") || !words_take(&tag, css ? ":" : "=")) {
		return false;
	}
	words_take_any(&tag, quotes);
	return color_scan(&tag, color);
}

/* False for a tag that means nothing here, which then shows as written. */
static bool apply_tag(struct reader *reader, const char *tag) {
	uint32_t color;
	if (scan_color_tag(tag, &color)) {
		reader->color_depth++;
		reader->colors[MIN(reader->color_depth, MAX_DEPTH - 1)] =
			(struct span_color){SPAN_COLOR_ARGB, color};
	} else if (reader->color_depth && words_equal(tag, "</span>")) {
		reader->color_depth--;
	} else if (words_take(&tag, "<br")) {
		write_text(reader, "\n", 1);
	} else {
		return false;
	}
	return true;
}

/* False for an entity that is not known, which then shows as written. */
static bool apply_entity(struct reader *reader, const char *entity) {
	uint32_t code = entity_decode(entity);
	if (!code) {
		return false;
	}
	start_writing(reader, 0);
	styled_text_add_code(reader->text, code);
	return true;
}

static int add_text(MD_TEXTTYPE type, const char *text, MD_SIZE length, void *data) {
	struct reader *reader = data;
	uintptr_t offset = (uintptr_t)text - (uintptr_t)reader->parsed;
	text = offset < reader->length ? reader->source + offset : text;
	bool applied = false;
	if ((type == MD_TEXT_HTML || type == MD_TEXT_ENTITY) && length < MAX_TAG_BYTES) {
		char copy[MAX_TAG_BYTES] = "";
		memcpy(copy, text, length);
		applied = type == MD_TEXT_HTML ? apply_tag(reader, copy) : apply_entity(reader, copy);
	}
	/* md4c gives a soft break as "\n", so a sign's lines end where its author ended them. */
	if (!applied) {
		write_text(reader, text, length);
	}
	return reader->text->failed;
}

/*
 * md4c strikes out what lies between single tildes, as in 9:00~12:00, 13:00~18:00. It gets a copy
 * in which those are a sign that means nothing, and the text is then taken from the source.
 */
static void hide_lone_tildes(char *copy, const char *source, size_t length) {
	for (size_t i = 0; i < length; i++) {
		bool paired = (i > 0 && source[i - 1] == '~') || (i + 1 < length && source[i + 1] == '~');
		copy[i] = source[i] == '~' && !paired ? '%' : source[i];
	}
}

bool markdown_read(struct styled_text *text, const char *source, size_t length,
                   struct error *error) {
	static const MD_PARSER parser = {
		.flags = MD_FLAG_STRIKETHROUGH | MD_FLAG_NOHTMLBLOCKS | MD_FLAG_NOINDENTEDCODEBLOCKS,
		.enter_block = enter_block,
		.leave_block = leave_block,
		.enter_span = enter_span,
		.leave_span = leave_span,
		.text = add_text,
	};
	char *parsed = budget_calloc(text->budget, length + 1, 1);
	if (!parsed || !budget_charge(text->budget, length * PARSER_BYTES_PER_BYTE)) {
		budget_free(parsed);
		return error_no_memory(error);
	}
	hide_lone_tildes(parsed, source, length);
	struct reader reader = {text, source, parsed, length, .elements = {{SPAN_PLAIN}}};
	int status = md_parse(parsed, length, &parser, &reader);
	budget_refund(text->budget, length * PARSER_BYTES_PER_BYTE);
	budget_free(parsed);
	return status == 0 || error_no_memory(error);
}
