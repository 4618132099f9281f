#include "nodes/widgets/log/lines.h"

#include <stdio.h>
#include <string.h>

#include "base/budget.h"
#include "protocol/macros.h"
#include "protocol/utf8.h"

#define MAX_SPANS 32
/* The longest code sets all attributes and two RGB colours. */
#define STYLE_CODE_BYTES 56

/* `base` is 38 for the foreground and 48 for the background. */
static char *write_color(char *out, int base, struct ansi_color color) {
	if (color.kind == ANSI_PALETTE) {
		out += sprintf(out, ";%d;5;%u", base, color.value);
	} else if (color.kind == ANSI_RGB) {
		out += sprintf(out, ";%d;2;%u;%u;%u", base, color.value >> 16, color.value >> 8 & 0xff,
		               color.value & 0xff);
	}
	return out;
}

static char *write_style(char *out, const struct ansi_style *style) {
	static const char codes[] = "123479"; /* In the order of enum ansi_attribute. */
	out = stpcpy(out, "\033[0");
	for (int i = 0; codes[i]; i++) {
		if (style->attributes >> i & 1) {
			out += sprintf(out, ";%c", codes[i]);
		}
	}
	return stpcpy(write_color(write_color(out, 38, style->foreground), 48, style->background), "m");
}

const char *line_render(const struct line *line, char out[LINE_SHOWN_BYTES]) {
	char text[LINE_SHOWN_BYTES];
	struct ansi_span spans[MAX_SPANS];
	struct ansi_line shown = {text, sizeof text, spans, MAX_SPANS, .style = line->style};
	ansi_render_line(&shown, line->text);
	char *end = out;
	for (const struct ansi_span *span = spans; span < spans + shown.span_count; span++) {
		size_t room = (size_t)(out + LINE_SHOWN_BYTES - end);
		if (room <= STYLE_CODE_BYTES) {
			break;
		}
		end = write_style(end, &span->style);
		size_t length = MIN(span->length, room - STYLE_CODE_BYTES);
		end = mempcpy(end, span->text, utf8_valid_length(span->text, length));
	}
	*end = '\0';
	return out;
}

void lines_clear(struct lines *lines) {
	while (lines->count) {
		budget_free(lines_at(lines, --lines->count));
	}
}

void lines_finish(struct lines *lines) {
	lines_clear(lines);
	budget_free(lines->ring);
	*lines = (struct lines){0};
}

static void push(struct lines *lines, struct line *line) {
	if (lines->count == lines->capacity) {
		budget_free(lines_at(lines, 0));
		lines->start = lines_slot(lines, 1);
		lines->count--;
	}
	lines->ring[lines_slot(lines, lines->count++)] = line;
}

void lines_move(struct lines *to, struct lines *from) {
	for (size_t i = 0; i < from->count; i++) {
		push(to, lines_at(from, i));
	}
	to->style = from->style;
	from->count = 0;
	lines_finish(from);
}

bool lines_resize(struct lines *lines, struct budget *budget, size_t capacity) {
	if (capacity == lines->capacity) {
		return true;
	}
	struct lines resized = {budget_calloc(budget, capacity, sizeof *lines->ring),
	                        .capacity = capacity};
	if (resized.ring) {
		lines_move(&resized, lines);
		*lines = resized;
	}
	return resized.ring;
}

/* Counts the line's columns, and returns the style that it leaves in force. */
static struct ansi_style survey(struct line *line) {
	char text[LINE_SHOWN_BYTES];
	struct ansi_line shown = {text, sizeof text, .style = line->style};
	ansi_render_line(&shown, line->text);
	size_t columns = 0;
	for (size_t i = 0; i < shown.length; i++) {
		/* In UTF-8, nearly all the characters that take two columns begin with 0xe3 or more. */
		unsigned char byte = (unsigned char)text[i];
		columns += ((byte & 0xc0) != 0x80) + (byte >= 0xe3);
	}
	line->columns = columns;
	return shown.style;
}

bool lines_append(struct lines *lines, struct budget *budget, const char *text) {
	do {
		size_t length = strcspn(text, "\n");
		struct line *line = budget_calloc(budget, 1, sizeof *line + length + 1);
		if (!line) {
			return false;
		}
		line->style = lines->style;
		memcpy(line->text, text, length);
		lines->style = survey(line);
		push(lines, line);
		text += length + (text[length] == '\n');
	} while (*text);
	return true;
}
