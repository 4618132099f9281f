#include "text/shape.h"

#include "text/characters.h"
#include "text/cluster.h"
#include "text/glyph.h"

#define TAB_COLUMNS 8
#define LAST_ALPHABETIC 0x5ff
#define BOLD_WEIGHT 700
#define MAX_WEIGHT 900

/* Characters that are shaped together. */
struct run {
	size_t first, end;
	const FcPattern *font;
	hb_script_t script;
	bool time_colon;
	unsigned font_flags;
};

struct shaper {
	struct fonts *fonts;
	const struct text_style *style;
	const struct styled_text *text;
	struct family *families[SPAN_FONT_FLAGS + 1]; /* By font flags. NULL for those not in use. */
	struct characters characters;
	hb_buffer_t *buffer;
	struct face_set *faces;
	struct shaped_text *shaped;
	size_t column; /* Clusters since the line began, for tab stops. */
};

void face_set_finish(struct face_set *set) {
	for (size_t i = 0; i < set->count; i++) {
		cache_unref(&set->faces[i]->entry);
	}
	budget_free(set->faces);
}

/* Takes over the reference. Returns the face's index, or -1 when out of memory. */
static int face_set_add(struct face_set *set, struct budget *budget, struct typeface *face) {
	for (size_t i = 0; i < set->count; i++) {
		if (set->faces[i] == face) {
			cache_unref(&face->entry);
			return i;
		}
	}
	if (!budget_reserve(budget, &set->faces, &set->capacity, set->count + 1, sizeof face)) {
		cache_unref(&face->entry);
		return -1;
	}
	set->faces[set->count] = face;
	return set->count++;
}

static int index_of_font(struct shaper *shaper, const FcPattern *font) {
	if (font == shaper->families[0]->match) {
		return 0;
	}
	bool no_memory = false;
	struct typeface *face = typeface_get(shaper->fonts, font, &no_memory);
	if (!face) {
		return no_memory ? -1 : 0;
	}
	return face_set_add(shaper->faces, shaper->fonts->budget, face);
}

static struct shaped_glyph *add_glyphs(struct shaper *shaper, size_t count) {
	struct shaped_text *shaped = shaper->shaped;
	if (!budget_reserve(shaper->fonts->budget, &shaped->glyphs, &shaped->capacity,
	                    shaped->count + count + 1, sizeof *shaped->glyphs)) {
		return NULL;
	}
	shaped->count += count;
	return shaped->glyphs + shaped->count - count;
}

static unsigned font_flags_at(const struct shaper *shaper, size_t at) {
	return shaper->text->spans[shaper->text->span_indexes[at]].flags & SPAN_FONT_FLAGS;
}

static struct shaped_glyph describe(struct shaper *shaper, size_t at, bool starts_cluster) {
	const struct characters *characters = &shaper->characters;
	uint32_t code = characters->codes[at];
	shaper->column += starts_cluster;
	return (struct shaped_glyph){
		.span = shaper->text->span_indexes[at],
		.level = characters->levels[at],
		.paragraph_level = characters->paragraph_levels[at],
		.starts_cluster = starts_cluster,
		.may_start_line = starts_cluster && at && characters->may_break_after[at - 1],
		.space = code == ' ' || code == '\t' || code == 0x3000,
		.line_break = code == '\n',
		.alphabetic = code > ' ' && code <= LAST_ALPHABETIC,
	};
}

static bool add_control(struct shaper *shaper, size_t at) {
	struct shaped_glyph *glyph = add_glyphs(shaper, 1);
	if (!glyph) {
		return false;
	}
	size_t columns = TAB_COLUMNS - shaper->column % TAB_COLUMNS;
	*glyph = describe(shaper, at, true);
	shaper->column = 0;
	if (!glyph->line_break) {
		const struct typeface *face = shaper->families[font_flags_at(shaper, at)]->primary;
		hb_codepoint_t space = 0;
		hb_font_get_nominal_glyph(face->harfbuzz, ' ', &space);
		glyph->advance =
			hb_font_get_glyph_h_advance(face->harfbuzz, space) * face->em_per_unit * columns;
	}
	return true;
}

