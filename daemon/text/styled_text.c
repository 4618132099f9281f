#include "text/styled_text.h"

#include <hb.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/utf8.h"
#include "text/cluster.h"

#define REPLACEMENT 0xfffd
#define FIRST_COMBINING 0x300

/* Shaping takes quadratic time in the marks on one letter. Unicode's stream-safe format has 30. */
#define MAX_ATTACHED 30

void styled_text_init(struct styled_text *text, struct budget *budget, bool one_line) {
	*text = (struct styled_text){budget, one_line};
	styled_text_set_span(text, SPAN_PLAIN);
}

void styled_text_finish(struct styled_text *text) {
	budget_free(text->codes);
	budget_free(text->span_indexes);
	budget_free(text->spans);
}

static bool reserve(struct styled_text *text, void *items, size_t *capacity, size_t count,
                    size_t item_bytes) {
	text->failed =
		text->failed || !budget_reserve(text->budget, items, capacity, count, item_bytes);
	return !text->failed;
}

static bool is_last_span_replaceable(const struct styled_text *text) {
	bool used = text->count && text->span_indexes[text->count - 1] == text->span_count - 1;
	return text->span_count > UINT16_MAX || (text->span_count > 1 && !used);
}

void styled_text_set_span(struct styled_text *text, struct span span) {
	span.indent_em = text->one_line ? 0 : span.indent_em;
	text->span_count -= !text->failed && is_last_span_replaceable(text);
	/* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs one span. */
	if (text->span_count && memcmp(&text->spans[text->span_count - 1], &span, sizeof span) == 0) {
		return;
	}
	if (reserve(text, &text->spans, &text->span_capacity, text->span_count + 1, sizeof span)) {
		text->spans[text->span_count++] = span;
	}
}

/* Composing here, before fonts are chosen, makes both spellings of an accent pick the same one. */
static void append(struct styled_text *text, uint32_t code) {
	size_t count = text->count;
	uint32_t composed;
	if (code >= FIRST_COMBINING && count &&
	    hb_unicode_compose(hb_unicode_funcs_get_default(), text->codes[count - 1], code,
	                       &composed)) {
		text->codes[count - 1] = composed;
	} else if (reserve(text, &text->codes, &text->code_capacity, count + 1, sizeof code) &&
	           reserve(text, &text->span_indexes, &text->index_capacity, count + 1,
	                   sizeof *text->span_indexes)) {
		text->codes[count] = code;
		text->span_indexes[count] = text->span_count - 1;
		text->count++;
	}
}

static bool is_line_break(uint32_t code) {
	return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}

void styled_text_add_code(struct styled_text *text, uint32_t code) {
	if (is_line_break(code)) {
		text->attached = 0;
		if (code != '\n' || text->last_code != '\r') {
			append(text, text->one_line ? ' ' : '\n');
		}
	} else if (code == '\t' || !utf8_is_control(code)) {
		bool attaches = character_is_mark(code) || character_is_invisible(code);
		text->attached = attaches ? text->attached + 1 : 0;
		if (text->attached <= MAX_ATTACHED) {
			append(text, code);
		}
	}
	text->last_code = code;
}

void styled_text_add(struct styled_text *text, const char *utf8, size_t length) {
	for (size_t at = 0; at < length;) {
		uint32_t code;
		size_t bytes = utf8_decode(utf8 + at, length - at, &code);
		styled_text_add_code(text, bytes ? code : REPLACEMENT);
		at += MAX(bytes, 1);
	}
}
