#include "render/draw.h"

#include "base/clock.h"
#include "nodes/shapes/ops.h"
#include "protocol/limits.h"
#include "render/paint.h"

#define STALE_OPACITY 0.35

static prepare_fn *const preparers[OP_COUNT] = {
	[OP_FILL] = prepare_fill, [OP_CLEAR] = prepare_fill,    [OP_PIXEL] = prepare_pixel,
	[OP_RECT] = prepare_rect, [OP_CIRCLE] = prepare_circle, [OP_ELLIPSE] = prepare_ellipse,
	[OP_ARC] = prepare_arc,   [OP_LINE] = prepare_line,     [OP_POLYGON] = prepare_polygon,
	[OP_PATH] = prepare_path, [OP_FLOOD] = prepare_flood,   [OP_MESH] = prepare_mesh,
	[OP_TEXT] = prepare_text, [OP_IMAGE] = prepare_image,   [OP_QR] = prepare_qr,
};

static bool refuse_fault(enum drawing_fault fault, struct error *error) {
	switch (fault) {
	case DRAWING_OK:
		return true;
	case DRAWING_TOO_FAR:
		return error_set(error, ERROR_LIMIT, NULL,
		                 "a coordinate is past the limit of ±%d, after transform",
		                 LIMIT_COORDINATE);
	case DRAWING_TOO_MANY_POINTS:
		return error_set(
			error, ERROR_LIMIT, NULL,
			"the shape is past the limit of %d points, with its dashes and curves counted",
			LIMIT_POINTS);
	case DRAWING_NO_MEMORY:
		break;
	}
	return error_no_memory(error);
}

enum progress draw_prepare(struct draw_context *context) {
	resources_reuse(context->resources, context->drawing);
	context->redraw_in = NEVER;
	context->opaque = true;
	prepare_fn *prepare = record_is(context->record, OP_IS_WIDGET)
	                          ? prepare_widget
	                          : preparers[record_op(context->record)];
	bool prepared = prepare(context);
	path_reset(&context->resources->path);
	if (!prepared || !refuse_fault(context->drawing->fault, context->error)) {
		drawing_reset(context->drawing);
		return context->pending ? PROGRESS_WAIT : PROGRESS_FAILED;
	}
	context->work += context->drawing->work;
	return PROGRESS_DONE;
}

struct path *draw_path(struct draw_context *context) {
	path_reset(&context->resources->path);
	return &context->resources->path;
}

static enum origin origin_of(const struct record *record) {
	return record_keyword(record, record_op(record) == OP_MESH ? F_MESH_ORIGIN : F_ORIGIN);
}

bool draw_is_y_up(const struct draw_context *context) {
	return origin_of(context->record) != ORIGIN_TOP_LEFT;
}

struct rect draw_stand_upright(struct draw_context *context, struct rect box) {
	if ((context->upright = draw_is_y_up(context))) {
		box.y = -(box.y + box.h);
	}
	return box;
}

struct point draw_origin(const struct draw_context *context) {
	double width = context->resources->screen.x1, height = context->resources->screen.y1;
	enum origin origin = origin_of(context->record);
	return origin == ORIGIN_CENTER ? (struct point){width / 2, height / 2}
	                               : (struct point){0, origin == ORIGIN_BOTTOM_LEFT ? height : 0};
}

static struct matrix origin_matrix(const struct draw_context *context) {
	struct point zero = draw_origin(context);
	return (struct matrix){1, 0, 0, draw_is_y_up(context) ? -1 : 1, zero.x, zero.y};
}

static struct matrix spin_matrix(struct draw_context *context, double period, struct point center) {
	draw_changes_in(context, 0);
	context->moving = true;
	double degrees = 360 * (fmod(context->seconds, period) / period);
	return matrix_rotation(context->pen.y_up ? -degrees : degrees, center);
}

