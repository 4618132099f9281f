/* HarfBuzz applies ligatures but cannot list them, so this reads OpenType's GSUB table. */

#include "text/ligatures.h"

#define ALPHABET "abcdefghijklmnopqrstuvwxyz0123456789_"
#define LOOKUP_LIGATURE 4
#define LOOKUP_EXTENSION 7

struct gsub {
	const uint8_t *bytes;
	unsigned length;
	hb_codepoint_t glyphs[sizeof ALPHABET - 1]; /* Those of the alphabet. */
	void (*visit)(const char *spelling, void *data);
	void *data;
};

/* The table is made of big-endian 16-bit words. Past its end they read as 0, which ends any list.
 */
static size_t word_at(const struct gsub *gsub, size_t start, size_t index) {
	size_t at = start + 2 * index;
	return at < gsub->length && at + 1 < gsub->length ? gsub->bytes[at] << 8 | gsub->bytes[at + 1]
	                                                  : 0;
}

/* Follows the offset in that word, which counts from `start`. */
static size_t child_at(const struct gsub *gsub, size_t start, size_t index) {
	return start + word_at(gsub, start, index);
}

static char letter_of(const struct gsub *gsub, size_t glyph) {
	size_t i = 0;
	while (ALPHABET[i] && gsub->glyphs[i] != glyph) {
		i++;
	}
	return ALPHABET[i];
}

/* The glyph at an index of a coverage table, which lists either glyphs or ranges of them. */
static size_t covered_glyph(const struct gsub *gsub, size_t coverage, size_t index) {
	if (word_at(gsub, coverage, 0) == 1) {
		return word_at(gsub, coverage, 2 + index);
	}
	for (size_t i = 0; i < word_at(gsub, coverage, 1); i++) {
		size_t first = word_at(gsub, coverage, 2 + 3 * i),
			   last = word_at(gsub, coverage, 3 + 3 * i);
		size_t first_index = word_at(gsub, coverage, 4 + 3 * i);
		if (index >= first_index && first + index - first_index <= last) {
			return first + index - first_index;
		}
	}
	return 0;
}

/* A ligature is its glyph, the number of its components, and all of those but the first. */
static void visit_ligature(const struct gsub *gsub, size_t ligature, size_t first_glyph) {
	char spelling[LIGATURE_MAX_BYTES] = "";
	size_t count = word_at(gsub, ligature, 1);
	for (size_t i = 0; i < count; i++) {
		size_t glyph = i ? word_at(gsub, ligature, 1 + i) : first_glyph;
		if (i + 1 == sizeof spelling || !(spelling[i] = letter_of(gsub, glyph))) {
			return;
		}
	}
	gsub->visit(spelling, gsub->data);
}

/* A subtable has a set of ligatures for each glyph that its coverage table lists. */
static void visit_subtable(const struct gsub *gsub, size_t subtable) {
	for (size_t i = 0; i < word_at(gsub, subtable, 2); i++) {
		size_t set = child_at(gsub, subtable, 3 + i);
		size_t first_glyph = covered_glyph(gsub, child_at(gsub, subtable, 1), i);
		for (size_t j = 0; j < word_at(gsub, set, 0); j++) {
			visit_ligature(gsub, child_at(gsub, set, 1 + j), first_glyph);
		}
	}
}

static void visit_lookup(const struct gsub *gsub, size_t lookup) {
	for (size_t i = 0; i < word_at(gsub, lookup, 2); i++) {
		size_t type = word_at(gsub, lookup, 0), subtable = child_at(gsub, lookup, 3 + i);
		if (type == LOOKUP_EXTENSION) {
			type = word_at(gsub, subtable, 1);
			subtable += word_at(gsub, subtable, 2) << 16 | word_at(gsub, subtable, 3);
		}
		if (type == LOOKUP_LIGATURE) {
			visit_subtable(gsub, subtable);
		}
	}
}

void ligatures_list(const struct typeface *face, void (*visit)(const char *spelling, void *data),
                    void *data) {
	hb_blob_t *table =
		hb_face_reference_table(hb_font_get_face(face->harfbuzz), HB_TAG('G', 'S', 'U', 'B'));
	struct gsub gsub = {.visit = visit, .data = data};
	gsub.bytes = (const uint8_t *)hb_blob_get_data(table, &gsub.length);
	for (size_t i = 0; ALPHABET[i]; i++) {
		hb_font_get_nominal_glyph(face->harfbuzz, ALPHABET[i], &gsub.glyphs[i]);
	}
	size_t lookups = child_at(&gsub, 0, 4);
	for (size_t i = 0; i < word_at(&gsub, lookups, 0); i++) {
		visit_lookup(&gsub, child_at(&gsub, lookups, 1 + i));
	}
	hb_blob_destroy(table);
}
