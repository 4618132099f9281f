#include "text/cluster.h"

#include <hb.h>

#include "protocol/macros.h"

#define FIRST_MARK 0x300
#define JOINER 0x200d
#define AS_TEXT 0xfe0e
#define AS_EMOJI 0xfe0f

static bool within(uint32_t character, uint32_t first, uint32_t last) {
	return character >= first && character <= last;
}

bool character_is_flag_letter(uint32_t character) {
	return within(character, 0x1f1e6, 0x1f1ff);
}

static bool is_skin_tone(uint32_t character) {
	return within(character, 0x1f3fb, 0x1f3ff);
}

static bool is_tag(uint32_t character) {
	return within(character, 0xe0020, 0xe007f);
}

static hb_unicode_general_category_t category_of(uint32_t character) {
	return hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
}

bool character_is_mark(uint32_t character) {
	if (character < FIRST_MARK) {
		return false;
	}
	hb_unicode_general_category_t category = category_of(character);
	return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
	       category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
	       category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

bool character_is_invisible(uint32_t character) {
	return character == 0xad || within(character, 0x200b, 0x200f) ||
	       within(character, 0x202a, 0x202e) || within(character, 0x2060, 0x206f) ||
	       within(character, 0xfe00, 0xfe0f) || character == 0xfeff ||
	       within(character, 0xe0000, 0xe0fff);
}

static bool continues(uint32_t before, uint32_t character) {
	return character == JOINER || character_is_mark(character) || is_skin_tone(character) ||
	       is_tag(character) ||
	       (before == JOINER &&
	        (within(character, 0x2190, 0x2bff) || within(character, 0x1f000, 0x1faff)));
}

size_t cluster_length(const uint32_t *text, size_t length) {
	size_t end =
		length > 1 && character_is_flag_letter(text[0]) && character_is_flag_letter(text[1]) ? 2
																							 : 1;
	while (end < length && continues(text[end - 1], text[end])) {
		end++;
	}
	return end;
}

/* Unicode's Emoji_Presentation. Above U+FFFF it is approximated by whole blocks. */
static bool is_emoji_by_default(uint32_t character) {
	static const uint32_t ranges[][2] = {
		{0x231a, 0x231b}, {0x23e9, 0x23ec}, {0x23f0, 0x23f0}, {0x23f3, 0x23f3},   {0x25fd, 0x25fe},
		{0x2614, 0x2615}, {0x2648, 0x2653}, {0x267f, 0x267f}, {0x2693, 0x2693},   {0x26a1, 0x26a1},
		{0x26aa, 0x26ab}, {0x26bd, 0x26be}, {0x26c4, 0x26c5}, {0x26ce, 0x26ce},   {0x26d4, 0x26d4},
		{0x26ea, 0x26ea}, {0x26f2, 0x26f3}, {0x26f5, 0x26f5}, {0x26fa, 0x26fa},   {0x26fd, 0x26fd},
		{0x2705, 0x2705}, {0x270a, 0x270b}, {0x2728, 0x2728}, {0x274c, 0x274c},   {0x274e, 0x274e},
		{0x2753, 0x2755}, {0x2757, 0x2757}, {0x2795, 0x2797}, {0x27b0, 0x27b0},   {0x27bf, 0x27bf},
		{0x2b1b, 0x2b1c}, {0x2b50, 0x2b50}, {0x2b55, 0x2b55}, {0x1f000, 0x1faff},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(ranges) && character >= ranges[i][0]; i++) {
		if (character <= ranges[i][1]) {
			return true;
		}
	}
	return false;
}

bool cluster_is_emoji(const uint32_t *cluster, size_t length) {
	if (length > 1 && cluster[1] == AS_TEXT) {
		return false;
	}
	return (length > 1 && (cluster[1] == AS_EMOJI || is_skin_tone(cluster[1]))) ||
	       is_emoji_by_default(cluster[0]);
}
