#include "text/icon.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"
#include "protocol/words.h"
#include "text/cluster.h"
#include "text/glyph_names.h"
#include "text/glyph_trace.h"
#include "text/ligatures.h"

/* An emoji is this many ems wide and high. */
#define EMOJI_EMS 1.25

/* The longest emoji sequence has 10. */
#define MAX_CLUSTER_LENGTH 16

struct name_search {
	struct suggestion suggestion;
	char nearest[LIGATURE_MAX_BYTES], containing[LIGATURE_MAX_BYTES];
};

static bool is_one_symbol(const char *name) {
	uint32_t codes[MAX_CLUSTER_LENGTH];
	size_t count = 0, left = strlen(name);
	for (size_t bytes = 1; left && bytes && count < ARRAY_LENGTH(codes); left -= bytes) {
		name += bytes = utf8_decode(name, left, &codes[count++]);
	}
	return count && !left && (count > 1 || codes[0] > 0x7f) &&
	       cluster_length(codes, count) == count;
}

static const char *normalize(char out[LIMIT_NAME_BYTES + 1], const char *name) {
	snprintf(out, LIMIT_NAME_BYTES + 1, "%s", name);
	for (char *c = out; *c; c++) {
		*c = (char)(*c == '-' || *c == ' ' ? '_' : tolower((unsigned char)*c));
	}
	return out;
}

/* Returns a reference, or NULL if the font is not installed or memory ran out. */
static struct typeface *open_font(struct fonts *fonts, const char *family, bool *no_memory) {
	for (int i = 0; fonts->installed && i < fonts->installed->nfont; i++) {
		if (font_is_named(fonts->installed->fonts[i], family)) {
			return typeface_get(fonts, fonts->installed->fonts[i], no_memory);
		}
	}
	return NULL;
}

/* The font has each icon as the ligature of its name's letters. Returns 0 for an unknown name. */
static unsigned find_glyph(const struct typeface *face, const char *name, bool *no_memory) {
	hb_buffer_t *buffer = hb_buffer_create();
	hb_buffer_add_utf8(buffer, name, -1, 0, -1);
	hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
	hb_buffer_set_script(buffer, HB_SCRIPT_LATIN);
	unsigned count, characters = hb_buffer_get_length(buffer);
	hb_shape(face->harfbuzz, buffer, NULL, 0);
	const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
	unsigned id = count == 1 && characters > 1 ? glyphs->codepoint : 0;
	*no_memory = !hb_buffer_allocation_successful(buffer);
	hb_buffer_destroy(buffer);
	return id;
}

/* An icon in one of the two fonts. It holds a reference to the face, unless that is NULL. */
struct named_icon {
	struct typeface *face;
	unsigned glyph;
	double descent_em; /* How far its square reaches below the baseline. */
};

/* Home Assistant writes mdi:home, and style sheets write mdi-home. */
static const char *skip_mdi(const char *name) {
	return strncmp(name, "mdi:", 4) == 0 || strncmp(name, "mdi_", 4) == 0 ? name + 4 : name;
}

/* Material Icons comes first, unless the name asks for the other font. */
static struct named_icon find_icon(struct fonts *fonts, const char *name, bool *no_memory) {
	struct named_icon icon = {0};
	if (skip_mdi(name) == name && (icon.face = open_font(fonts, ICON_FAMILY, no_memory))) {
		if ((icon.glyph = find_glyph(icon.face, name, no_memory))) {
			return icon;
		}
		cache_unref(&icon.face->entry);
	}
	if (!*no_memory && (icon.face = open_font(fonts, MDI_FAMILY, no_memory))) {
		if ((icon.glyph = glyph_names_find(icon.face, skip_mdi(name)))) {
			icon.descent_em = -icon.face->freetype->descender * icon.face->em_per_unit;
			return icon;
		}
		cache_unref(&icon.face->entry);
	}
	return (struct named_icon){0};
}

static void offer_name(const char *name, void *data) {
	struct name_search *search = data;
	suggestion_offer(&search->suggestion, name);
	if (search->suggestion.best == name) {
		search->suggestion.best = memcpy(search->nearest, name, strlen(name) + 1);
	}
	if (strstr(name, search->suggestion.typed) &&
	    (!*search->containing || strlen(name) < strlen(search->containing))) {
		memcpy(search->containing, name, strlen(name) + 1);
	}
}

