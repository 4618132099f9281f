#pragma once

#include "raster/paint.h"
#include "raster/path.h"
#include "raster/region.h"
#include "raster/surface.h"

struct palette;

/* How a shape goes on the screen. */
struct pen {
	struct paint paint;
	double opacity;
	struct matrix transform; /* From the shape's coordinates to the screen's. */
	struct box clip;
	bool aliased; /* The pixel-centre rule, in place of area coverage. */
	bool snap;    /* Vertices move to the centres of their pixels. */
	bool y_up;    /* The transform ends with a flip, so "low y" is the bottom of the screen. */
};

enum fill_rule {
	FILL_EVEN_ODD,
	FILL_NONZERO,
};

enum falloff {
	FALLOFF_LINEAR,
	FALLOFF_SQUARED,
};

enum line_cap {
	CAP_BUTT,
	CAP_ROUND,
	CAP_SQUARE,
};

enum line_join {
	JOIN_MITER,
	JOIN_ROUND,
	JOIN_BEVEL,
};

/* As in SVG, with its miter limit of 4. */
struct stroke {
	double thickness;
	enum line_cap cap;
	enum line_join join;
	const double *dashes;
	size_t dash_count;
};

/* A BITMAP_MASK with its top left at a screen pixel. */
struct stamp {
	struct bitmap *mask;
	int x, y;
};

struct vertex {
	double x, y, z; /* Larger z is nearer. */
};

struct face {
	const struct vertex *vertices;
	size_t vertex_count;
	const struct paint *fill, *boundary; /* Either may be NULL. */
};

enum drawing_fault {
	DRAWING_OK,
	DRAWING_NO_MEMORY,
	DRAWING_TOO_FAR,         /* A coordinate is past LIMIT_COORDINATE on the screen. */
	DRAWING_TOO_MANY_POINTS, /* Past LIMIT_POINTS, once flattened and dashed. */
};

/* Scratch memory for preparing and painting on one screen. Drawings share it. */
struct rasterizer;

/* NULL when out of memory. */
struct rasterizer *rasterizer_create(struct budget *budget);
void rasterizer_destroy(struct rasterizer *rasterizer);

/* Lets `scratch` paint all that was prepared with `rasterizer`. False when out of memory. */
bool rasterizer_match(struct rasterizer *scratch, const struct rasterizer *rasterizer);

/*
 * Shapes that were prepared once, to be painted any number of times, in any bands. It keeps what
 * it needs of its arguments. After a fault, further shapes are ignored, so check once at the end.
 */
struct drawing {
	struct rasterizer *rasterizer;
	struct box screen;
	/*
	 * The screen's inks, or NULL. Its owner sets this before adding shapes. Text and lines
	 * then take the nearest ink, and pictures are dithered.
	 */
	const struct palette *palette;
	enum drawing_fault fault;
	struct box bounds; /* No pixel outside it is touched. */
	struct box opaque; /* Nothing shows through it here. It may be less than could be said. */
	int64_t work;      /* In pixels: each shape's bounds, or its edges if they cost more. */

	/* Private: see shape.h. */
	char *shapes;
	size_t used_bytes, capacity_bytes;
	bool building;
};

/* Allocates nothing. */
void drawing_init(struct drawing *drawing, struct rasterizer *rasterizer, struct box screen);
void drawing_finish(struct drawing *drawing);

/* Empties it and clears its fault. A modest amount of memory is kept for the next shapes. */
void drawing_reset(struct drawing *drawing);
/* For one that will be kept: gives back the room that earlier, larger shapes took. */
void drawing_shrink(struct drawing *drawing);

/* Opaque, anti-aliased, untransformed and unclipped. */
static inline struct pen drawing_pen(const struct drawing *drawing, uint32_t color) {
	return (struct pen){.paint = {PAINT_SOLID, .color = color},
	                    .opacity = 1,
	                    .transform = {1, 0, 0, 1, 0, 0},
	                    .clip = drawing->screen};
}

/* Every pixel in the pen's clip. */
void drawing_add_cover(struct drawing *drawing, const struct pen *pen);
void drawing_add_rect(struct drawing *drawing, const struct pen *pen, struct rect rect,
                      double radius, double feather, enum falloff falloff);
void drawing_add_circle(struct drawing *drawing, const struct pen *pen, struct point center,
                        double radius, double feather, enum falloff falloff);
void drawing_add_fill(struct drawing *drawing, const struct pen *pen, const struct path *path,
                      enum fill_rule rule);
/* The outlines of letters or an icon. It differs from a fill only with a palette. */
void drawing_add_lettering(struct drawing *drawing, const struct pen *pen, const struct path *path);
void drawing_add_stroke(struct drawing *drawing, const struct pen *pen, const struct path *path,
                        const struct stroke *stroke);

/* A rectangle of the pen's bitmap. With a palette, it is dithered by error diffusion. */
void drawing_add_picture(struct drawing *drawing, const struct pen *pen, struct rect rect);

/* The same for an emoji, which with a palette gets more contrast, and an outline in that colour. */
void drawing_add_symbol(struct drawing *drawing, const struct pen *pen, struct rect rect,
                        uint32_t color);

/* Glyphs and the like. The pen's transform places its paint, and not the masks. */
void drawing_add_stamps(struct drawing *drawing, const struct pen *pen, const struct stamp *stamps,
                        size_t count);

/* Depth-tested polygons. The faces bring the paints; boundaries are `thickness` pixels wide. */
void drawing_add_mesh(struct drawing *drawing, const struct pen *pen, const struct face *faces,
                      size_t count, double thickness);

/*
 * Paints what falls on the surface. It cannot fail, and a pixel's value does not depend on the
 * surface's area: painting in pieces equals painting at once.
 */
void drawing_paint(const struct drawing *drawing, const struct surface *surface);

/* The same with another thread's scratch, which rasterizer_match has made ready. */
void drawing_paint_with(const struct drawing *drawing, const struct surface *surface,
                        struct rasterizer *scratch);

/* If painting `area` would only copy a bitmap's pixels, gives those pixels, to be read. */
bool drawing_window(const struct drawing *drawing, struct box area, struct surface *window);

bool drawing_equal(const struct drawing *a, const struct drawing *b);

/* Adds the pixels that can differ between two drawings. Shapes that both share add none. */
void drawing_compare(const struct drawing *before, const struct drawing *after,
                     struct region *damage);
