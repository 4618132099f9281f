#include <float.h>

#include "raster/kernels/set.h"
#include "raster/shader.h"

/* A gradient that changes faster than this for each pixel has no size. */
#define MAX_STEP 1e6

/*
 * Each row of a linear gradient is the first one moved sideways. Moving it by whole pixels lets
 * rows be copied, and is allowed where half a pixel changes no channel by more than this.
 */
#define MAX_SHIFT_ERROR 0.2
#define MAX_SHEAR 8
#define STRIP_ROWS 32
#define STRIP_COLUMNS 2048

struct gradient_shader {
	struct shader base;
	/* From a pixel's indices to the (u, v) of struct gradient_row. */
	struct matrix to_gradient;
	double shear; /* How far each row is moved from the one above. Infinite if rows don't repeat. */
	enum extend extend;
	/* Columns count from here, near the gradient's origin, where floats are finest. */
	int first_column;
	struct ramp_segment ramp[];
};

/* Premultiplied, from 0 to 255, in the order of struct ramp_segment. */
struct tint {
	double channels[4];
};

static struct tint tint_of(uint32_t color, double opacity) {
	double alpha = (color >> 24) * opacity, weight = alpha / 255;
	return (struct tint){{(color & 0xff) * weight, (color >> 16 & 0xff) * weight,
	                      (color >> 8 & 0xff) * weight, alpha}};
}

/* The colour at `offset`, coming from stop `next - 1` towards stop `next`. Either may not exist. */
static struct tint tint_at(const struct gradient *gradient, size_t next, double offset,
                           double opacity) {
	const struct gradient_stop *low = &gradient->stops[next ? next - 1 : 0];
	const struct gradient_stop *high = &gradient->stops[MIN(next, gradient->stop_count - 1)];
	struct tint tint = tint_of(low->color, opacity), end = tint_of(high->color, opacity);
	double length = high->offset - low->offset;
	double weight = length > 0 ? CLAMP((offset - low->offset) / length, 0, 1) : 0;
	for (int i = 0; i < 4; i++) {
		tint.channels[i] += (end.channels[i] - tint.channels[i]) * weight;
	}
	return tint;
}

static struct ramp_segment segment_between(float from, float to, struct tint start,
                                           struct tint end) {
	struct ramp_segment segment = {from, to - from > 1e-9f ? 32767 / (to - from) : 0};
	int alphas[2] = {(int)(start.channels[3] * 64 + 0.5), (int)(end.channels[3] * 64 + 0.5)};
	for (int i = 0; i < 4; i++) {
		/* No channel may round to more than its alpha, or blending would overflow. */
		int first = MIN((int)(start.channels[i] * 64 + 0.5), alphas[0]);
		int last = MIN((int)(end.channels[i] * 64 + 0.5), alphas[1]);
		segment.base[i] = first + 32;
		segment.delta[i] = (last - first) * 2;
	}
	return segment;
}

/* Segments for every finite position, and an end mark. Returns the place after them. */
static struct ramp_segment *build_ramp(struct ramp_segment *out, const struct gradient *gradient,
                                       double opacity) {
	size_t next = 0, count = gradient->stop_count;
	while (next < count && gradient->stops[next].offset < 0) {
		next++;
	}
	struct tint before = tint_at(gradient, next, 0, opacity);
	*out++ = segment_between(-FLT_MAX, -FLT_MAX, before, before);
	for (double from = 0;; next++) {
		bool last = next == count || gradient->stops[next].offset > 1;
		double to = last ? 1 : gradient->stops[next].offset;
		if ((float)to > (float)from) {
			*out++ = segment_between(from, to, tint_at(gradient, next, from, opacity),
			                         tint_at(gradient, next, to, opacity));
		}
		if (last) {
			break;
		}
		from = to;
	}
	struct tint after = tint_at(gradient, next, 1, opacity);
	*out++ = segment_between(1, 1, after, after);
	*out++ = (struct ramp_segment){.from = INFINITY};
	return out;
}

/* From the shape's coordinates, relative to the gradient's origin, to (u, v). */
static struct matrix gradient_axes(const struct paint *paint, bool y_up) {
	const struct gradient *gradient = &paint->gradient;
	if (paint->type == PAINT_LINEAR) {
		double dx = gradient->to.x - gradient->from.x, dy = gradient->to.y - gradient->from.y;
		double square = dx * dx + dy * dy;
		return (struct matrix){.a = dx / square, .c = dy / square};
	}
	if (paint->type == PAINT_RADIAL) {
		return matrix_scaling(1 / gradient->radii.x, 1 / gradient->radii.y);
	}
	return matrix_then(matrix_scaling(1, y_up ? -1 : 1),
	                   matrix_rotation(90 - fmod(gradient->degrees, 360), (struct point){0, 0}));
}

