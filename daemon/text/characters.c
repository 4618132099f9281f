#include "text/characters.h"

#include <fribidi.h>
#include <linebreak.h>
#include <string.h>

#include "text/cluster.h"
#include "text/thai.h"

#define IDEOGRAPH 0x4e00
#define FIRST_RIGHT_TO_LEFT 0x590

/* FriBidi can take quadratic time, so it is given at most this many characters at once. */
#define MAX_ORDERED 4096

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

/* Unicode's rules would put the sign of −3 to the right of its digits in right-to-left text. */
static void bind_signs(const uint32_t *codes, FriBidiCharType *types, size_t count) {
	for (size_t i = 0; i + 1 < count; i++) {
		bool is_sign = codes[i] == u'−' || codes[i] == '-' || codes[i] == '+';
		bool starts_word =
			i == 0 || !(FRIBIDI_IS_LETTER(types[i - 1]) || FRIBIDI_IS_NUMBER(types[i - 1]) ||
		                types[i - 1] == FRIBIDI_TYPE_NSM);
		bool number_follows = FRIBIDI_IS_NUMBER(types[i + 1]) || types[i + 1] == FRIBIDI_TYPE_ET ||
		                      codes[i + 1] == u'∞';
		if (is_sign && starts_word && number_follows) {
			types[i] = types[i + 1] =
				FRIBIDI_IS_NUMBER(types[i + 1]) ? types[i + 1] : FRIBIDI_TYPE_EN;
		}
	}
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
		bind_signs(codes, types, count);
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

bool characters_init(struct characters *characters, struct fonts *fonts,
                     const struct styled_text *text) {
	struct budget *budget = fonts->budget;
	*characters = (struct characters){
		.count = text->count,
		.codes = text->codes,
		.levels = budget_calloc(budget, text->count, 1),
		.paragraph_levels = budget_calloc(budget, text->count, 1),
		.may_break_after = budget_calloc(budget, text->count, sizeof(bool)),
	};
	return characters->levels && characters->paragraph_levels && characters->may_break_after &&
	       find_breaks(characters, budget) &&
	       thai_find_breaks(&fonts->dictionaries, text->codes, text->count,
	                        characters->may_break_after) &&
	       find_levels(characters, budget);
}

void characters_finish(struct characters *characters) {
	budget_free(characters->levels);
	budget_free(characters->paragraph_levels);
	budget_free(characters->may_break_after);
}
