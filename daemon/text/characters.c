#include "text/characters.h"

#include <fribidi.h>
#include <hb.h>
#include <linebreak.h>
#include <string.h>

#include "protocol/utf8.h"
#include "text/cluster.h"

#define REPLACEMENT 0xfffd
#define IDEOGRAPH 0x4e00
#define FIRST_COMBINING 0x300
#define FIRST_RIGHT_TO_LEFT 0x590

/*
 * The libraries take quadratic time in two things, so both are bounded far above any real text:
 * the marks and invisible characters in a row, and the characters given to FriBidi at once.
 */
#define MAX_ATTACHED 30
#define MAX_ORDERED 4096

static bool is_line_break(uint32_t code) {
	return (code >= '\n' && code <= '\r') || code == 0x85 || code == 0x2028 || code == 0x2029;
}

/* Composing here, before fonts are chosen, makes both spellings of an accent pick the same one. */
static void append(struct characters *characters, uint32_t code) {
	uint32_t *end = characters->codes + characters->count, composed;
	if (code >= FIRST_COMBINING && characters->count &&
	    hb_unicode_compose(hb_unicode_funcs_get_default(), end[-1], code, &composed)) {
		end[-1] = composed;
	} else {
		*end = code;
		characters->count++;
	}
}

static void decode(struct characters *characters, const char *text, size_t length, bool one_line) {
	for (size_t at = 0, attached = 0; at < length;) {
		uint32_t code;
		size_t bytes = utf8_decode(text + at, length - at, &code);
		code = bytes ? code : REPLACEMENT;
		at += MAX(bytes, 1);
		if (is_line_break(code)) {
			attached = 0;
			if (code != '\r' || text[at] != '\n') {
				append(characters, one_line ? ' ' : '\n');
			}
		} else if (code == '\t' || !utf8_is_control(code)) {
			attached = character_is_mark(code) || character_is_invisible(code) ? attached + 1 : 0;
			if (attached <= MAX_ATTACHED) {
				append(characters, code);
			}
		}
	}
}

static bool is_surely_left_to_right(const uint32_t *codes, size_t count) {
	for (size_t i = 0; i < count; i++) {
		if (codes[i] >= FIRST_RIGHT_TO_LEFT && FRIBIDI_IS_RTL(fribidi_get_bidi_type(codes[i]))) {
			return false;
		}
	}
	return true;
}

/* A very long paragraph is ordered in pieces, which end inside a word if they can. */
static size_t piece_length(const FriBidiCharType *types, size_t count) {
	size_t length = MIN(count, MAX_ORDERED);
	while (length < count && length > MAX_ORDERED / 2 &&
	       !(FRIBIDI_IS_LETTER(types[length]) && types[length] == types[length - 1])) {
		length--;
	}
	return length;
}

static bool order_paragraph(struct characters *characters, struct budget *budget, size_t first,
                            size_t count) {
	const uint32_t *codes = characters->codes + first;
	if (is_surely_left_to_right(codes, count)) {
		return true;
	}
	FriBidiCharType *types = budget_calloc(budget, count, sizeof *types);
	FriBidiBracketType *brackets = budget_calloc(budget, count, sizeof *brackets);
	bool ordered = types && brackets;
	if (ordered) {
		fribidi_get_bidi_types(codes, count, types);
		fribidi_get_bracket_types(codes, count, types, brackets);
	}
	FriBidiParType direction = FRIBIDI_PAR_ON;
	for (size_t at = 0, length; ordered && at < count; at += length) {
		length = piece_length(types + at, count - at);
		ordered = fribidi_get_par_embedding_levels_ex(types + at, brackets + at, length, &direction,
		                                              characters->levels + first + at);
	}
	memset(characters->paragraph_levels + first, FRIBIDI_DIR_TO_LEVEL(direction), count);
	budget_free(types);
	budget_free(brackets);
	return ordered;
}

static bool find_levels(struct characters *characters, struct budget *budget) {
	for (size_t first = 0, end = 0; first < characters->count; first = ++end) {
		while (end < characters->count && characters->codes[end] != '\n') {
			end++;
		}
		if (!order_paragraph(characters, budget, first, end - first)) {
			return false;
		}
	}
	return true;
}

/* libunibreak 1.1 aborts on U+FFFF and on the letters of a flag. Ideographs break as emoji do. */
static uint32_t safe_to_break(uint32_t code) {
	return code == 0xffff || character_is_flag_letter(code) ? IDEOGRAPH : code;
}

static bool find_breaks(struct characters *characters, struct budget *budget) {
	utf32_t *codes = budget_calloc(budget, characters->count, sizeof *codes);
	if (!codes) {
		return false;
	}
	for (size_t i = 0; i < characters->count; i++) {
		codes[i] = safe_to_break(characters->codes[i]);
	}
	char *breaks = (char *)characters->may_break_after;
	init_linebreak();
	set_linebreaks_utf32(codes, characters->count, NULL, breaks);
	for (size_t i = 0; i < characters->count; i++) {
		characters->may_break_after[i] = breaks[i] == LINEBREAK_ALLOWBREAK;
	}
	budget_free(codes);
	return true;
}

bool characters_init(struct characters *characters, struct budget *budget, const char *text,
                     bool one_line) {
	size_t length = strlen(text);
	*characters = (struct characters){
		.codes = budget_calloc(budget, length, sizeof *characters->codes),
		.levels = budget_calloc(budget, length, 1),
		.paragraph_levels = budget_calloc(budget, length, 1),
		.may_break_after = budget_calloc(budget, length, sizeof(bool)),
	};
	if (!characters->codes || !characters->levels || !characters->paragraph_levels ||
	    !characters->may_break_after) {
		return false;
	}
	decode(characters, text, length, one_line);
	return find_breaks(characters, budget) && find_levels(characters, budget);
}

void characters_finish(struct characters *characters) {
	budget_free(characters->codes);
	budget_free(characters->levels);
	budget_free(characters->paragraph_levels);
	budget_free(characters->may_break_after);
}
