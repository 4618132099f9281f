#include "text/glyph_trace.h"

#include FT_OUTLINE_H

/* Each curve of a glyph that is cut becomes this many straight lines. */
#define CUT_STEPS 24

struct tracer {
	struct path *path;
	struct point origin, current;
	double scale;
	const struct rect *cut;
	bool open;
};

static struct point place(const struct tracer *tracer, const FT_Vector *point) {
	return (struct point){tracer->origin.x + point->x * tracer->scale,
	                      tracer->origin.y - point->y * tracer->scale};
}

/* Clamping clips a fill, since the parts that collapse onto the rectangle's sides have no area. */
static struct point clamp_to_cut(const struct rect *cut, struct point p) {
	return cut ? (struct point){CLAMP(p.x, cut->x, cut->x + cut->w),
	                            CLAMP(p.y, cut->y, cut->y + cut->h)}
	           : p;
}

static struct point on_curve(const struct point *controls, int degree, double t) {
	if (degree == 0) {
		return *controls;
	}
	struct point a = on_curve(controls, degree - 1, t), b = on_curve(controls + 1, degree - 1, t);
	return (struct point){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t};
}

static int add_curve(struct tracer *tracer, const FT_Vector *const *vectors, int degree) {
	struct point p[4] = {tracer->current};
	for (int i = 0; i < degree; i++) {
		p[i + 1] = place(tracer, vectors[i]);
	}
	tracer->current = p[degree];
	if (tracer->cut) {
		for (int i = 1; i <= CUT_STEPS; i++) {
			struct point point = on_curve(p, degree, (double)i / CUT_STEPS);
			path_line_to(tracer->path, clamp_to_cut(tracer->cut, point));
		}
	} else if (degree == 1) {
		path_line_to(tracer->path, p[1]);
	} else if (degree == 2) {
		path_quad_to(tracer->path, p[1], p[2]);
	} else {
		path_cubic_to(tracer->path, p[1], p[2], p[3]);
	}
	return 0;
}

static int trace_move(const FT_Vector *to, void *data) {
	struct tracer *tracer = data;
	if (tracer->open) {
		path_close(tracer->path);
	}
	tracer->open = true;
	tracer->current = place(tracer, to);
	path_move_to(tracer->path, clamp_to_cut(tracer->cut, tracer->current));
	return 0;
}

static int trace_line(const FT_Vector *to, void *tracer) {
	return add_curve(tracer, &to, 1);
}

static int trace_quad(const FT_Vector *control, const FT_Vector *to, void *tracer) {
	return add_curve(tracer, (const FT_Vector *[]){control, to}, 2);
}

static int trace_cubic(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                       void *tracer) {
	return add_curve(tracer, (const FT_Vector *[]){first, second, to}, 3);
}

/* False if the cut leaves nothing of the outline. A cut that removes nothing is dropped. */
static bool survives_cut(struct tracer *tracer, const FT_Outline *outline) {
	FT_BBox box;
	FT_Outline_Get_CBox(outline, &box);
	struct point low = place(tracer, &(FT_Vector){box.xMin, box.yMax});
	struct point high = place(tracer, &(FT_Vector){box.xMax, box.yMin});
	struct point a = clamp_to_cut(tracer->cut, low), b = clamp_to_cut(tracer->cut, high);
	if (a.x == low.x && a.y == low.y && b.x == high.x && b.y == high.y) {
		tracer->cut = NULL;
	}
	return a.x < b.x && a.y < b.y;
}

void glyph_trace(const struct glyph_request *request, struct point origin, const struct rect *cut,
                 struct path *path) {
	static const FT_Outline_Funcs steps = {trace_move, trace_line, trace_quad, trace_cubic};
	FT_Face freetype = request->face->freetype;
	struct tracer tracer = {path, origin, .scale = request->size * request->face->em_per_unit,
	                        .cut = cut};
	if (FT_Load_Glyph(freetype, request->id, FT_LOAD_NO_SCALE) ||
	    freetype->glyph->format != FT_GLYPH_FORMAT_OUTLINE) {
		return;
	}
	glyph_synthesize(request, &freetype->glyph->outline, freetype->units_per_EM);
	if (!survives_cut(&tracer, &freetype->glyph->outline)) {
		return;
	}
	FT_Outline_Decompose(&freetype->glyph->outline, &steps, &tracer);
	if (tracer.open) {
		path_close(path);
	}
}
