#include "bench.h"

#ifdef HAVE_BLEND2D

#include <blend2d/blend2d.h>
#include <fontconfig/fontconfig.h>

#include "tests/unit/check.h"

/* Gradients are made once, outside the timing. */
struct state {
	BLImageCore image;
	BLContextCore context;
	BLGradientCore linear, radial, feather;
	BLFontCore font;
};

static void load_font(BLFontCore *font) {
	FcPattern *wanted = FcNameParse((const FcChar8 *)TEXT_FAMILY);
	FcConfigSubstitute(NULL, wanted, FcMatchPattern);
	FcDefaultSubstitute(wanted);
	FcResult result;
	FcPattern *found = FcFontMatch(NULL, wanted, &result);
	FcChar8 *file;
	CHECK(found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch);
	BLFontFaceCore face;
	bl_font_face_init(&face);
	bl_font_init(font);
	CHECK(bl_font_face_create_from_file(&face, (const char *)file, 0) == BL_SUCCESS);
	CHECK(bl_font_create_from_face(font, &face, TEXT_SIZE) == BL_SUCCESS);
	bl_font_face_destroy(&face);
	FcPatternDestroy(found);
	FcPatternDestroy(wanted);
}

static void init_radial(BLGradientCore *gradient, double x, double y, double radius) {
	BLRadialGradientValues values = {x, y, x, y, radius, 0};
	bl_gradient_init_as(gradient, BL_GRADIENT_TYPE_RADIAL, &values, BL_EXTEND_MODE_PAD, NULL, 0,
	                    NULL);
}

static void init_gradients(struct state *state) {
	BLLinearGradientValues diagonal = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT};
	bl_gradient_init_as(&state->linear, BL_GRADIENT_TYPE_LINEAR, &diagonal, BL_EXTEND_MODE_PAD,
	                    NULL, 0, NULL);
	init_radial(&state->radial, SCREEN_WIDTH / 2.0, SCREEN_HEIGHT / 2.0, GRADIENT_RADIUS);
	for (int i = 0; i < GRADIENT_STOPS; i++) {
		bl_gradient_add_stop_rgba32(&state->linear, gradient_stops[i].offset,
		                            gradient_stops[i].color);
		bl_gradient_add_stop_rgba32(&state->radial, gradient_stops[i].offset,
		                            gradient_stops[i].color);
	}
	init_radial(&state->feather, 0, 0, FEATHER_RADIUS);
	bl_gradient_add_stop_rgba32(&state->feather, 1 - (double)FEATHER_WIDTH / FEATHER_RADIUS,
	                            FEATHER_COLOR);
	bl_gradient_add_stop_rgba32(&state->feather, 1, FEATHER_COLOR & 0xffffff);
}

static void *create_with(const struct surface *surface, BLContextCreateInfo settings) {
	struct state *state = malloc(sizeof *state);
	CHECK(state);
	CHECK(bl_image_init_as_from_data(&state->image, SCREEN_WIDTH, SCREEN_HEIGHT, BL_FORMAT_PRGB32,
	                                 surface->pixels, (intptr_t)surface->stride_pixels * 4,
	                                 BL_DATA_ACCESS_RW, NULL, NULL) == BL_SUCCESS);
	CHECK(bl_context_init_as(&state->context, &state->image, &settings) == BL_SUCCESS);
	bl_context_set_fill_rule(&state->context, BL_FILL_RULE_EVEN_ODD);
	bl_context_set_stroke_width(&state->context, LINE_THICKNESS);
	bl_context_set_stroke_join(&state->context, BL_STROKE_JOIN_MITER_BEVEL);
	init_gradients(state);
	load_font(&state->font);
	return state;
}

static void *create(const struct surface *surface) {
	return create_with(surface, (BLContextCreateInfo){0});
}

static void *create_avx2(const struct surface *surface) {
	return create_with(surface,
	                   (BLContextCreateInfo){.flags = BL_CONTEXT_CREATE_FLAG_ISOLATED_JIT_RUNTIME |
	                                                  BL_CONTEXT_CREATE_FLAG_OVERRIDE_CPU_FEATURES,
	                                         .cpu_features = BL_RUNTIME_CPU_FEATURE_X86_AVX2});
}

static void destroy(void *data) {
	struct state *state = data;
	bl_context_destroy(&state->context);
	bl_gradient_destroy(&state->linear);
	bl_gradient_destroy(&state->radial);
	bl_gradient_destroy(&state->feather);
	bl_font_destroy(&state->font);
	bl_image_destroy(&state->image);
	free(state);
}

static bool can_draw(const struct item *item) {
	return item->task < TASK_MESH && !item->aliased;
}

static void draw(void *data, const struct item *item) {
	struct state *state = data;
	BLContextCore *context = &state->context;
	BLArrayView points = {item->points, item->point_count};
	BLPoint at = {item->at.x, item->at.y};
	switch (item->task) {
	case TASK_FILL:
		bl_context_fill_all_rgba32(context, item->color);
		break;
	case TASK_RECT:
		bl_context_fill_rect_i_rgba32(
			context, &(BLRectI){(int)at.x, (int)at.y, RECT_SIDE, RECT_SIDE}, item->color);
		break;
	case TASK_POLYGON:
		bl_context_fill_geometry_rgba32(context, BL_GEOMETRY_TYPE_POLYGOND, &points, item->color);
		break;
	case TASK_CIRCLE:
		bl_context_fill_geometry_rgba32(context, BL_GEOMETRY_TYPE_CIRCLE,
		                                &(BLCircle){at.x, at.y, item->radius}, item->color);
		break;
	case TASK_FEATHERED:
		bl_context_apply_transform_op(context, BL_TRANSFORM_OP_TRANSLATE, &at);
		bl_context_fill_geometry_ext(context, BL_GEOMETRY_TYPE_CIRCLE,
		                             &(BLCircle){0, 0, FEATHER_RADIUS}, &state->feather);
		bl_context_apply_transform_op(context, BL_TRANSFORM_OP_RESET, NULL);
		break;
	case TASK_LINE:
		bl_context_stroke_geometry_rgba32(context, BL_GEOMETRY_TYPE_POLYLINED, &points,
		                                  item->color);
		break;
	case TASK_TEXT:
		bl_context_fill_utf8_text_d_rgba32(context, &at, &state->font, TEXT_SAMPLE,
		                                   sizeof TEXT_SAMPLE - 1, item->color);
		break;
	default:
		bl_context_fill_all_ext(context,
		                        item->task == TASK_LINEAR ? &state->linear : &state->radial);
	}
}

const struct library blend2d_library = {create, can_draw, draw, destroy};
const struct library blend2d_avx2_library = {create_avx2, can_draw, draw, destroy};

#else

const struct library blend2d_library = {0}, blend2d_avx2_library = {0};

#endif
