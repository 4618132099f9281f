#include "protocol/limits.h"
#include "text/glyph_trace.h"
#include "text/span_draw.h"

/* Past this size an outline is cheaper to keep than a mask, and no slower to paint. */
#define LARGEST_MASK_SIZE 256

/* How far from its origin a glyph's ink is taken to reach. */
#define REACH_EMS 3

#define STAMP_BATCH 64

/* A shadow has no detail, so one small picture of each glyph is enlarged to any size. */
#define SHADOW_PICTURE_SIZE 24
#define SHADOW_DROP_EM 0.04
#define SHADOW_OPACITY 0.7

struct text_drawer {
	struct drawing *drawing;
	struct pen text_pen;
	const struct layout *layout;
	struct point anchor;
	const struct text_effects *effects;
	struct pen pen; /* That of `span`. */
	int span;
	struct rect origins; /* A glyph whose origin is outside this cannot show. */
	/* The text's box, when it is tilted so that the pen's clip cannot follow it. */
	const struct rect *cut;
	struct stamp stamps[STAMP_BATCH];
	size_t stamp_count;
};

static struct point origin_of(const struct text_drawer *drawer, const struct placed_glyph *glyph) {
	return (struct point){drawer->anchor.x + glyph->x, drawer->anchor.y + glyph->y};
}

static bool may_show(const struct text_drawer *drawer, struct point origin) {
	struct rect rect = drawer->origins;
	return origin.x >= rect.x && origin.x <= rect.x + rect.w && origin.y >= rect.y &&
	       origin.y <= rect.y + rect.h;
}

static struct glyph_request request_of(const struct layout *layout,
                                       const struct placed_glyph *glyph) {
	return (struct glyph_request){layout->faces.faces[glyph->face], glyph->id,
	                              layout_span_size(layout, glyph->span), .mono = layout->mono,
	                              .synthesis = glyph->synthesis};
}

static bool is_picture(const struct glyph_request *request) {
	return FT_HAS_COLOR(request->face->freetype);
}

static void flush_stamps(struct text_drawer *drawer) {
	if (drawer->stamp_count) {
		drawing_add_stamps(drawer->drawing, &drawer->pen, drawer->stamps, drawer->stamp_count);
	}
	while (drawer->stamp_count) {
		bitmap_unref(drawer->stamps[--drawer->stamp_count].mask);
	}
}

static void select_span(struct text_drawer *drawer, int span) {
	if (span != drawer->span) {
		flush_stamps(drawer);
		drawer->span = span;
		drawer->pen =
			span_pen(&drawer->layout->spans[span], &drawer->text_pen, drawer->effects->palette);
	}
}

static void add_stamp(struct text_drawer *drawer, const struct glyph *glyph, int x, int y) {
	if (drawer->stamp_count == STAMP_BATCH) {
		flush_stamps(drawer);
	}
	drawer->stamps[drawer->stamp_count++] =
		(struct stamp){bitmap_ref(glyph->bitmap), x + glyph->left, y + glyph->top};
}

/* `to_screen` takes the glyph's own pixels, with its origin at 0,0. */
static void add_picture(struct text_drawer *drawer, const struct glyph *glyph,
                        struct matrix to_screen) {
	struct pen pen = drawer->pen;
	struct matrix enlarge = {
		glyph->scale, 0, 0, glyph->scale, glyph->left * glyph->scale, glyph->top * glyph->scale};
	if (pen.paint.type == PAINT_SOLID) {
		pen.opacity *= (pen.paint.color >> 24) / 255.0;
	}
	pen.transform = matrix_then(enlarge, to_screen);
	pen.paint = (struct paint){PAINT_BITMAP, .texture = {glyph->bitmap, pen.transform}};
	struct rect rect = {0, 0, glyph->bitmap->width, glyph->bitmap->height};
	const struct paint *text = &drawer->pen.paint;
	drawing_add_symbol(drawer->drawing, &pen, rect, text->type == PAINT_SOLID ? text->color : 0);
}

static struct glyph *get_glyph(struct text_drawer *drawer, const struct glyph_request *request) {
	struct glyph *glyph = glyph_get(drawer->layout->fonts, request);
	if (!glyph) {
		drawer->drawing->fault = DRAWING_NO_MEMORY;
	}
	return glyph;
}