/* A pixel is inside when its centre is. */
static struct box clip_box(const struct resources *resources, const struct value *clip) {
	struct rect rect = resources_rect(resources, clip);
	double x0 = ceil(rect.x - 0.5), y0 = ceil(rect.y - 0.5);
	double x1 = ceil(rect.x + rect.w - 0.5), y1 = ceil(rect.y + rect.h - 0.5);
	return x1 > x0 && y1 > y0 ? box_intersect(box_around((struct rect){x0, y0, x1 - x0, y1 - y0}),
	                                          resources->screen)
	                          : (struct box){0};
}

/* `inner` applies before all else. */
static bool place(struct draw_context *context, struct matrix inner, struct point center,
                  struct point first) {
	struct pen *pen = &context->pen;
	*pen = drawing_pen(context->drawing, 0);
	pen->opacity = context->dimmed ? STALE_OPACITY : 1;
	pen->y_up = draw_is_y_up(context) && !context->upright;
	struct matrix spin = MATRIX_IDENTITY, outer = origin_matrix(context);
	value_for_each(value, &context->record->head) {
		const struct value *m = value_first(value);
		switch (value->kind == VALUE_DEFAULT ? FIELD_NONE : value->field) {
		case F_OPACITY:
			pen->opacity *= value->number;
			break;
		case F_AA:
			pen->aliased = !value->boolean;
			break;
		case F_SNAP:
			pen->snap = value->boolean;
			break;
		case F_CLIP:
			pen->clip = clip_box(context->resources, value);
			break;
		case F_SPIN:
			spin = value->number != 0 ? spin_matrix(context, value->number, center) : spin;
			break;
		case F_TRANSFORM:
			outer = matrix_then((struct matrix){m[0].number, m[1].number, m[2].number, m[3].number,
			                                    m[4].number, m[5].number},
			                    outer);
			break;
		default:
			break;
		}
	}
	if (context->upright) {
		outer = matrix_then(matrix_scaling(1, -1), outer);
	}
	pen->transform = matrix_then(matrix_then(inner, spin), outer);
	context->first = first;
	return draw_reaches(context, first);
}

bool draw_reaches(struct draw_context *context, struct point point) {
	struct point at = matrix_apply(context->pen.transform, point);
	return (fabs(at.x) <= LIMIT_COORDINATE && fabs(at.y) <= LIMIT_COORDINATE) ||
	       refuse_fault(DRAWING_TOO_FAR, context->error);
}

bool draw_place(struct draw_context *context, struct point center, struct point first) {
	return place(context, MATRIX_IDENTITY, center, first);
}

/* A side that is not given follows from the other; with no box at all, it is the screen. */
static struct rect box_for_view(const struct draw_context *context, struct rect view) {
	const struct record *record = context->record;
	struct rect box = resources_box(context->resources, record);
	bool has_w = record_find(record, F_W), has_h = record_find(record, F_H);
	if (!has_w && !has_h && !record_find(record, F_X) && !record_find(record, F_Y)) {
		box = rect_from_box(context->resources->screen);
		if (origin_of(record) == ORIGIN_CENTER) {
			box = (struct rect){-box.w / 2, -box.h / 2, box.w, box.h};
		}
	} else if (!has_w || !has_h) {
		double scale = has_w && view.w > 0   ? box.w / view.w
		               : has_h && view.h > 0 ? box.h / view.h
		                                     : 1;
		box.w = view.w * scale;
		box.h = view.h * scale;
	}
	return box;
}

/* As SVG's "xMidYMid meet". */
static struct matrix fit_view(struct rect view, struct rect box) {
	double scale =
		fmin(view.w > 0 ? box.w / view.w : INFINITY, view.h > 0 ? box.h / view.h : INFINITY);
	scale = isinf(scale) ? 1 : scale;
	struct point from = rect_center(view), to = rect_center(box);
	return (struct matrix){scale, 0, 0, scale, to.x - from.x * scale, to.y - from.y * scale};
}

