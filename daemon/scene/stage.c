#include "scene/stage.h"

#include "base/clock.h"
#include "protocol/limits.h"
#include "scene/ink.h"
#include "scene/ops/ops.h"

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

enum progress stage_prepare(struct stage *stage) {
	studio_reuse(stage->studio, stage->drawing);
	stage->still_seconds = NEVER;
	stage->opaque = true;
	prepare_fn *prepare = record_is(stage->record, OP_IS_WIDGET)
	                          ? prepare_widget
	                          : preparers[record_op(stage->record)];
	bool prepared = prepare(stage);
	path_reset(&stage->studio->path);
	if (!prepared || !refuse_fault(stage->drawing->fault, stage->error)) {
		drawing_reset(stage->drawing);
		return stage->pending ? PROGRESS_WAIT : PROGRESS_FAILED;
	}
	stage->work += stage->drawing->work;
	return PROGRESS_DONE;
}

struct path *stage_path(struct stage *stage) {
	path_reset(&stage->studio->path);
	return &stage->studio->path;
}

static enum origin origin_of(const struct record *record) {
	return record_keyword(record, record_op(record) == OP_MESH ? F_MESH_ORIGIN : F_ORIGIN);
}

bool stage_is_y_up(const struct stage *stage) {
	return origin_of(stage->record) != ORIGIN_TOP_LEFT;
}

struct rect stage_stand_upright(struct stage *stage, struct rect box) {
	if ((stage->upright = stage_is_y_up(stage))) {
		box.y = -(box.y + box.h);
	}
	return box;
}

struct point stage_origin(const struct stage *stage) {
	double width = stage->studio->screen.x1, height = stage->studio->screen.y1;
	enum origin origin = origin_of(stage->record);
	return origin == ORIGIN_CENTER ? (struct point){width / 2, height / 2}
	                               : (struct point){0, origin == ORIGIN_BOTTOM_LEFT ? height : 0};
}

static struct matrix origin_matrix(const struct stage *stage) {
	struct point zero = stage_origin(stage);
	return (struct matrix){1, 0, 0, stage_is_y_up(stage) ? -1 : 1, zero.x, zero.y};
}

static struct matrix spin_matrix(struct stage *stage, double period, struct point center) {
	stage_changes_in(stage, 0);
	stage->moving = true;
	double degrees = 360 * (fmod(stage->seconds, period) / period);
	return matrix_rotation(stage->pen.y_up ? -degrees : degrees, center);
}

/* A pixel is inside when its centre is. */
static struct box clip_box(const struct studio *studio, const struct value *clip) {
	struct rect rect = studio_rect(studio, clip);
	double x0 = ceil(rect.x - 0.5), y0 = ceil(rect.y - 0.5);
	double x1 = ceil(rect.x + rect.w - 0.5), y1 = ceil(rect.y + rect.h - 0.5);
	return x1 > x0 && y1 > y0
	           ? box_intersect(box_around((struct rect){x0, y0, x1 - x0, y1 - y0}), studio->screen)
	           : (struct box){0};
}

