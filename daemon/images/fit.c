#include "images/fit.h"

#include "images/decoded_image.h"

/* A moving view of up to this many screenfuls is decoded whole, to be reused as it moves. */
#define MOVING_SCREENFULS 4

/* One axis of a view. */
struct view_axis {
	double start, span;
	int length;
};

static struct rect centered(struct rect around, double w, double h) {
	return (struct rect){around.x + (around.w - w) / 2, around.y + (around.h - h) / 2, w, h};
}

static struct matrix mapping(struct rect from, struct rect to) {
	double x = to.w / from.w, y = to.h / from.h;
	return (struct matrix){x, 0, 0, y, to.x - from.x * x, to.y - from.y * y};
}

/* Size and place are rounded apart, so that a picture keeps its size as it moves. */
static struct rect snapped(struct rect rect) {
	return (struct rect){floor(rect.x + 0.5), floor(rect.y + 0.5), fmax(round(rect.w), 1),
	                     fmax(round(rect.h), 1)};
}

/* `crop` is shown `shown` pixels long, and only its part within `seen` is needed. */
static struct view_axis plan_axis(struct view_axis crop, double shown, struct view_axis seen,
                                  int image_length) {
	double length = fmax(round(shown), 1), step = crop.span / length;
	if (step <= 1) {
		/* It is enlarged as it is drawn, from the image's own pixels. */
		double start = fmax(floor(fmax(crop.start, seen.start)) - 1, 0);
		double end = ceil(fmin(crop.start + crop.span, seen.start + seen.span)) + 1;
		end = fmin(end, image_length);
		return (struct view_axis){start, end - start, (int)fmax(end - start, 0)};
	}
	double first = CLAMP(floor((seen.start - crop.start) / step) - 1, 0, length);
	double end = CLAMP(ceil((seen.start + seen.span - crop.start) / step) + 1, first, length);
	return (struct view_axis){crop.start + first * step, (end - first) * step, (int)(end - first)};
}

static struct image_view plan_view(const struct fit *fit, const struct image *image,
                                   struct rect crop, struct rect seen) {
	struct matrix m = fit->transform;
	struct view_axis x =
		plan_axis((struct view_axis){crop.x, crop.w}, fit->shape.w * hypot(m.a, m.b),
	              (struct view_axis){seen.x, seen.w}, image->width);
	struct view_axis y =
		plan_axis((struct view_axis){crop.y, crop.h}, fit->shape.h * hypot(m.c, m.d),
	              (struct view_axis){seen.y, seen.h}, image->height);
	bool shrinks = x.span > x.length || y.span > y.length;
	return (struct image_view){
		{x.start, y.start, x.span, y.span}, x.length, y.length, fit->nearest && shrinks};
}

bool fit_init(struct fit *fit, const struct image *image, const struct image_placement *placement,
              struct matrix transform, struct box screen) {
	struct rect box = placement->rect, crop = {0, 0, image->width, image->height};
	if (!(box.w > 0 && box.h > 0)) {
		return false;
	}
	*fit = (struct fit){box, transform, .nearest = placement->nearest};
	if (placement->fit == IMAGE_CONTAIN) {
		double scale = fmin(box.w / crop.w, box.h / crop.h);
		fit->shape = centered(box, crop.w * scale, crop.h * scale);
	} else if (placement->fit == IMAGE_COVER) {
		double scale = fmax(box.w / crop.w, box.h / crop.h);
		crop = centered(crop, box.w / scale, box.h / scale);
	}
	if (transform.b == 0 && transform.c == 0 && transform.a > 0 && transform.d > 0) {
		fit->shape = snapped(matrix_apply_rect(transform, fit->shape));
		fit->transform = MATRIX_IDENTITY;
	}
	fit->to_screen = matrix_then(mapping(crop, fit->shape), fit->transform);
	struct matrix inverse;
	if (!matrix_invert(fit->to_screen, &inverse)) {
		return false;
	}
	struct image_view seen =
		plan_view(fit, image, crop, matrix_apply_rect(inverse, rect_from_box(screen)));
	struct image_view whole = plan_view(fit, image, crop, crop);
	int screenfuls = placement->moving ? MOVING_SCREENFULS : 1;
	fit->view = (int64_t)whole.width * whole.height <= screenfuls * box_area(screen) ? whole : seen;
	return seen.width > 0 && seen.height > 0;
}

/* Removes rounding error, so that the rasterizer can tell when pixels map one to one. */
static double snap_to_integer(double value) {
	return fabs(value - round(value)) < 1e-7 ? round(value) : value;
}

void fit_draw(const struct fit *fit, struct drawing *drawing, const struct pen *pen,
              struct bitmap *bitmap, const struct image_view *view) {
	struct rect pixels = {0, 0, view->width, view->height};
	struct matrix m = matrix_then(mapping(pixels, view->crop), fit->to_screen);
	m = (struct matrix){snap_to_integer(m.a), snap_to_integer(m.b), snap_to_integer(m.c),
	                    snap_to_integer(m.d), snap_to_integer(m.e), snap_to_integer(m.f)};
	struct pen textured = *pen;
	textured.transform = fit->transform;
	textured.paint = (struct paint){PAINT_BITMAP, .texture = {bitmap, m, .nearest = fit->nearest}};
	if (fit->still) {
		drawing_add_picture(drawing, &textured, fit->shape);
	} else {
		drawing_add_rect(drawing, &textured, fit->shape, 0, 0, FALLOFF_LINEAR);
	}
}

enum image_status image_draw(struct drawing *drawing, const struct pen *pen, struct image *image,
                             const struct image_placement *placement, struct error *error) {
	struct fit fit;
	if (!fit_init(&fit, image, placement, pen->transform, drawing->screen)) {
		return image_verify(image, error);
	}
	fit.still = !placement->moving;
	if (placement->moving) {
		decoded_images_suggest(image, &fit.view);
	}
	struct bitmap *bitmap;
	enum image_status status = image_render(image, &fit.view, &bitmap, error);
	if (status == IMAGE_READY) {
		fit_draw(&fit, drawing, pen, bitmap, &fit.view);
		bitmap_unref(bitmap);
	}
	return status;
}
