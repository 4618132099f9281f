#pragma once

#include "text/family.h"
#include "text/styled_text.h"

/* Lengths are in the ems of its span, so one shaping serves every size that `shrink` tries. */
struct shaped_glyph {
	float advance, dx, dy;
	float slack; /* Blank width around a part of a tabular number, which large sizes reduce. */
	uint16_t id;
	uint16_t face;     /* An index into the text's faces. */
	uint16_t span;     /* An index into the text's spans. */
	uint8_t synthesis; /* Bits of enum glyph_synthesis. */
	int8_t level, paragraph_level;
	bool starts_cluster : 1;
	bool may_start_line : 1;
	bool space : 1;
	bool line_break : 1;
	bool alphabetic : 1; /* Its script has few glyphs, and hinting changes their widths. */
};

/* The faces that a text uses, with a reference to each. The first is its family's own. */
struct face_set {
	struct typeface **faces;
	size_t count, capacity;
};

void face_set_finish(struct face_set *set);

/* Glyphs in the order of their characters, whatever their direction. */
struct shaped_text {
	struct shaped_glyph *glyphs;
	size_t count, capacity;
};

/* Appends to `shaped` and `faces`, which are the caller's to free. */
bool shape_text(struct fonts *fonts, const struct text_style *style, const struct styled_text *text,
                struct face_set *faces, struct shaped_text *shaped, struct error *error);
