#include "raster/gradient.h"

#include <float.h>

#include "raster/kernels/set.h"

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

/* Premultiplied blue, red, green and alpha, from 0 to 255. */
struct real_color {
	double channels[4];
};

struct segment {
	union ramp_entry fields[RAMP_FIELDS];
};

static struct real_color premultiply(uint32_t color, double opacity) {
	double alpha = (color >> 24) * opacity, weight = alpha / 255;
	return (struct real_color){{(color & 0xff) * weight, (color >> 16 & 0xff) * weight,
	                            (color >> 8 & 0xff) * weight, alpha}};
}

/* A colour's channels in 8.6 fixed point. */
struct fixed_color {
	int channels[4];
};

/* The colour at `offset`, coming from stop `next - 1` towards stop `next`. Either may not exist. */
static struct fixed_color color_at(const struct gradient *gradient, size_t next, double offset,
                                   double opacity) {
	const struct gradient_stop *low = &gradient->stops[next ? next - 1 : 0];
	const struct gradient_stop *high = &gradient->stops[MIN(next, gradient->stop_count - 1)];
	bool moves = high->offset > low->offset && offset > low->offset;
	struct real_color color =
		premultiply(moves && offset >= high->offset ? high->color : low->color, opacity);
	if (moves && offset < high->offset) {
		struct real_color end = premultiply(high->color, opacity);
		double weight = (offset - low->offset) / (high->offset - low->offset);
		for (int i = 0; i < 4; i++) {
			color.channels[i] += (end.channels[i] - color.channels[i]) * weight;
		}
	}
	/* No channel may round to more than its alpha, or blending would overflow. */
	struct fixed_color fixed;
	for (int i = 0; i < 4; i++) {
		fixed.channels[i] = (int)(MIN(color.channels[i], color.channels[3]) * 64 + 0.5);
	}
	return fixed;
}

static uint32_t channel_pair(int low, int high) {
	return (uint16_t)low | (uint32_t)high << 16;
}

static inline void segment_set(struct segment *segment, float from, float to,
                               struct fixed_color start, struct fixed_color end) {
	segment->fields[RAMP_START].real = from;
	segment->fields[RAMP_SCALE].real = to - from > 1e-9f ? 32767 / (to - from) : 0;
	for (int pair = 0; pair < 2; pair++) {
		const int *first = start.channels + 2 * pair, *last = end.channels + 2 * pair;
		segment->fields[RAMP_BASE_BLUE_RED + pair].channels =
			channel_pair(first[0] + 32, first[1] + 32);
		segment->fields[RAMP_DELTA_BLUE_RED + pair].channels =
			channel_pair((last[0] - first[0]) * 2, (last[1] - first[1]) * 2);
	}
}

/* Makes segments for every finite position, and returns how many. */
static int list_segments(struct segment *segments, const struct gradient *gradient,
                         double opacity) {
	struct segment *out = segments;
	size_t next = 0, count = gradient->stop_count;
	while (next < count && gradient->stops[next].offset < 0) {
		next++;
	}
	struct fixed_color before = color_at(gradient, next, 0, opacity);
	segment_set(out++, -FLT_MAX, -FLT_MAX, before, before);
	for (double from = 0;; next++) {
		bool last = next == count || gradient->stops[next].offset > 1;
		double to = last ? 1 : gradient->stops[next].offset;
		if ((float)to > (float)from) {
			segment_set(out++, from, to, color_at(gradient, next, from, opacity),
			            color_at(gradient, next, to, opacity));
		}
		if (last) {
			break;
		}
		from = to;
	}
	struct fixed_color after = color_at(gradient, next, 1, opacity);
	segment_set(out++, 1, 1, after, after);
	return out - segments;
}

