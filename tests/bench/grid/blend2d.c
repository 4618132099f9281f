#include "grid.h"

#ifdef HAVE_BLEND2D

#include <blend2d/blend2d.h>

#include "tests/unit/check.h"

struct state {
	const struct cell *cell;
	BLImageCore image, sprites[SPRITE_COUNT];
	BLContextCore context;
	BLGradientCore gradient;
	BLPatternCore pattern;
};

static void wrap_pixels(BLImageCore *image, void *pixels, int width, int height) {
	CHECK(bl_image_init_as_from_data(image, width, height, BL_FORMAT_PRGB32, pixels, width * 4,
	                                 BL_DATA_ACCESS_RW, NULL, NULL) == BL_SUCCESS);
}

static void *create(const struct surface *surface, const struct cell *cell) {
	struct state *state = malloc(sizeof *state);
	CHECK(state);
	state->cell = cell;
	wrap_pixels(&state->image, surface->pixels, GRID_WIDTH, GRID_HEIGHT);
	for (int i = 0; i < SPRITE_COUNT; i++) {
		wrap_pixels(&state->sprites[i], cell->sprites[i]->pixels, cell->size, cell->size);
	}
	BLContextCore *context = &state->context;
	CHECK(bl_context_init_as(context, &state->image, &(BLContextCreateInfo){0}) == BL_SUCCESS);
	bl_context_set_stroke_width(context, STROKE_THICKNESS);
	bl_context_set_stroke_join(context, BL_STROKE_JOIN_MITER_BEVEL);
	bl_context_set_hint(context, BL_CONTEXT_HINT_PATTERN_QUALITY,
	                    cell->style == STYLE_NEAREST ? BL_PATTERN_QUALITY_NEAREST
	                                                 : BL_PATTERN_QUALITY_BILINEAR);
	bl_pattern_init(&state->pattern);
	bl_gradient_init(&state->gradient);
	bl_gradient_set_type(&state->gradient, cell->style == STYLE_LINEAR   ? BL_GRADIENT_TYPE_LINEAR
	                                       : cell->style == STYLE_RADIAL ? BL_GRADIENT_TYPE_RADIAL
	                                                                     : BL_GRADIENT_TYPE_CONIC);
	return state;
}

static void destroy(void *data) {
	struct state *state = data;
	bl_context_destroy(&state->context);
	bl_gradient_destroy(&state->gradient);
	bl_pattern_destroy(&state->pattern);
	for (int i = 0; i < SPRITE_COUNT; i++) {
		bl_image_destroy(&state->sprites[i]);
	}
	bl_image_destroy(&state->image);
	free(state);
}

static const void *make_paint(struct state *state, const struct item *item) {
	enum style style = state->cell->style;
	if (style >= STYLE_NEAREST) {
		BLMatrix2D place = {.m = {1, 0, 0, 1, item->rect.x, item->rect.y}};
		bl_pattern_create(&state->pattern, &state->sprites[item->sprite], NULL,
		                  BL_EXTEND_MODE_REPEAT, &place);
		return &state->pattern;
	}
	struct point from = item_diagonal(item, 0.2), to = item_diagonal(item, 0.8);
	struct point center = item_diagonal(item, 0.5);
	if (style == STYLE_LINEAR) {
		bl_gradient_set_values(&state->gradient, 0, (double[]){from.x, from.y, to.x, to.y}, 4);
	} else if (style == STYLE_RADIAL) {
		/* Blend2D 0.21 samples a turned radial gradient this far from each pixel's centre. */
		double off = item->degrees ? sin(item->degrees * M_PI / 180) : 0;
		center = (struct point){center.x - off, center.y + off};
		bl_gradient_set_values(&state->gradient, 0,
		                       (double[]){center.x, center.y, center.x, center.y, item->rect.w / 2},
		                       5);
	} else {
		bl_gradient_set_values(&state->gradient, 0, (double[]){center.x, center.y, 0, 1}, 4);
	}
	bl_gradient_reset_stops(&state->gradient);
	for (int i = 0; i < STOP_COUNT; i++) {
		bl_gradient_add_stop_rgba32(&state->gradient, item->stops[i].offset, item->stops[i].color);
	}
	return &state->gradient;
}

static void draw_geometry(struct state *state, const struct item *item, BLGeometryType type,
                          const void *geometry) {
	bool stroked = state->cell->stroked;
	if (state->cell->style == STYLE_SOLID) {
		(stroked ? bl_context_stroke_geometry_rgba32 : bl_context_fill_geometry_rgba32)(
			&state->context, type, geometry, item->stops[0].color);
	} else {
		(stroked ? bl_context_stroke_geometry_ext : bl_context_fill_geometry_ext)(
			&state->context, type, geometry, make_paint(state, item));
	}
}

/* Filled rectangles have calls of their own, which Blend2D's own benchmark uses too. */
static void fill_rect(struct state *state, const struct item *item, const BLRect *rect) {
	BLContextCore *context = &state->context;
	enum style style = state->cell->style;
	const BLImageCore *sprite = &state->sprites[item->sprite];
	if (state->cell->figure == FIGURE_ALIGNED) {
		BLRectI box = {(int)rect->x, (int)rect->y, (int)rect->w, (int)rect->h};
		if (style == STYLE_SOLID) {
			bl_context_fill_rect_i_rgba32(context, &box, item->stops[0].color);
		} else if (style >= STYLE_NEAREST) {
			bl_context_blit_image_i(context, &(BLPointI){box.x, box.y}, sprite, NULL);
		} else {
			bl_context_fill_rect_i_ext(context, &box, make_paint(state, item));
		}
	} else if (style == STYLE_SOLID) {
		bl_context_fill_rect_d_rgba32(context, rect, item->stops[0].color);
	} else {
		bl_context_fill_rect_d_ext(context, rect, make_paint(state, item));
	}
}

static void draw(void *data, const struct item *item) {
	struct state *state = data;
	BLRect rect = {item->rect.x, item->rect.y, item->rect.w, item->rect.h};
	if (item->degrees) {
		bl_context_apply_transform_op(&state->context, BL_TRANSFORM_OP_ROTATE_PT,
		                              (double[]){item->degrees * M_PI / 180, PIVOT.x, PIVOT.y});
	}
	if (item->corner_count) {
		draw_geometry(state, item, BL_GEOMETRY_TYPE_POLYGOND,
		              &(BLArrayView){item->corners, item->corner_count});
	} else if (item->radius) {
		draw_geometry(state, item, BL_GEOMETRY_TYPE_ROUND_RECT,
		              &(BLRoundRect){rect.x, rect.y, rect.w, rect.h, item->radius, item->radius});
	} else if (state->cell->stroked) {
		draw_geometry(state, item, BL_GEOMETRY_TYPE_RECTD, &rect);
	} else {
		fill_rect(state, item, &rect);
	}
	if (item->degrees) {
		bl_context_apply_transform_op(&state->context, BL_TRANSFORM_OP_RESET, NULL);
	}
}

const struct library blend2d_library = {"Blend2D", create, draw, destroy};

#else

const struct library blend2d_library = {0};

#endif