bool draw_place_in_box(struct draw_context *context, struct rect bounds, struct point first) {
	const struct value *viewbox = record_find(context->record, F_VIEWBOX);
	struct rect view = viewbox ? resources_rect(context->resources, viewbox) : bounds;
	if (viewbox && (view.w <= 0 || view.h <= 0)) {
		return error_set(context->error, ERROR_BAD_VALUE, "viewbox",
		                 "viewbox is x,y,w,h, and its w and h must be more than 0");
	}
	struct point corner = draw_position(context);
	bool fitted = viewbox || record_find(context->record, F_W) || record_find(context->record, F_H);
	struct matrix inner = fitted ? fit_view(view, box_for_view(context, view))
	                             : matrix_translation(corner.x, corner.y);
	return place(context, inner, matrix_apply(inner, rect_center(view)), first);
}

int64_t draw_pixels_in(const struct draw_context *context, struct rect rect) {
	return box_area(box_intersect(box_around(matrix_apply_rect(context->pen.transform, rect)),
	                              context->pen.clip));
}

struct rect draw_unproject(const struct draw_context *context, struct box box) {
	struct matrix inverse;
	return matrix_invert(context->pen.transform, &inverse)
	           ? matrix_apply_rect(inverse, rect_from_box(box))
	           : rect_from_box(box);
}

void draw_changes_in(struct draw_context *context, double seconds) {
	context->redraw_in = fmin(context->redraw_in, seconds);
}

struct image *draw_find_image(struct draw_context *context, const char *name, const char *field) {
	return named_images_find(&context->resources->named_images, name, context->keeper, field,
	                         context->error);
}

bool draw_image_ready(struct draw_context *context, enum image_status status) {
	context->pending = status == IMAGE_PENDING;
	return status == IMAGE_READY;
}

struct stroke draw_stroke_style(const struct draw_context *context, double *dashes) {
	struct stroke stroke = {
		.thickness = draw_length(context, F_THICKNESS),
		.cap = record_keyword(context->record, F_CAP),
		.join = record_keyword(context->record, F_JOIN),
		.dashes = dashes,
	};
	const struct value *list = record_find(context->record, F_DASH);
	if (list) {
		value_for_each(dash, list) {
			dashes[stroke.dash_count++] = resources_length(context->resources, dash, AXIS_SHORTER);
		}
	}
	return stroke;
}

const struct value *draw_line_paint(const struct draw_context *context) {
	const struct value *color = record_find(context->record, F_COLOR),
					   *stroke = record_find(context->record, F_STROKE);
	return stroke && (!color || color->kind == VALUE_NO_PAINT)
	           ? stroke
	           : record_get(context->record, F_COLOR);
}

bool draw_fill(struct draw_context *context, const struct value *paint, struct rect bounds,
               const struct path *path, enum fill_rule rule) {
	struct draw_paint source;
	if (!draw_paint_init(&source, context, paint, bounds)) {
		return false;
	}
	if (source.shows) {
		drawing_add_fill(context->drawing, &source.pen, path, rule);
	}
	draw_paint_finish(&source);
	return true;
}

bool draw_stroke(struct draw_context *context, const struct value *paint, struct rect bounds,
                 const struct path *path) {
	struct draw_paint source;
	if (!draw_paint_init(&source, context, paint, bounds)) {
		return false;
	}
	double dashes[LIMIT_DASHES];
	struct stroke stroke = draw_stroke_style(context, dashes);
	if (source.shows && stroke.thickness > 0) {
		drawing_add_stroke(context->drawing, &source.pen, path, &stroke);
	}
	draw_paint_finish(&source);
	return true;
}

bool draw_outline(struct draw_context *context, struct rect bounds, const struct path *path) {
	const struct value *paint = record_find(context->record, F_STROKE);
	return !paint || draw_stroke(context, paint,
	                             rect_inflate(bounds, draw_length(context, F_THICKNESS) / 2), path);
}

bool draw_outline_rect(struct draw_context *context, struct rect rect, double radius) {
	if (!record_find(context->record, F_STROKE)) {
		return true;
	}
	struct path *path = draw_path(context);
	path_add_rect(path, rect, radius);
	return draw_outline(context, rect, path);
}
