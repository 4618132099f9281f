#include "text/typeface.h"

#include <hb-ft.h>
#include <math.h>
#include <string.h>

#include "base/log.h"
#include "text/fonts.h"

/* About what the two libraries allocate for a face. The file itself is only mapped. */
#define FACE_BYTES (128 << 10)

/* The cap height of a font that has no H to measure. */
#define DEFAULT_CAP_HEIGHT_EM 0.7

#define MIN_BOLD_WEIGHT 600

void typeface_finish(void *entry) {
	struct typeface *face = entry;
	hb_font_destroy(face->harfbuzz);
	FT_Done_Face(face->freetype);
	budget_refund(face->entry.cache->budget, face->charged_bytes);
}

static void read_metrics(struct typeface *face) {
	hb_font_extents_t line;
	hb_font_get_h_extents(face->harfbuzz, &line);
	face->ascent_em = fmax(line.ascender + line.line_gap / 2.0, 0) * face->em_per_unit;
	face->descent_em = fmax(line.line_gap / 2.0 - line.descender, 0) * face->em_per_unit;

	hb_codepoint_t glyph;
	hb_glyph_extents_t ink;
	bool measured = hb_font_get_nominal_glyph(face->harfbuzz, 'H', &glyph) &&
	                hb_font_get_glyph_extents(face->harfbuzz, glyph, &ink);
	face->cap_height_em = measured ? ink.y_bearing * face->em_per_unit : DEFAULT_CAP_HEIGHT_EM;
}

static struct figure_cell measure_cell(const struct typeface *face, const char *characters) {
	hb_position_t advance = 0, ink = 0;
	for (; *characters; characters++) {
		hb_codepoint_t glyph;
		hb_glyph_extents_t extents;
		if (hb_font_get_nominal_glyph(face->harfbuzz, *characters, &glyph) &&
		    hb_font_get_glyph_extents(face->harfbuzz, glyph, &extents)) {
			advance = MAX(advance, hb_font_get_glyph_h_advance(face->harfbuzz, glyph));
			ink = MAX(ink, extents.width);
		}
	}
	hb_position_t slack = FT_IS_FIXED_WIDTH(face->freetype) ? 0 : MAX(advance - ink, 0);
	return (struct figure_cell){advance * face->em_per_unit, slack * face->em_per_unit};
}

static void select_largest_strike(FT_Face freetype) {
	int best = 0;
	for (int i = 1; i < freetype->num_fixed_sizes; i++) {
		if (freetype->available_sizes[i].y_ppem > freetype->available_sizes[best].y_ppem) {
			best = i;
		}
	}
	FT_Select_Size(freetype, best);
}

static bool open_face(struct fonts *fonts, struct typeface *face, const char *path, int index) {
	if (FT_New_Face(fonts->freetype, path, index, &face->freetype)) {
		log_warning("cannot read the font %s", path);
		return false;
	}
	if (!FT_IS_SCALABLE(face->freetype)) {
		select_largest_strike(face->freetype);
	}
	hb_face_t *tables = hb_ft_face_create(face->freetype, NULL);
	face->harfbuzz = hb_font_create(tables);
	face->em_per_unit = 1.0 / hb_face_get_upem(tables);
	hb_face_destroy(tables);
	/* The index's high half counts a variable font's named instances from 1. */
	if (index >> 16) {
		hb_font_set_var_named_instance(face->harfbuzz, (index >> 16) - 1);
	}
	face->serial = ++fonts->faces_opened;
	face->bold = hb_style_get_value(face->harfbuzz, HB_STYLE_TAG_WEIGHT) >= MIN_BOLD_WEIGHT;
	face->italic = face->freetype->style_flags & FT_STYLE_FLAG_ITALIC;
	read_metrics(face);
	face->digit = measure_cell(face, "0123456789");
	face->point = measure_cell(face, ".,");
	return true;
}

struct typeface *typeface_get(struct fonts *fonts, const FcPattern *pattern, bool *no_memory) {
	FcChar8 *path;
	int index = 0;
	if (FcPatternGetString(pattern, FC_FILE, 0, &path) != FcResultMatch) {
		return NULL;
	}
	FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
	struct cache_key key = {&index, sizeof index, path, strlen((char *)path)};
	struct typeface *face = cache_find(&fonts->faces, &key);
	if (face) {
		return face;
	}
	if (!(face = cache_add(&fonts->faces, &key, sizeof *face))) {
		*no_memory = true;
		return NULL;
	}
	if (budget_charge(fonts->budget, FACE_BYTES)) {
		face->charged_bytes = FACE_BYTES;
		face->entry.bytes += FACE_BYTES;
		if (open_face(fonts, face, (char *)path, index)) {
			return face;
		}
	} else {
		*no_memory = true;
	}
	cache_discard(&face->entry);
	return NULL;
}

void typeface_set_size(struct typeface *face, double size) {
	FT_F26Dot6 wanted = MAX(lround(size * 64), 1);
	if (FT_IS_SCALABLE(face->freetype) && wanted != face->current_size) {
		FT_Size_RequestRec request = {FT_SIZE_REQUEST_TYPE_NOMINAL, wanted, wanted};
		FT_Request_Size(face->freetype, &request);
		face->current_size = wanted;
	}
}