/* Returns the place after the ramp, which is aligned as a shader must be. */
static void *build_ramp(struct gradient_shader *shader, const struct gradient *gradient,
                        double opacity) {
	struct segment segments[GRADIENT_MAX_STOPS + 3];
	int count = shader->segment_count = list_segments(segments, gradient, opacity);
	union ramp_entry *entry = shader->ramp;
	for (int field = 0; field < RAMP_FIELDS; field++) {
		for (int i = 0; i < count; i++) {
			*entry++ = segments[i].fields[field];
		}
	}
	entry[0].real = entry[1].real = INFINITY;
	return entry + 2;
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

/* How far each row is moved from the one above. Infinite if rows do not repeat. */
static double find_shear(const struct gradient *gradient, struct matrix m) {
	double shear = m.c / m.a;
	if (!(fabs(shear) <= MAX_SHEAR)) {
		return INFINITY;
	}
	bool gentle = gradient->extend != EXTEND_REPEAT;
	for (const struct gradient_stop *stop = gradient->stops + 1;
	     stop < gradient->stops + gradient->stop_count; stop++) {
		struct real_color from = premultiply(stop[-1].color, 1), to = premultiply(stop->color, 1);
		for (int i = 0; i < 4; i++) {
			gentle &= fabs((to.channels[i] - from.channels[i]) * m.a) / 2 <=
			          MAX_SHIFT_ERROR * (stop->offset - stop[-1].offset);
		}
	}
	return gentle || shear == floor(shear) ? shear : INFINITY;
}

size_t gradient_max_bytes(const struct gradient *gradient) {
	return sizeof(struct gradient_shader) + (gradient->stop_count + 4) * sizeof(struct segment);
}

static double wrap_twice(double position) {
	return position - 2 * floor(position / 2);
}

/* `m` takes a pixel's indices to (u, v). */
static void set_rows(struct gradient_shader *shader, struct matrix m, double shear) {
	shader->sheared = isfinite(shear);
	shader->shear = shader->sheared ? shear : 0;
	shader->u0 = m.a * shader->first_column + m.e;
	shader->v0 = m.b * shader->first_column + m.f;
	shader->ux = m.a;
	shader->vx = m.b;
	shader->uy = shader->sheared ? 0 : m.c;
	shader->vy = m.d;
	if (gradient_wraps_rows(shader)) {
		shader->u0 = wrap_twice(shader->u0);
		shader->uy = wrap_twice(shader->uy);
	}
}

void gradient_init(struct shader *base, const struct paint *paint, const struct pen *pen) {
	const struct gradient *gradient = &paint->gradient;
	struct gradient_shader *shader = (struct gradient_shader *)base;
	struct matrix m;
	if (!place(&m, paint, pen)) {
		shader_init_solid(base, gradient->stops[gradient->stop_count - 1].color, pen->opacity);
		return;
	}
	bool opaque = pen->opacity == 1;
	for (size_t i = 0; i < gradient->stop_count; i++) {
		opaque &= gradient->stops[i].color >> 24 == 255;
	}
	char *end = build_ramp(shader, gradient, pen->opacity);
	*base = (struct shader){paint->type, end - (char *)base, 0xff000000, opaque};
	shader->extend = gradient->extend;
	shader->repeats = gradient->repeats > 0 ? MIN(gradient->repeats, MAX_STEP) : 1;
	shader->first_column = (int)CLAMP(matrix_apply(pen->transform, gradient->from).x, 0, 1 << 13);
	set_rows(shader, m, opaque && paint->type == PAINT_LINEAR ? find_shear(gradient, m) : INFINITY);
}

static void copy_from_strip(const struct gradient_shader *shader, const struct surface *to) {
	uint32_t pixels[STRIP_COLUMNS + STRIP_ROWS * MAX_SHEAR];
	struct box area = to->area;
	int first = gradient_shift(shader, area.y0), last = gradient_shift(shader, area.y1 - 1);
	struct surface strip = {
		pixels, 0, {area.x0 + MIN(first, last), 0, area.x1 + MAX(first, last), 1}};
	kernels->shade(&strip, &shader->base, 255, (struct mask){0});
	for (int y = area.y0; y < area.y1; y++) {
		kernels->copy(surface_at(to, area.x0, y), box_width(area),
		              surface_at(&strip, area.x0 + gradient_shift(shader, y), 0));
	}
}

/* A vertical gradient has one colour in each row. */
static void fill_from_first_column(const struct shader *shader, const struct surface *to) {
	struct box area = to->area;
	struct surface column =
		surface_window(to, (struct box){area.x0, area.y0, area.x0 + 1, area.y1});
	kernels->shade(&column, shader, 255, (struct mask){0});
	for (int y = area.y0; y < area.y1; y++) {
		struct surface row = surface_window(to, (struct box){area.x0, y, area.x1, y + 1});
		kernels->fill(&row, *row.pixels);
	}
}

void gradient_replace(const struct shader *base, const struct surface *to) {
	const struct gradient_shader *shader = (const struct gradient_shader *)base;
	struct box area = to->area;
	if (shader->ux == 0) {
		fill_from_first_column(base, to);
	} else if (!shader->sheared || box_height(area) == 1) {
		kernels->shade(to, base, 255, (struct mask){0});
	} else {
		for (int y = area.y0; y < area.y1; y += STRIP_ROWS) {
			for (int x = area.x0; x < area.x1; x += STRIP_COLUMNS) {
				struct surface piece =
					surface_window(to, (struct box){x, y, x + STRIP_COLUMNS, y + STRIP_ROWS});
				copy_from_strip(shader, &piece);
			}
		}
	}
}
