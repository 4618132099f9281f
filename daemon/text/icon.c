#include "text/icon.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"
#include "protocol/words.h"
#include "text/cluster.h"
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
static struct typeface *open_font(struct fonts *fonts, bool *no_memory) {
	for (int i = 0; fonts->installed && i < fonts->installed->nfont; i++) {
		if (font_is_named(fonts->installed->fonts[i], ICON_FAMILY)) {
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
static bool refuse_name(const struct typeface *face, const char *name, const char *field,
                        struct error *error) {
	struct name_search search = {{.typed = name}};
	ligatures_list(face, offer_name, &search);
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
	struct typeface *face = open_font(fonts, &no_memory);
	if (!face) {
		return no_memory ? error_no_memory(error)
		                 : error_set(error, ERROR_UNSUPPORTED, field,
		                             "icons by name need the font " ICON_FAMILY ": install "
		                             "fonts-material-design-icons-iconfont and restart scanoutd");
	}
	name = normalize((char[LIMIT_NAME_BYTES + 1]){0}, name);
	bool found = find_glyph(face, name, &no_memory) ||
	             (no_memory ? error_no_memory(error) : refuse_name(face, name, field, error));
	cache_unref(&face->entry);
	return found;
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
	struct typeface *face = open_font(fonts, &no_memory);
	if (!face) {
		return !no_memory;
	}
	struct glyph_request request = {face, find_glyph(face, name, &no_memory), square.w};
	if (request.id) {
		struct path path;
		path_init(&path, fonts->budget);
		glyph_trace(&request, (struct point){square.x, square.y + square.h}, NULL, &path);
		drawing_add_fill(drawing, pen, &path, FILL_NONZERO);
		path_finish(&path);
	}
	cache_unref(&face->entry);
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