/*
 * In these scripts, contextual alternates are a font's opinion and not part of the spelling. Inter
 * uses them to turn 0x10 into 0×10, and a->b into a→b.
 */
static bool needs_contextual_forms(hb_script_t script) {
	return script != HB_SCRIPT_COMMON && script != HB_SCRIPT_LATIN && script != HB_SCRIPT_GREEK &&
	       script != HB_SCRIPT_CYRILLIC;
}

static hb_feature_t feature(const char *tag, bool on) {
	return (hb_feature_t){hb_tag_from_string(tag, 4), on, HB_FEATURE_GLOBAL_START,
	                      HB_FEATURE_GLOBAL_END};
}

static bool call_harfbuzz(struct shaper *shaper, const struct run *run,
                          const struct typeface *face) {
	const hb_feature_t features[] = {feature("tnum", shaper->style->tabular),
	                                 feature("case", run->time_colon), feature("calt", false)};
	const struct characters *characters = &shaper->characters;
	hb_buffer_t *buffer = shaper->buffer;
	bool backward = characters->levels[run->first] & 1;
	hb_buffer_clear_contents(buffer);
	hb_buffer_add_codepoints(buffer, characters->codes, characters->count, run->first,
	                         run->end - run->first);
	hb_buffer_set_direction(buffer, backward ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
	hb_buffer_set_script(buffer, run->script);
	hb_shape(face->harfbuzz, buffer, features,
	         ARRAY_LENGTH(features) - needs_contextual_forms(run->script));
	if (backward) {
		hb_buffer_reverse(buffer);
	}
	return hb_buffer_allocation_successful(buffer);
}

static bool is_digit(uint32_t code) {
	return code >= '0' && code <= '9';
}

static bool is_between_digits(const struct characters *characters, size_t at) {
	return at > 0 && at + 1 < characters->count && is_digit(characters->codes[at - 1]) &&
	       is_digit(characters->codes[at + 1]);
}

/* Not all fonts have tabular digits, and Inter's differ a little, so the width is imposed. */
static void make_tabular(struct shaped_glyph *glyph, const struct characters *characters, size_t at,
                         const struct typeface *face) {
	uint32_t code = characters->codes[at];
	if (is_digit(code)) {
		glyph->dx += (face->digit.advance_em - glyph->advance) / 2;
		glyph->advance = face->digit.advance_em;
		glyph->slack = face->digit.slack_em;
	} else if ((code == '.' || code == ',') && is_between_digits(characters, at)) {
		glyph->advance = face->point.advance_em;
		glyph->slack = face->point.slack_em / 2;
	}
}

/* Many fonts have no italic or bold face, and those for Chinese and Japanese seldom do. */
static unsigned synthesis_for(const struct shaper *shaper, const struct run *run,
                              const struct typeface *face) {
	bool italic = shaper->style->italic || run->font_flags & SPAN_ITALIC;
	return (italic && !face->italic ? GLYPH_SLANTED : 0) |
	       (run->font_flags & SPAN_BOLD && !face->bold ? GLYPH_EMBOLDENED : 0);
}

static bool shape_run(struct shaper *shaper, const struct run *run) {
	int index = index_of_font(shaper, run->font);
	if (index < 0 || !call_harfbuzz(shaper, run, shaper->faces->faces[index])) {
		return false;
	}
	const struct typeface *face = shaper->faces->faces[index];
	double em_per_unit = face->em_per_unit;
	unsigned count;
	const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(shaper->buffer, &count);
	const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(shaper->buffer, NULL);
	struct shaped_glyph *glyphs = add_glyphs(shaper, count);
	for (unsigned i = 0; glyphs && i < count; i++) {
		size_t at = infos[i].cluster;
		glyphs[i] = describe(shaper, at, !i || at != infos[i - 1].cluster);
		glyphs[i].id = infos[i].codepoint;
		glyphs[i].face = index;
		glyphs[i].synthesis = synthesis_for(shaper, run, face);
		glyphs[i].advance = positions[i].x_advance * em_per_unit;
		glyphs[i].dx = positions[i].x_offset * em_per_unit;
		glyphs[i].dy = -positions[i].y_offset * em_per_unit;
		if (shaper->style->tabular && glyphs[i].starts_cluster && !FT_HAS_COLOR(face->freetype)) {
			make_tabular(&glyphs[i], &shaper->characters, at, face);
		}
	}
	return glyphs;
}

/* Digits and punctuation belong to no script, and join the run that they are in. */
static hb_script_t script_of(uint32_t code) {
	hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code);
	return script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? HB_SCRIPT_COMMON : script;
}