/* False if the gradient has no size on the screen. */
static bool place(struct matrix *out, const struct paint *paint, const struct pen *pen) {
	struct matrix m;
	if (!matrix_invert(pen->transform, &m)) {
		return false;
	}
	m = matrix_then(matrix_translation(0.5, 0.5), m);
	m.e -= paint->gradient.from.x;
	m.f -= paint->gradient.from.y;
	m = matrix_then(m, gradient_axes(paint, pen->y_up));
	if (paint->type == PAINT_RADIAL) {
		/* Lengths survive a turn, and this one makes v constant along a row. */
		double step = hypot(m.a, m.b);
		m = matrix_then(m, (struct matrix){m.a / step, -m.b / step, m.b / step, m.a / step, 0, 0});
		m.b = 0;
	}
	*out = m;
	return fabs(m.a) + fabs(m.b) + fabs(m.c) + fabs(m.d) < MAX_STEP &&
	       fabs(m.e) + fabs(m.f) < MAX_STEP * 1e9;
}

static double find_shear(const struct gradient *gradient, struct matrix m) {
	double shear = m.c / m.a;
	if (!(fabs(shear) <= MAX_SHEAR)) {
		return INFINITY;
	}
	bool gentle = gradient->extend != EXTEND_REPEAT;
	for (const struct gradient_stop *stop = gradient->stops + 1;
	     stop < gradient->stops + gradient->stop_count; stop++) {
		struct tint from = tint_of(stop[-1].color, 1), to = tint_of(stop->color, 1);
		for (int i = 0; i < 4; i++) {
			gentle &= fabs((to.channels[i] - from.channels[i]) * m.a) / 2 <=
			          MAX_SHIFT_ERROR * (stop->offset - stop[-1].offset);
		}
	}
	return gentle || shear == floor(shear) ? shear : INFINITY;
}

size_t gradient_max_bytes(const struct gradient *gradient) {
	return sizeof(struct gradient_shader) +
	       (gradient->stop_count + 4) * sizeof(struct ramp_segment);
}

void gradient_init(struct shader *base, const struct paint *paint, const struct pen *pen) {
	const struct gradient *gradient = &paint->gradient;
	struct gradient_shader *shader = (struct gradient_shader *)base;
	if (!place(&shader->to_gradient, paint, pen)) {
		shader_init_solid(base, gradient->stops[gradient->stop_count - 1].color, pen->opacity);
		return;
	}
	bool opaque = pen->opacity == 1;
	for (size_t i = 0; i < gradient->stop_count; i++) {
		opaque &= gradient->stops[i].color >> 24 == 255;
	}
	shader->shear = opaque && paint->type == PAINT_LINEAR
	                    ? find_shear(gradient, shader->to_gradient)
	                    : INFINITY;
	shader->extend = gradient->extend;
	shader->first_column = (int)CLAMP(matrix_apply(pen->transform, gradient->from).x, 0, 1 << 13);
	char *end = (char *)build_ramp(shader->ramp, gradient, pen->opacity);
	*base = (struct shader){paint->type, end - (char *)base, 0xff000000, opaque};
}

static int shift_of(const struct gradient_shader *shader, int y) {
	return (int)(y * shader->shear + copysign(0.5, shader->shear));
}

void gradient_shade(const struct shader *base, uint32_t *out, int count, int x, int y) {
	const struct gradient_shader *shader = (const struct gradient_shader *)base;
	if (isfinite(shader->shear)) {
		x += shift_of(shader, y);
		y = 0;
	}
	struct matrix m = shader->to_gradient;
	struct point start = matrix_apply(m, (struct point){shader->first_column, y});
	if (base->type == PAINT_LINEAR && shader->extend != EXTEND_PAD) {
		start.x -= 2 * floor(start.x / 2);
	}
	struct gradient_row row = {base->type, shader->extend, start.x, m.a, start.y,
	                           m.b,        shader->ramp};
	kernels->gradient(out, count, x - shader->first_column, &row);
}

static void copy_from_strip(const struct gradient_shader *shader, const struct surface *to) {
	uint32_t strip[STRIP_COLUMNS + STRIP_ROWS * MAX_SHEAR];
	struct box area = to->area;
	int first = shift_of(shader, area.y0), last = shift_of(shader, area.y1 - 1),
		least = MIN(first, last);
	gradient_shade(&shader->base, strip, box_width(area) + MAX(first, last) - least,
	               area.x0 + least, 0);
	for (int y = area.y0; y < area.y1; y++) {
		kernels->copy(surface_at(to, area.x0, y), box_width(area),
		              strip + (shift_of(shader, y) - least));
	}
}

void gradient_replace(const struct shader *base, const struct surface *to) {
	const struct gradient_shader *shader = (const struct gradient_shader *)base;
	struct box area = to->area;
	if (isfinite(shader->shear) && box_height(area) > 1) {
		for (int y = area.y0; y < area.y1; y += STRIP_ROWS) {
			for (int x = area.x0; x < area.x1; x += STRIP_COLUMNS) {
				struct surface piece =
					surface_window(to, (struct box){x, y, x + STRIP_COLUMNS, y + STRIP_ROWS});
				copy_from_strip(shader, &piece);
			}
		}
		return;
	}
	bool vertical = base->type == PAINT_LINEAR && shader->to_gradient.a == 0;
	for (int y = area.y0; y < area.y1; y++) {
		struct surface row = surface_window(to, (struct box){area.x0, y, area.x1, y + 1});
		gradient_shade(base, row.pixels, vertical ? 1 : box_width(area), area.x0, y);
		if (vertical) {
			kernels->fill(&row, *row.pixels);
		}
	}
}
