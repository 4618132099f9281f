#include "render/place.h"

#include "protocol/limits.h"

static enum origin origin_of(const struct record *record) {
	return record_keyword(record, record_op(record) == OP_MESH ? F_MESH_ORIGIN : F_ORIGIN);
}

static bool is_y_up(const struct draw_context *context) {
	return origin_of(context->record) != ORIGIN_TOP_LEFT;
}

struct rect draw_stand_upright(struct draw_context *context, struct rect box) {
	if ((context->upright = is_y_up(context))) {
		box.y = -(box.y + box.h);
	}
	return box;
}

struct point draw_origin(const struct draw_context *context) {
	struct box frame = context->frame;
	enum origin origin = origin_of(context->record);
	return origin == ORIGIN_CENTER
	           ? rect_center(rect_from_box(frame))
	           : (struct point){frame.x0, origin == ORIGIN_BOTTOM_LEFT ? frame.y1 : frame.y0};
}

static struct matrix origin_matrix(const struct draw_context *context) {
	struct point zero = draw_origin(context);
	return (struct matrix){1, 0, 0, is_y_up(context) ? -1 : 1, zero.x, zero.y};
}

static struct matrix spin_matrix(struct draw_context *context, double period, struct point center) {
	draw_changes_in(context, 0);
	context->moving = true;
	double degrees = 360 * (fmod(context->seconds, period) / period);
	return matrix_rotation(context->pen.y_up ? -degrees : degrees, center);
}

/* A pixel is inside when its centre is. */
static struct box clip_box(const struct draw_context *context, const struct value *clip) {
	struct rect rect = length_rect(context->frame, clip);
	double x0 = ceil(rect.x - 0.5), y0 = ceil(rect.y - 0.5);
	double x1 = ceil(rect.x + rect.w - 0.5), y1 = ceil(rect.y + rect.h - 0.5);
	rect = (struct rect){context->frame.x0 + x0, context->frame.y0 + y0, x1 - x0, y1 - y0};
	return x1 > x0 && y1 > y0 ? box_intersect(box_around(rect), context->screen) : (struct box){0};
}

/* Fails if the pen takes a point past the limit of coordinates. */
static bool reaches(struct draw_context *context, struct point point) {
	struct point at = matrix_apply(context->pen.transform, point);
	return (fabs(at.x) <= LIMIT_COORDINATE && fabs(at.y) <= LIMIT_COORDINATE) ||
	       draw_check_fault(DRAWING_TOO_FAR, context->error);
}

/* `inner` applies before all else. */
static bool place(struct draw_context *context, struct matrix inner, struct point center,
                  struct point first) {
	struct pen *pen = &context->pen;
	*pen = drawing_pen(context->drawing, 0);
	pen->opacity = context->opacity;
	pen->y_up = is_y_up(context) && !context->upright;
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
			pen->clip = clip_box(context, value);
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
	return reaches(context, first);
}

bool draw_place(struct draw_context *context, struct point center, struct point first) {
	return place(context, MATRIX_IDENTITY, center, first);
}

/* A side that is not given follows from the other; with no box at all, it is the whole frame. */
static struct rect box_for_view(const struct draw_context *context, struct rect view) {
	const struct record *record = context->record;
	struct rect box = length_box(context->frame, record);
	bool has_w = record_find(record, F_W), has_h = record_find(record, F_H);
	if (!has_w && !has_h && !record_find(record, F_X) && !record_find(record, F_Y)) {
		box = (struct rect){0, 0, box_width(context->frame), box_height(context->frame)};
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

/* The part of a shape's own space that is fitted into a box. */
static bool find_viewbox(struct draw_context *context, struct rect bounds, struct rect *view) {
	const struct value *viewbox = record_find(context->record, F_VIEWBOX);
	*view = viewbox ? length_rect(context->frame, viewbox) : bounds;
	return !viewbox || (view->w > 0 && view->h > 0) ||
	       error_set(context->error, ERROR_BAD_VALUE, "viewbox",
	                 "viewbox is x,y,w,h, and its w and h must be more than 0");
}

bool draw_place_in_box(struct draw_context *context, struct rect bounds, struct point first) {
	const struct record *record = context->record;
	struct rect view;
	if (!find_viewbox(context, bounds, &view)) {
		return false;
	}
	struct point corner = draw_position(context);
	bool fitted =
		record_find(record, F_VIEWBOX) || record_find(record, F_W) || record_find(record, F_H);
	struct matrix inner = fitted ? fit_view(view, box_for_view(context, view))
	                             : matrix_translation(corner.x, corner.y);
	return place(context, inner, matrix_apply(inner, rect_center(view)), first);
}

bool draw_place_in_room(struct draw_context *context, struct rect room, struct rect bounds,
                        struct point first) {
	struct rect view;
	return find_viewbox(context, bounds, &view) &&
	       place(context, fit_view(view, room), rect_center(room), first);
}

/* A box on the screen, in the coordinates of an op that stands upright. */
static struct rect from_screen(const struct draw_context *context, struct rect box) {
	struct point zero = draw_origin(context);
	return (struct rect){box.x - zero.x, box.y - zero.y, box.w, box.h};
}

bool draw_place_rect(struct draw_context *context) {
	struct rect rect;
	if (context->tile) {
		context->upright = is_y_up(context);
		rect = from_screen(context, context->rect);
	} else {
		rect = draw_stand_upright(context, draw_box(context));
		context->cell = (struct point){rect.w, rect.h};
	}
	if (context->glide_from.w > 0) {
		rect =
			rect_between(from_screen(context, context->glide_from), rect, context->glide_progress);
	}
	context->rect = rect;
	bool placed = draw_place(context, rect_center(rect), (struct point){rect.x, rect.y}) &&
	              reaches(context, (struct point){rect.x + rect.w, rect.y + rect.h});
	context->area = draw_project(context, rect);
	return placed;
}

struct box draw_project(const struct draw_context *context, struct rect rect) {
	return box_intersect(box_around(matrix_apply_rect(context->pen.transform, rect)),
	                     context->pen.clip);
}

struct rect draw_unproject(const struct draw_context *context, struct box box) {
	struct matrix inverse;
	return matrix_invert(context->pen.transform, &inverse)
	           ? matrix_apply_rect(inverse, rect_from_box(box))
	           : rect_from_box(box);
}
