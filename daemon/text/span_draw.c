#include "text/span_draw.h"

#define DIM_OPACITY 0.62

/* A line's thickness, and the depth of its top below the baseline. */
#define LINE_THICKNESS_EM 0.065
#define UNDERLINE_EM 0.1
#define STRIKE_EM (-0.33)

static struct pen colored(const struct pen *pen, struct span_color color, const uint32_t *palette) {
	struct pen result = *pen;
	if (palette && color.kind) {
		result.paint =
			paint_solid(color.kind == SPAN_COLOR_PALETTE ? palette[color.value] : color.value);
	}
	return result;
}

/* Inverse text with no background of its own is black on a light paint, and white on a dark one. */
static struct span_color inverse_color(const struct span *span, const struct pen *pen) {
	bool dark = pen->paint.type == PAINT_SOLID && (pen->paint.color >> 8 & 0xff) < 0x50;
	return span->background.kind
	           ? span->background
	           : (struct span_color){SPAN_COLOR_ARGB, dark ? 0xffffffff : 0xff000000};
}

struct pen span_pen(const struct span *span, const struct pen *pen, const uint32_t *palette) {
	struct pen result = colored(pen, span->color, palette);
	if (span->flags & SPAN_INVERSE) {
		result = colored(pen, inverse_color(span, &result), palette);
	}
	result.opacity *= palette && span->flags & SPAN_DIM ? DIM_OPACITY : 1;
	return result;
}

/* Edges are rounded to whole units, so that neighbouring backgrounds leave no seam. */
static void fill(struct drawing *drawing, const struct pen *pen, struct rect rect,
                 struct point anchor, struct rect visible) {
	double left = fmax(round(anchor.x + rect.x), visible.x);
	double right = fmin(round(anchor.x + rect.x + rect.w), visible.x + visible.w);
	double top = fmax(round(anchor.y + rect.y), visible.y);
	double bottom = fmin(round(anchor.y + rect.y + rect.h), visible.y + visible.h);
	if (left < right && top < bottom) {
		drawing_add_rect(drawing, pen, (struct rect){left, top, right - left, bottom - top}, 0, 0,
		                 FALLOFF_LINEAR);
	}
}

void span_draw_backgrounds(struct drawing *drawing, const struct pen *pen,
                           const struct layout *layout, struct point anchor, struct rect visible,
                           const uint32_t *palette) {
	for (size_t i = 0; palette && i < layout->decoration_count; i++) {
		const struct decoration *decoration = &layout->decorations[i];
		const struct span *span = &layout->spans[decoration->span];
		bool inverse = span->flags & SPAN_INVERSE;
		if (inverse || span->background.kind) {
			struct pen behind = colored(pen, inverse ? span->color : span->background, palette);
			fill(drawing, &behind, decoration->rect, anchor, visible);
		}
	}
}

static struct rect line_at(const struct layout *layout, const struct decoration *decoration,
                           double depth_em) {
	double size = layout_span_size(layout, decoration->span);
	return (struct rect){decoration->rect.x, decoration->baseline + round(depth_em * size),
	                     decoration->rect.w, fmax(round(LINE_THICKNESS_EM * size), 1)};
}

void span_draw_lines(struct drawing *drawing, const struct pen *pen, const struct layout *layout,
                     struct point anchor, struct rect visible, const uint32_t *palette) {
	for (size_t i = 0; i < layout->decoration_count; i++) {
		const struct decoration *decoration = &layout->decorations[i];
		const struct span *span = &layout->spans[decoration->span];
		struct pen own = span_pen(span, pen, palette);
		if (span->flags & SPAN_UNDERLINE) {
			fill(drawing, &own, line_at(layout, decoration, UNDERLINE_EM), anchor, visible);
		}
		if (span->flags & SPAN_STRIKE) {
			fill(drawing, &own, line_at(layout, decoration, STRIKE_EM), anchor, visible);
		}
	}
}