/* The colon of 14:32 is shaped alone, in the raised form that is centred on the digits. */
static bool is_time_colon(const struct characters *characters, size_t at) {
	return characters->codes[at] == ':' && is_between_digits(characters, at);
}

/* The longest run of one font, script and direction from `first`. A colour does not end it. */
static struct run find_run(struct shaper *shaper, size_t first) {
	const struct characters *characters = &shaper->characters;
	struct run run = {first,
	                  first,
	                  NULL,
	                  HB_SCRIPT_COMMON,
	                  is_time_colon(characters, first),
	                  font_flags_at(shaper, first)};
	struct family *family = shaper->families[run.font_flags];
	while (run.end < characters->count && characters->codes[run.end] >= ' ' &&
	       characters->levels[run.end] == characters->levels[first] &&
	       is_time_colon(characters, run.end) == run.time_colon &&
	       font_flags_at(shaper, run.end) == run.font_flags) {
		const uint32_t *cluster = characters->codes + run.end;
		size_t length = cluster_length(cluster, characters->count - run.end);
		hb_script_t script = script_of(*cluster);
		const FcPattern *font = run.font && character_is_invisible(*cluster)
		                            ? run.font
		                            : family_choose(shaper->fonts, family, cluster, length);
		if ((run.font && font != run.font) || (script != run.script && script != HB_SCRIPT_COMMON &&
		                                       run.script != HB_SCRIPT_COMMON)) {
			break;
		}
		run.script = script == HB_SCRIPT_COMMON ? run.script : script;
		run.font = font;
		run.end += length;
	}
	return run;
}

static bool shape_runs(struct shaper *shaper) {
	for (size_t at = 0; at < shaper->characters.count;) {
		struct run run = find_run(shaper, at);
		if (!(run.font ? shape_run(shaper, &run) : add_control(shaper, at))) {
			return false;
		}
		at = MAX(run.end, at + 1);
	}
	return true;
}

static bool open_family(struct shaper *shaper, unsigned flags, struct error *error) {
	struct text_style style = *shaper->style;
	style.family = flags & SPAN_CODE ? "monospace" : style.family;
	style.italic |= flags & SPAN_ITALIC;
	if (flags & SPAN_BOLD) {
		style.weight = style.weight < 600 ? BOLD_WEIGHT : MAX_WEIGHT;
	}
	return shaper->families[flags] ||
	       (shaper->families[flags] = family_get(shaper->fonts, &style, error));
}

static bool open_families(struct shaper *shaper, struct error *error) {
	for (size_t i = 0; i < shaper->text->span_count; i++) {
		if (!open_family(shaper, shaper->text->spans[i].flags & SPAN_FONT_FLAGS, error)) {
			return false;
		}
	}
	return true;
}

static bool shape_characters(struct shaper *shaper) {
	struct typeface *primary = shaper->families[0]->primary;
	cache_ref(&primary->entry);
	return face_set_add(shaper->faces, shaper->fonts->budget, primary) == 0 &&
	       characters_init(&shaper->characters, shaper->fonts, shaper->text) && shape_runs(shaper);
}

bool shape_text(struct fonts *fonts, const struct text_style *style, const struct styled_text *text,
                struct face_set *faces, struct shaped_text *shaped, struct error *error) {
	struct shaper shaper = {fonts,          style,           text, .buffer = hb_buffer_create(),
	                        .faces = faces, .shaped = shaped};
	bool done = open_family(&shaper, 0, error) && open_families(&shaper, error) &&
	            (shape_characters(&shaper) || error_no_memory(error));
	for (size_t i = 0; i < ARRAY_LENGTH(shaper.families); i++) {
		if (shaper.families[i]) {
			cache_unref(&shaper.families[i]->entry);
		}
	}
	characters_finish(&shaper.characters);
	hb_buffer_destroy(shaper.buffer);
	return done;
}
