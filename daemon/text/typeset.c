#include "text/typeset.h"

#include "text/glyph.h"
#include "text/lines.h"

/* To keep a word whole, `shrink` goes down to this size and no further. */
#define MIN_READABLE_SIZE 8

/*
 * Digits of one width are spaced for body text, and look loose when large. Between these two sizes
 * they lose a growing share of their slack.
 */
#define TIGHTENING_FROM_SIZE 16
#define TIGHTENING_TO_SIZE 48
#define MAX_TIGHTENING 0.6

struct typesetter {
	struct layout *layout;
	const struct shaped_text *shaped;
	struct glyph_run run;
	float *advances;
	uint32_t *order;
	double wrap_width;
	bool no_memory;
};

/* A glyph's advance and the height of its ink, as hinting leaves them. */
static bool measure_hinted(struct typesetter *setter, struct typeface *face, unsigned id,
                           int *advance, int *height) {
	const struct layout *layout = setter->layout;
	struct glyph_request request = {face, id, layout->public.size, .mono = layout->mono};
	struct glyph *glyph = glyph_get(layout->fonts, &request);
	if (!glyph) {
		setter->no_memory = true;
		return false;
	}
	*advance = glyph->advance;
	*height = -glyph->top;
	cache_unref(&glyph->entry);
	return true;
}

/* Kerning is rounded toward zero, so that letters on whole pixels never touch. */
static double mono_advance(struct typesetter *setter, const struct shaped_glyph *glyph,
                           bool hinted) {
	struct typeface *face = setter->layout->faces.faces[glyph->face];
	double size = setter->layout->public.size;
	int advance, height;
	if (!hinted || !glyph->alphabetic || glyph->advance == 0 ||
	    !measure_hinted(setter, face, glyph->id, &advance, &height)) {
		return round(glyph->advance * size);
	}
	double plain = hb_font_get_glyph_h_advance(face->harfbuzz, glyph->id) * face->em_per_unit;
	return advance + trunc((glyph->advance - plain) * size);
}

/* In ems. */
static double tightening_of(const struct shaped_glyph *glyph, double size) {
	double share = (size - TIGHTENING_FROM_SIZE) / (TIGHTENING_TO_SIZE - TIGHTENING_FROM_SIZE);
	return glyph->slack * MAX_TIGHTENING * CLAMP(share, 0, 1);
}

/* Without `exact` it estimates what hinting will do, and renders no glyph. */
static void set_size(struct typesetter *setter, double size, bool exact) {
	struct text_layout *public = &setter->layout->public;
	struct typeface *face = setter->layout->faces.faces[0];
	bool hinted = exact && size <= GLYPH_SMALL_SIZE;
	double ascent = fmax(round(face->ascent_em * size), 1),
		   descent = round(face->descent_em * size);
	public->size = size;
	public->metrics =
		(struct font_metrics){ascent, descent, ascent + descent, face->cap_height_em * size};

	hb_codepoint_t capital;
	int advance, height;
	if (hinted && hb_font_get_nominal_glyph(face->harfbuzz, 'H', &capital) &&
	    measure_hinted(setter, face, capital, &advance, &height) && height > 0) {
		public->metrics.cap_height = height;
	}
	for (size_t i = 0; i < setter->shaped->count; i++) {
		const struct shaped_glyph *glyph = &setter->shaped->glyphs[i];
		double tightening = tightening_of(glyph, size) * size;
		setter->advances[i] = setter->layout->mono
		                          ? mono_advance(setter, glyph, hinted) - floor(tightening)
		                          : glyph->advance * size - tightening;
	}
}

static bool is_too_wide(const struct text_box *box, const struct line *line) {
	return box->w > 0 && line->width > box->w + 0.001;
}

static bool fits(const struct typesetter *setter, bool may_split_words) {
	const struct text_box *box = &setter->layout->box;
	double height = 0;
	for (struct line line = {0}; line.next <= setter->run.count;) {
		line = line_take(&setter->run, line.next, setter->wrap_width);
		height += setter->layout->public.metrics.line_height;
		if (is_too_wide(box, &line) || (box->h > 0 && height > box->h) ||
		    (line.splits_word && !may_split_words)) {
			return false;
		}
	}
	return true;
}

/* Tries only whole sizes from 1 up, so that texts which shrink can share cached glyphs. */
static double search_size(struct typesetter *setter, double size, bool may_split_words) {
	set_size(setter, size, false);
	if (size <= 1 || fits(setter, may_split_words)) {
		return size;
	}
	double good = 1, bad = ceil(size);
	while (bad - good > 1) {
		double middle = floor((good + bad) / 2);
		set_size(setter, middle, false);
		if (fits(setter, may_split_words)) {
			good = middle;
		} else {
			bad = middle;
		}
	}
	return good;
}

static void shrink(struct typesetter *setter, double largest) {
	double size = search_size(setter, largest, false), readable = fmin(largest, MIN_READABLE_SIZE);
	bool may_split_words = size < readable;
	if (may_split_words) {
		size = search_size(setter, largest, true);
	}
	set_size(setter, size, true);
	while (size > 1 && !fits(setter, may_split_words)) {
		size = ceil(size) - 1;
		set_size(setter, size, true);
	}
}