static void add_upright(struct text_drawer *drawer, struct glyph_request *request,
                        struct point origin) {
	request->size *= drawer->pen.transform.a;
	bool phased = !request->mono && request->size <= GLYPH_SMALL_SIZE && !is_picture(request);
	origin = matrix_apply(drawer->pen.transform, origin);
	double x = origin.x + (phased ? 0.5 / GLYPH_PHASES : 0.5);
	int left = (int)floor(x), baseline = (int)floor(origin.y + 0.5);
	request->phase = phased ? (int)((x - left) * GLYPH_PHASES) : 0;
	struct glyph *glyph = get_glyph(drawer, request);
	if (!glyph) {
		return;
	}
	if (glyph->bitmap && glyph->bitmap->format == BITMAP_MASK) {
		add_stamp(drawer, glyph, left, baseline);
	} else if (glyph->bitmap) {
		add_picture(drawer, glyph, matrix_translation(left, baseline));
	}
	cache_unref(&glyph->entry);
}

/* Draws a colour glyph or a shadow under any transform, from a picture of the given size. */
static void add_scaled_picture(struct text_drawer *drawer, struct glyph_request *request,
                               double size, struct point origin) {
	struct matrix m = drawer->pen.transform;
	double scale = request->size / size;
	request->size = size;
	struct glyph *glyph = get_glyph(drawer, request);
	if (!glyph) {
		return;
	}
	if (glyph->bitmap && glyph->bitmap->format == BITMAP_ARGB) {
		add_picture(drawer, glyph,
		            matrix_then((struct matrix){scale, 0, 0, scale, origin.x, origin.y}, m));
	}
	cache_unref(&glyph->entry);
}

static void add_turned_picture(struct text_drawer *drawer, struct glyph_request *request,
                               struct point origin) {
	struct matrix m = drawer->pen.transform;
	double size = request->size * fmax(hypot(m.a, m.b), hypot(m.c, m.d));
	if (is_picture(request)) {
		add_scaled_picture(drawer, request, round(CLAMP(size, 1, LARGEST_MASK_SIZE)), origin);
	}
}

static void add_shadow(struct text_drawer *drawer, struct glyph_request *request,
                       struct point origin) {
	if (!is_picture(request)) {
		double opacity = drawer->pen.opacity;
		request->shadow = true;
		request->mono = false;
		origin.y += SHADOW_DROP_EM * request->size;
		drawer->pen.opacity *= SHADOW_OPACITY;
		add_scaled_picture(drawer, request, SHADOW_PICTURE_SIZE, origin);
		drawer->pen.opacity = opacity;
	}
}

/* Calls `add` for each glyph that may show. False if the rendering cost passed `cost_limit`. */
static bool add_bitmaps(struct text_drawer *drawer, uint64_t cost_limit,
                        void (*add)(struct text_drawer *, struct glyph_request *, struct point)) {
	const struct layout *layout = drawer->layout;
	for (size_t i = 0; i < layout->glyph_count && !drawer->drawing->fault; i++) {
		struct point origin = origin_of(drawer, &layout->glyphs[i]);
		if (!may_show(drawer, origin)) {
			continue;
		}
		if (layout->fonts->render_cost > cost_limit) {
			return false;
		}
		struct glyph_request request = request_of(layout, &layout->glyphs[i]);
		select_span(drawer, layout->glyphs[i].span);
		add(drawer, &request, origin);
	}
	return true;
}

static void trace(struct text_drawer *drawer, size_t first, size_t end, struct path *path) {
	const struct layout *layout = drawer->layout;
	for (size_t i = first; i < end && path->count <= LIMIT_POINTS; i++) {
		struct point origin = origin_of(drawer, &layout->glyphs[i]);
		struct glyph_request request = request_of(layout, &layout->glyphs[i]);
		if (may_show(drawer, origin) && !is_picture(&request)) {
			glyph_trace(&request, origin, drawer->cut, path);
		}
	}
}

/* Fills each stretch of one span as a shape. Together they may have as many points as one shape. */
static void fill_outlines(struct text_drawer *drawer) {
	const struct layout *layout = drawer->layout;
	size_t points = 0;
	for (size_t first = 0, end = 0; first < layout->glyph_count && !drawer->drawing->fault;
	     first = end) {
		while (end < layout->glyph_count &&
		       layout->glyphs[end].span == layout->glyphs[first].span) {
			end++;
		}
		struct path path;
		path_init(&path, layout->fonts->budget);
		trace(drawer, first, end, &path);
		select_span(drawer, layout->glyphs[first].span);
		struct pen pen = drawer->pen;
		pen.aliased |= layout->mono;
		drawing_add_lettering(drawer->drawing, &pen, &path);
		if ((points += path.count) > LIMIT_POINTS && !drawer->drawing->fault) {
			drawer->drawing->fault = DRAWING_TOO_MANY_POINTS;
		}
		path_finish(&path);
	}
}

