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
	double first_ascent, last_descent; /* Of the lines placed so far. */
	bool no_memory;
};

/* A glyph's advance and the height of its ink, as hinting leaves them. */
static bool measure_hinted(struct typesetter *setter, struct typeface *face, unsigned id,
                           double size, int *advance, int *height) {
	const struct layout *layout = setter->layout;
	struct glyph_request request = {face, id, size, .mono = layout->mono};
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
	double size = layout_span_size(setter->layout, glyph->span);
	int advance, height;
	if (!hinted || size > GLYPH_SMALL_SIZE || !glyph->alphabetic || glyph->advance == 0 ||
	    !measure_hinted(setter, face, glyph->id, size, &advance, &height)) {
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

static struct font_metrics metrics_at(const struct layout *layout, double size) {
	const struct typeface *face = layout->faces.faces[0];
	double ascent = fmax(round(face->ascent_em * size), 1),
		   descent = round(face->descent_em * size);
	return (struct font_metrics){ascent, descent, ascent + descent, face->cap_height_em * size};
}

/* A line is as high as its largest span. An empty one has the span of its line break. */
static struct font_metrics line_metrics(const struct typesetter *setter, const struct line *line) {
	double size = 0;
	for (size_t i = line->first; i < MIN(MAX(line->end, line->first + 1), setter->run.count); i++) {
		size = fmax(size, layout_span_size(setter->layout, setter->run.glyphs[i].span));
	}
	return metrics_at(setter->layout, size ?: setter->layout->public.size);
}

static double advance_of(struct typesetter *setter, const struct shaped_glyph *glyph, bool hinted) {
	double size = layout_span_size(setter->layout, glyph->span);
	double tightening = tightening_of(glyph, size) * size;
	return setter->layout->mono ? mono_advance(setter, glyph, hinted) - floor(tightening)
	                            : glyph->advance * size - tightening;
}

/* Without `exact` it estimates what hinting will do, and renders no glyph. */
static void set_size(struct typesetter *setter, double size, bool exact) {
	struct text_layout *public = &setter->layout->public;
	struct typeface *face = setter->layout->faces.faces[0];
	bool hinted = exact && size <= GLYPH_SMALL_SIZE;
	public->size = setter->run.size = size;
	public->metrics = metrics_at(setter->layout, size);

	hb_codepoint_t capital;
	int advance, height;
	if (hinted && hb_font_get_nominal_glyph(face->harfbuzz, 'H', &capital) &&
	    measure_hinted(setter, face, capital, size, &advance, &height) && height > 0) {
		public->metrics.cap_height = height;
	}
	for (size_t i = 0; i < setter->shaped->count; i++) {
		setter->advances[i] = advance_of(setter, &setter->shaped->glyphs[i], hinted);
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
		height += line_metrics(setter, &line).line_height;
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
		double size = layout_span_size(layout, glyph->span);
		layout->glyphs[layout->glyph_count++] =
			(struct placed_glyph){at.x + (glyph->dx - tightening_of(glyph, size) / 2) * size,
		                          at.y + glyph->dy * size,
		                          glyph->id,
		                          glyph->face,
		                          glyph->span,
		                          glyph->synthesis};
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

static bool is_decorated(const struct span *span) {
	return span->background.kind || span->flags & (SPAN_STRIKE | SPAN_UNDERLINE | SPAN_INVERSE);
}

/* Neighbouring glyphs of one span share a decoration. */
static void decorate(struct typesetter *setter, struct decoration decoration) {
	struct layout *layout = setter->layout;
	struct decoration *last =
		layout->decoration_count ? &layout->decorations[layout->decoration_count - 1] : NULL;
	if (last && last->span == decoration.span && last->baseline == decoration.baseline &&
	    fabs(last->rect.x + last->rect.w - decoration.rect.x) < 0.01) {
		last->rect.w += decoration.rect.w;
	} else if (budget_reserve(layout->fonts->budget, &layout->decorations,
	                          &layout->decoration_capacity, layout->decoration_count + 1,
	                          sizeof decoration)) {
		layout->decorations[layout->decoration_count++] = decoration;
	} else {
		setter->no_memory = true;
	}
}

/* Returns the x after the last one. */
static double place_glyphs(struct typesetter *setter, const struct line *line, struct point at,
                           const struct font_metrics *metrics) {
	line_order(line, &setter->run, setter->order);
	for (size_t i = 0; i < line->end - line->first; i++) {
		size_t index = setter->order[i];
		uint16_t span = setter->run.glyphs[index].span;
		if (is_decorated(&setter->layout->spans[span])) {
			struct rect rect = {at.x, at.y - metrics->ascent, setter->advances[index],
			                    metrics->line_height};
			decorate(setter, (struct decoration){rect, at.y, span});
		}
		at.x = place_glyph(setter, index, at);
	}
	return at.x;
}

/* Adds a line below those that the layout has. */
static void place_line(struct typesetter *setter, const struct line *line,
                       const struct font_metrics *metrics, bool ellipsis) {
	struct text_layout *public = &setter->layout->public;
	struct point at = {line_left(setter->layout, line), public->bounds.h + metrics->ascent};
	if (line->width >= public->bounds.w) {
		public->bounds.x = at.x;
		public->bounds.w = line->width;
	}
	if (!public->lines++) {
		setter->first_ascent = metrics->ascent;
	}
	setter->last_descent = metrics->descent;
	public->bounds.h += metrics->line_height;

	bool backward = line->end > line->first && setter->run.glyphs[line->first].paragraph_level;
	if (!backward) {
		at.x += line->indent;
	} else if (ellipsis) {
		at.x = place_ellipsis(setter, at);
	}
	at.x = place_glyphs(setter, line, at, metrics);
	if (ellipsis && !backward) {
		place_ellipsis(setter, at);
	}
}

/* The first line is placed even if it is too high. */
static void place_lines(struct typesetter *setter) {
	const struct text_box *box = &setter->layout->box;
	const struct glyph_run *run = &setter->run;
	double room = box->h > 0 && box->overflow != TEXT_CLIP ? box->h : INFINITY;
	struct line next = line_take(run, 0, setter->wrap_width);
	for (bool last = false; !last;) {
		struct line line = next;
		struct font_metrics metrics = line_metrics(setter, &line);
		bool more = line.next <= run->count;
		room -= metrics.line_height;
		next = more ? line_take(run, line.next, setter->wrap_width) : next;
		last = !more || line_metrics(setter, &next).line_height > room;
		bool ellipsis =
			box->overflow == TEXT_ELLIPSIS && ((last && more) || is_too_wide(box, &line));
		if (ellipsis) {
			/* The last line shows all that it can, and not only whole words. */
			line = last && more ? line_take(run, line.first, INFINITY) : line;
			ellipsis = cut_line(setter, &line);
		}
		place_line(setter, &line, &metrics, ellipsis);
	}
}

static double top_of(const struct typesetter *setter) {
	const struct text_box *box = &setter->layout->box;
	double spare = box->h - setter->layout->public.bounds.h;
	switch (box->valign) {
	case TEXT_MIDDLE:
		return spare / 2;
	case TEXT_BASELINE:
		return box->h > 0 ? spare + setter->last_descent : -setter->first_ascent;
	case TEXT_BOTTOM:
		return spare;
	default:
		return 0;
	}
}

static void align_vertically(struct layout *layout, double top) {
	layout->public.bounds.y = top;
	for (size_t i = 0; i < layout->glyph_count; i++) {
		layout->glyphs[i].y += top;
	}
	for (size_t i = 0; i < layout->decoration_count; i++) {
		layout->decorations[i].rect.y += top;
		layout->decorations[i].baseline += top;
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
	setter.run = (struct glyph_run){shaped->glyphs, setter.advances, text_glyphs, layout->spans};
	setter.no_memory = !setter.advances || !setter.order;
	if (!setter.no_memory) {
		if (layout->box.overflow == TEXT_SHRINK) {
			shrink(&setter, size);
		} else {
			set_size(&setter, size, true);
		}
		place_lines(&setter);
		align_vertically(layout, top_of(&setter));
	}
	budget_free(setter.advances);
	budget_free(setter.order);
	return !setter.no_memory;
}