/* Returns the x of the next glyph. */
static double place_glyph(struct typesetter *setter, size_t index, struct point at) {
	struct layout *layout = setter->layout;
	const struct shaped_glyph *glyph = &setter->shaped->glyphs[index];
	if (glyph->space && glyph->starts_cluster) {
		return at.x + setter->advances[index];
	}
	if (budget_reserve(layout->fonts->budget, &layout->glyphs, &layout->glyph_capacity,
	                   layout->glyph_count + 1, sizeof *layout->glyphs)) {
		double size = layout->public.size;
		layout->glyphs[layout->glyph_count++] =
			(struct placed_glyph){at.x + (glyph->dx - tightening_of(glyph, size) / 2) * size,
		                          at.y + glyph->dy * size, glyph->id, glyph->face};
	} else {
		setter->no_memory = true;
	}
	return at.x + setter->advances[index];
}

static double place_ellipsis(struct typesetter *setter, struct point at) {
	for (size_t i = setter->run.count; i < setter->shaped->count; i++) {
		at.x = place_glyph(setter, i, at);
	}
	return at.x;
}

/* Makes room for the ellipsis, and counts its width. False if even that alone is too wide. */
static bool cut_line(const struct typesetter *setter, struct line *line) {
	double room = setter->layout->box.w ?: INFINITY, width = 0;
	for (size_t i = setter->run.count; i < setter->shaped->count; i++) {
		width += setter->advances[i];
	}
	line_truncate(line, &setter->run, room - width);
	line->width = width <= room ? line->width + width : 0;
	return width <= room;
}

static double line_left(const struct layout *layout, const struct line *line) {
	const struct text_box *box = &layout->box;
	if (box->overflow == TEXT_SCROLL && is_too_wide(box, line)) {
		return 0;
	}
	double left = (box->w - line->width) * box->align / 2;
	return layout->mono ? floor(left) : left;
}

static void place_line(struct typesetter *setter, const struct line *line, bool ellipsis) {
	struct text_layout *public = &setter->layout->public;
	struct point at = {line_left(setter->layout, line),
	                   public->lines++ * public->metrics.line_height + public->metrics.ascent};
	if (line->width >= public->bounds.w) {
		public->bounds.x = at.x;
		public->bounds.w = line->width;
	}
	bool backward = line->end > line->first && setter->run.glyphs[line->first].paragraph_level;
	if (ellipsis && backward) {
		at.x = place_ellipsis(setter, at);
	}
	line_order(line, &setter->run, setter->order);
	for (size_t i = 0; i < line->end - line->first; i++) {
		at.x = place_glyph(setter, setter->order[i], at);
	}
	if (ellipsis && !backward) {
		place_ellipsis(setter, at);
	}
}

static void place_lines(struct typesetter *setter) {
	const struct text_box *box = &setter->layout->box;
	const struct text_layout *public = &setter->layout->public;
	bool limited = box->h > 0 && box->overflow != TEXT_CLIP;
	double room = limited ? fmax(floor(box->h / public->metrics.line_height), 1) : INFINITY;
	for (struct line line = {0}; line.next <= setter->run.count && public->lines < room;) {
		line = line_take(&setter->run, line.next, setter->wrap_width);
		bool more = public->lines + 1 == room && line.next <= setter->run.count;
		bool ellipsis = box->overflow == TEXT_ELLIPSIS && (more || is_too_wide(box, &line));
		if (ellipsis) {
			/* The last line shows all that it can, and not only whole words. */
			line = more ? line_take(&setter->run, line.first, INFINITY) : line;
			ellipsis = cut_line(setter, &line);
		}
		place_line(setter, &line, ellipsis);
	}
}

static double top_of(const struct text_box *box, const struct font_metrics *metrics,
                     double height) {
	switch (box->valign) {
	case TEXT_MIDDLE:
		return (box->h - height) / 2;
	case TEXT_BASELINE:
		return box->h > 0 ? box->h - height + metrics->descent : -metrics->ascent;
	case TEXT_BOTTOM:
		return box->h - height;
	default:
		return 0;
	}
}

static void align_vertically(struct layout *layout) {
	struct text_layout *public = &layout->public;
	public->bounds.h = public->lines * public->metrics.line_height;
	public->bounds.y = top_of(&layout->box, &public->metrics, public->bounds.h);
	for (size_t i = 0; i < layout->glyph_count; i++) {
		layout->glyphs[i].y += public->bounds.y;
	}
}

static bool wraps(const struct text_box *box) {
	bool if_tall = box->overflow == TEXT_ELLIPSIS || box->overflow == TEXT_SHRINK;
	return box->w > 0 && (box->overflow == TEXT_WRAP || (if_tall && box->h > 0));
}

bool typeset(struct layout *layout, const struct shaped_text *shaped, size_t text_glyphs,
             double size) {
	struct budget *budget = layout->fonts->budget;
	struct typesetter setter = {
		.layout = layout,
		.shaped = shaped,
		.advances = budget_calloc(budget, shaped->count, sizeof *setter.advances),
		.order = budget_calloc(budget, text_glyphs, sizeof *setter.order),
		.wrap_width = wraps(&layout->box) ? layout->box.w : INFINITY,
	};
	setter.run = (struct glyph_run){shaped->glyphs, setter.advances, text_glyphs};
	setter.no_memory = !setter.advances || !setter.order;
	if (!setter.no_memory) {
		if (layout->box.overflow == TEXT_SHRINK) {
			shrink(&setter, size);
		} else {
			set_size(&setter, size, true);
		}
		place_lines(&setter);
		align_vertically(layout);
	}
	budget_free(setter.advances);
	budget_free(setter.order);
	return !setter.no_memory;
}
