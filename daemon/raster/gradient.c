#include "raster/gradient.h"

#include <string.h>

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

/* Premultiplied blue, red, green and alpha: from 0 to 255, and then in 8.6 fixed point. */
typedef float real_color __attribute__((vector_size(16)));
typedef int32_t whole_color __attribute__((vector_size(16)));
typedef int16_t fixed_color __attribute__((vector_size(8)));

static real_color premultiply(uint32_t color, float opacity) {
	whole_color lanes = {color & 0xff, color >> 16 & 0xff, color >> 8 & 0xff, 255};
	return __builtin_convertvector(lanes, real_color) * ((float)(color >> 24) * opacity / 255);
}

/* Rounding keeps the order of values, so no channel passes its alpha, and blending cannot overflow.
 */
static fixed_color to_fixed(real_color color) {
	return __builtin_convertvector(__builtin_convertvector(color * 64 + 0.5f, whole_color),
	                               fixed_color);
}

static bool colors_differ(fixed_color a, fixed_color b) {
	return (uint64_t)a != (uint64_t)b;
}

/* The colour at `offset`, coming from stop `next - 1` towards stop `next`. Either may not exist. */
static inline fixed_color color_at(const struct gradient *gradient, const real_color *colors,
                                   size_t next, double offset) {
	size_t low = next ? next - 1 : 0, high = MIN(next, gradient->stop_count - 1);
	double from = gradient->stops[low].offset, to = gradient->stops[high].offset;
	if (offset <= from || offset >= to) {
		return to_fixed(colors[offset > from && to > from ? high : low]);
	}
	float weight = (offset - from) / (to - from);
	return to_fixed(colors[low] * (1 - weight) + colors[high] * weight);
}

static inline void add_segment(struct gradient_shader *shader, float from, float to,
                               fixed_color start, fixed_color end) {
	typedef uint32_t channel_pairs __attribute__((vector_size(8)));
	channel_pairs base = (channel_pairs)(start + 32), delta = (channel_pairs)((end - start) * 2);
	union ramp_entry *entry = shader->ramp + shader->segment_count++;
	size_t length = shader->table_length;
	entry[RAMP_START * length].real = from;
	entry[RAMP_SCALE * length].real = to - from > 1e-9f ? 32767 / (to - from) : 0;
	for (int pair = 0; pair < 2; pair++) {
		entry[(RAMP_BASE_BLUE_RED + pair) * length].channels = base[pair];
		entry[(RAMP_DELTA_BLUE_RED + pair) * length].channels = delta[pair];
	}
}

/* A ramp has no more segments than stops, and an infinite start follows the last. */
static size_t table_length(const struct gradient *gradient) {
	return (gradient->stop_count + RAMP_QUAD) / RAMP_QUAD * RAMP_QUAD;
}

static void clear_ramp(struct gradient_shader *shader, size_t length) {
	shader->segment_count = 0;
	shader->table_length = length;
	for (size_t i = 0; i < length; i += RAMP_QUAD) {
		for (int field = 0; field < RAMP_FIELDS; field++) {
			real_color entries = (real_color){0} + (field == RAMP_START ? INFINITY : 0);
			memcpy(shader->ramp + field * length + i, &entries, sizeof entries);
		}
	}
}

/* What lies past either end has the colour there, so only a hard stop at an end needs a segment. */
static void build_ramp(struct gradient_shader *shader, const struct gradient *gradient,
                       double opacity) {
	real_color colors[GRADIENT_MAX_STOPS];
	size_t next = 0, count = gradient->stop_count;
	for (size_t i = 0; i < count; i++) {
		colors[i] = premultiply(gradient->stops[i].color, opacity);
		next += gradient->stops[i].offset < 0;
	}
	clear_ramp(shader, table_length(gradient));
	double from = CLAMP(gradient->stops[0].offset, 0, 1);
	fixed_color reached = color_at(gradient, colors, next, 0);
	for (; next < count; next++) {
		double to = MIN(gradient->stops[next].offset, 1);
		if ((float)to > (float)from) {
			fixed_color start = color_at(gradient, colors, next, from);
			if (!shader->segment_count && colors_differ(start, reached)) {
				add_segment(shader, -1, -1, reached, reached);
			}
			reached = color_at(gradient, colors, next, to);
			add_segment(shader, from, to, start, reached);
		}
		from = to;
		if (gradient->stops[next].offset > 1) {
			break;
		}
	}
	if (!shader->segment_count) {
		add_segment(shader, -1, -1, reached, reached);
	}
	fixed_color after = color_at(gradient, colors, next, 1);
	if (colors_differ(after, reached)) {
		add_segment(shader, from, from, after, after);
	}
	shader->low = ramp_table(shader, RAMP_START)->real;
	shader->high = from;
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
		double step = sqrt(m.a * m.a + m.b * m.b);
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
		real_color change = premultiply(stop->color, 1) - premultiply(stop[-1].color, 1);
		for (int i = 0; i < 4; i++) {
			gentle &=
				fabs(change[i] * m.a) / 2 <= MAX_SHIFT_ERROR * (stop->offset - stop[-1].offset);
		}
	}
	return gentle || shear == floor(shear) ? shear : INFINITY;
}

size_t gradient_max_bytes(const struct gradient *gradient) {
	return sizeof(struct gradient_shader) +
	       RAMP_FIELDS * table_length(gradient) * sizeof(union ramp_entry);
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
	build_ramp(shader, gradient, pen->opacity);
	*base = (struct shader){paint->type, gradient_max_bytes(gradient), 0xff000000, opaque};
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
	kernels->sample(&strip, &shader->base);
	for (struct box rows = area; rows.y0 < area.y1; rows.y0 = rows.y1) {
		int shift = gradient_shift(shader, rows.y0);
		rows.y1 = shift == last ? area.y1 : rows.y0 + 1;
		struct surface window = surface_window(to, rows);
		struct surface from = {surface_at(&strip, area.x0 + shift, 0), 0, rows};
		kernels->blit(&window, &from, 255, (struct mask){0}, true);
	}
}

/* A vertical gradient has one colour in each row. */
static void fill_from_first_column(const struct shader *shader, const struct surface *to) {
	struct box area = to->area;
	struct surface column =
		surface_window(to, (struct box){area.x0, area.y0, area.x0 + 1, area.y1});
	kernels->sample(&column, shader);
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
		kernels->sample(to, base);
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