static void stroke_outlines(struct text_drawer *drawer) {
	struct path path;
	path_init(&path, drawer->layout->fonts->budget);
	trace(drawer, 0, drawer->layout->glyph_count, &path);
	struct pen pen = drawer->text_pen;
	pen.aliased |= drawer->layout->mono;
	pen.paint = *drawer->effects->outline;
	drawing_add_stroke(drawer->drawing, &pen, &path, &drawer->effects->stroke);
	path_finish(&path);
}

/* Cached masks can be used when the transform only moves the text and scales it evenly. */
static bool suits_masks(struct matrix m, double size) {
	return m.b == 0 && m.c == 0 && m.a == m.d && m.a > 0 && size * m.a <= LARGEST_MASK_SIZE;
}

static bool add_glyphs(struct text_drawer *drawer, uint64_t cost_limit) {
	const struct text_effects *effects = drawer->effects;
	if (effects->shadow && !add_bitmaps(drawer, cost_limit, add_shadow)) {
		return false;
	}
	if (!effects->outline && suits_masks(drawer->text_pen.transform, drawer->layout->public.size)) {
		return add_bitmaps(drawer, cost_limit, add_upright);
	}
	if (effects->outline) {
		stroke_outlines(drawer);
	}
	fill_outlines(drawer);
	return add_bitmaps(drawer, cost_limit, add_turned_picture);
}

static bool add_glyphs_or_pause(struct text_drawer *drawer) {
	struct fonts *fonts = drawer->layout->fonts;
	uint64_t bytes_before = fonts->rendered_bytes, hash = drawer->layout->entry.hash;
	bool finished = add_glyphs(drawer, drawer->effects->may_pause
	                                       ? fonts->render_cost + fonts_cost_per_turn(fonts)
	                                       : UINT64_MAX);
	flush_stamps(drawer);
	if (finished) {
		fonts_note_drawn(fonts, hash);
	} else {
		fonts_note_pause(fonts, hash, fonts->rendered_bytes - bytes_before);
	}
	return finished;
}

/* Narrows `visible` to the box, along each axis where the box cuts the text. */
static bool cut_to_box(const struct layout *layout, struct point anchor, struct rect *visible) {
	const struct text_box *box = &layout->box;
	bool always = box->overflow == TEXT_CLIP || box->overflow == TEXT_SCROLL;
	bool across = box->w > 0 && (always || layout->public.bounds.w > box->w + 1);
	bool down = box->h > 0 && (always || layout->public.bounds.h > box->h);
	if (across) {
		double right = fmin(visible->x + visible->w, anchor.x + box->w);
		visible->x = fmax(visible->x, anchor.x);
		visible->w = right - visible->x;
	}
	if (down) {
		double bottom = fmin(visible->y + visible->h, anchor.y + box->h);
		visible->y = fmax(visible->y, anchor.y);
		visible->h = bottom - visible->y;
	}
	return across || down;
}

/* Narrows the pen to the box. False if none of the text can show. */
static bool clip_to_box(struct text_drawer *drawer, struct point anchor, double margin,
                        struct rect *visible) {
	struct matrix m = drawer->text_pen.transform, inverse;
	if (!matrix_invert(m, &inverse)) {
		return false;
	}
	*visible =
		rect_inflate(matrix_apply_rect(inverse, rect_from_box(drawer->drawing->screen)), margin);
	if (cut_to_box(drawer->layout, anchor, visible)) {
		drawer->text_pen.clip =
			box_intersect(drawer->text_pen.clip, box_around(matrix_apply_rect(m, *visible)));
		bool square = (m.b == 0 && m.c == 0) || (m.a == 0 && m.d == 0);
		drawer->cut = square ? NULL : visible;
	}
	drawer->origins = rect_inflate(*visible, REACH_EMS * drawer->layout->public.size + margin);
	return visible->w > 0 && visible->h > 0;
}

bool text_layout_draw(struct drawing *drawing, const struct pen *pen,
                      const struct text_layout *public, struct point anchor,
                      const struct text_effects *effects) {
	static const struct text_effects none;
	effects = effects ?: &none;
	const struct layout *layout = layout_of(public);
	struct point scrolled = {anchor.x + effects->scroll, anchor.y};
	struct text_drawer drawer = {drawing, *pen, layout, scrolled, effects, .span = -1};
	struct rect visible;
	if (!clip_to_box(&drawer, anchor, effects->outline ? 2 * effects->stroke.thickness : 0,
	                 &visible)) {
		return true;
	}
	span_draw_backgrounds(drawing, &drawer.text_pen, layout, scrolled, visible, effects->palette);
	bool finished = add_glyphs_or_pause(&drawer);
	span_draw_lines(drawing, &drawer.text_pen, layout, scrolled, visible, effects->palette);
	return finished;
}