/* A name that holds the typed one, as thermostat holds thermo, beats any but a one-letter slip. */
static bool refuse_name(struct fonts *fonts, const char *name, const char *field,
                        struct error *error) {
	bool no_memory = false;
	struct name_search search = {{.typed = skip_mdi(name)}};
	struct typeface *first = open_font(fonts, ICON_FAMILY, &no_memory);
	struct typeface *second = open_font(fonts, MDI_FAMILY, &no_memory);
	if (first) {
		ligatures_list(first, offer_name, &search);
		cache_unref(&first->entry);
	}
	if (second) {
		glyph_names_list(second, offer_name, &search);
		cache_unref(&second->entry);
	}
	bool needs_second = skip_mdi(name) != name || strncmp(name, "weather_", 8) == 0;
	if (no_memory) {
		return error_no_memory(error);
	}
	if (!(needs_second ? second : first)) {
		return error_set(error, ERROR_UNSUPPORTED, field,
		                 "this icon needs the font %s: install %s and restart scanoutd",
		                 needs_second ? MDI_FAMILY : ICON_FAMILY,
		                 needs_second ? "fonts-materialdesignicons-webfont"
		                              : "fonts-material-design-icons-iconfont");
	}
	if (*search.containing && (!search.suggestion.best || search.suggestion.distance > 1)) {
		search.suggestion.best = search.containing;
	}
	return error_set(error, ERROR_NOT_FOUND, field, "there is no icon \"%.64s\"%s", name,
	                 suggestion_text(&search.suggestion,
	                                 ": give a Material Icons name, an emoji or a loaded image"));
}

bool icon_check(struct fonts *fonts, const char *name, const char *field, struct error *error) {
	if (!fonts_check(fonts, error)) {
		return false;
	}
	if (is_one_symbol(name)) {
		return true;
	}
	bool no_memory = false;
	name = normalize((char[LIMIT_NAME_BYTES + 1]){0}, name);
	struct named_icon icon = find_icon(fonts, name, &no_memory);
	if (!icon.face) {
		return no_memory ? error_no_memory(error) : refuse_name(fonts, name, field, error);
	}
	cache_unref(&icon.face->entry);
	return true;
}

static void draw_symbol(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
                        const char *symbol, struct rect square) {
	struct label label = {
		{.size = fmax(floor(square.w / EMOJI_EMS), 1), .mono = pen->aliased}, symbol, TEXT_CENTER};
	struct point at = rect_center(square);
	at.y += label_metrics(fonts, &label.style).cap_height / 2;
	label_draw(drawing, pen, fonts, &label, at);
}

/* It is filled from its outline, since hinting is made for letters and would distort it. */
static bool draw_named(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
                       const char *name, struct rect square) {
	bool no_memory = false;
	struct named_icon icon = find_icon(fonts, name, &no_memory);
	if (icon.face) {
		struct point origin = {square.x, square.y + square.h * (1 - icon.descent_em)};
		struct path path;
		path_init(&path, fonts->budget);
		glyph_trace(&(struct glyph_request){icon.face, icon.glyph, square.w}, origin, NULL, &path);
		drawing_add_lettering(drawing, pen, &path);
		path_finish(&path);
		cache_unref(&icon.face->entry);
	}
	return !no_memory;
}

void icon_draw(struct drawing *drawing, const struct pen *pen, struct fonts *fonts,
               const char *name, struct rect box) {
	double side = fmin(box.w, box.h);
	struct rect square = {box.x + floor((box.w - side) / 2), box.y + floor((box.h - side) / 2),
	                      side, side};
	if (!(side > 0) || !fonts_check(fonts, &(struct error){0})) {
		return;
	}
	if (is_one_symbol(name)) {
		draw_symbol(drawing, pen, fonts, name, square);
	} else if (!draw_named(drawing, pen, fonts, normalize((char[LIMIT_NAME_BYTES + 1]){0}, name),
	                       square) &&
	           !drawing->fault) {
		drawing->fault = DRAWING_NO_MEMORY;
	}
}