/* `inner` applies before all else. */
static bool place(struct stage *stage, struct matrix inner, struct point center,
                  struct point first) {
	struct pen *pen = &stage->pen;
	*pen = drawing_pen(stage->drawing, 0);
	pen->opacity = stage->dimmed ? STALE_OPACITY : 1;
	pen->y_up = stage_is_y_up(stage) && !stage->upright;
	struct matrix spin = MATRIX_IDENTITY, outer = origin_matrix(stage);
	value_for_each(value, &stage->record->head) {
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
			pen->clip = clip_box(stage->studio, value);
			break;
		case F_SPIN:
			spin = value->number != 0 ? spin_matrix(stage, value->number, center) : spin;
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
	if (stage->upright) {
		outer = matrix_then(matrix_scaling(1, -1), outer);
	}
	pen->transform = matrix_then(matrix_then(inner, spin), outer);
	stage->first = first;
	return stage_reaches(stage, first);
}

bool stage_reaches(struct stage *stage, struct point point) {
	struct point at = matrix_apply(stage->pen.transform, point);
	return (fabs(at.x) <= LIMIT_COORDINATE && fabs(at.y) <= LIMIT_COORDINATE) ||
	       refuse_fault(DRAWING_TOO_FAR, stage->error);
}

bool stage_place(struct stage *stage, struct point center, struct point first) {
	return place(stage, MATRIX_IDENTITY, center, first);
}

/* A side that is not given follows from the other; with no box at all, it is the screen. */
static struct rect box_for_view(const struct stage *stage, struct rect view) {
	const struct record *record = stage->record;
	struct rect box = studio_box(stage->studio, record);
	bool has_w = record_find(record, F_W), has_h = record_find(record, F_H);
	if (!has_w && !has_h && !record_find(record, F_X) && !record_find(record, F_Y)) {
		box = rect_from_box(stage->studio->screen);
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

bool stage_place_in_box(struct stage *stage, struct rect bounds, struct point first) {
	const struct value *viewbox = record_find(stage->record, F_VIEWBOX);
	struct rect view = viewbox ? studio_rect(stage->studio, viewbox) : bounds;
	if (viewbox && (view.w <= 0 || view.h <= 0)) {
		return error_set(stage->error, ERROR_BAD_VALUE, "viewbox",
		                 "viewbox is x,y,w,h, and its w and h must be more than 0");
	}
	struct point corner = stage_position(stage);
	bool fitted = viewbox || record_find(stage->record, F_W) || record_find(stage->record, F_H);
	struct matrix inner =
		fitted ? fit_view(view, box_for_view(stage, view)) : matrix_translation(corner.x, corner.y);
	return place(stage, inner, matrix_apply(inner, rect_center(view)), first);
}

int64_t stage_pixels_in(const struct stage *stage, struct rect rect) {
	return box_area(
		box_intersect(box_around(matrix_apply_rect(stage->pen.transform, rect)), stage->pen.clip));
}

struct rect stage_unproject(const struct stage *stage, struct box box) {
	struct matrix inverse;
	return matrix_invert(stage->pen.transform, &inverse)
	           ? matrix_apply_rect(inverse, rect_from_box(box))
	           : rect_from_box(box);
}

void stage_changes_in(struct stage *stage, double seconds) {
	stage->still_seconds = fmin(stage->still_seconds, seconds);
}

struct image *stage_find_image(struct stage *stage, const char *name, const char *field) {
	return album_find(&stage->studio->album, name, stage->keeper, field, stage->error);
}

bool stage_image_ready(struct stage *stage, enum image_status status) {
	stage->pending = status == IMAGE_PENDING;
	return status == IMAGE_READY;
}

struct stroke stage_stroke_style(const struct stage *stage, double *dashes) {
	struct stroke stroke = {
		.thickness = stage_length(stage, F_THICKNESS),
		.cap = record_keyword(stage->record, F_CAP),
		.join = record_keyword(stage->record, F_JOIN),
		.dashes = dashes,
	};
	const struct value *list = record_find(stage->record, F_DASH);
	if (list) {
		value_for_each(dash, list) {
			dashes[stroke.dash_count++] = studio_length(stage->studio, dash, AXIS_SHORTER);
		}
	}
	return stroke;
}

const struct value *stage_line_paint(const struct stage *stage) {
	const struct value *color = record_find(stage->record, F_COLOR),
					   *stroke = record_find(stage->record, F_STROKE);
	return stroke && (!color || color->kind == VALUE_NO_PAINT) ? stroke
	                                                           : record_get(stage->record, F_COLOR);
}

bool stage_fill(struct stage *stage, const struct value *paint, struct rect bounds,
                const struct path *path, enum fill_rule rule) {
	struct ink ink;
	if (!ink_init(&ink, stage, paint, bounds)) {
		return false;
	}
	if (ink.shows) {
		drawing_add_fill(stage->drawing, &ink.pen, path, rule);
	}
	ink_finish(&ink);
	return true;
}

bool stage_stroke(struct stage *stage, const struct value *paint, struct rect bounds,
                  const struct path *path) {
	struct ink ink;
	if (!ink_init(&ink, stage, paint, bounds)) {
		return false;
	}
	double dashes[LIMIT_DASHES];
	struct stroke stroke = stage_stroke_style(stage, dashes);
	if (ink.shows && stroke.thickness > 0) {
		drawing_add_stroke(stage->drawing, &ink.pen, path, &stroke);
	}
	ink_finish(&ink);
	return true;
}

bool stage_outline(struct stage *stage, struct rect bounds, const struct path *path) {
	const struct value *paint = record_find(stage->record, F_STROKE);
	return !paint || stage_stroke(stage, paint,
	                              rect_inflate(bounds, stage_length(stage, F_THICKNESS) / 2), path);
}

bool stage_outline_rect(struct stage *stage, struct rect rect, double radius) {
	if (!record_find(stage->record, F_STROKE)) {
		return true;
	}
	struct path *path = stage_path(stage);
	path_add_rect(path, rect, radius);
	return stage_outline(stage, rect, path);
}
