#pragma once

#include "raster/drawing.h"

#define SCREEN_WIDTH 1920
#define SCREEN_HEIGHT 1080

#define RECT_SIDE 64
#define FEATHER_RADIUS 100
#define FEATHER_WIDTH 40
#define FEATHER_COLOR 0xffffa500
#define LINE_THICKNESS 2
#define TEXT_FAMILY "DejaVu Sans"
#define TEXT_SIZE 24
#define TEXT_SAMPLE "Load 0.42, 7 days up"
#define MESH_TRIANGLES 10000

/* The linear gradient runs from corner to corner, and the radial one from the centre to them. */
#define GRADIENT_RADIUS 1100
#define GRADIENT_STOPS 3
extern const struct gradient_stop gradient_stops[GRADIENT_STOPS];

enum task {
	TASK_FILL,
	TASK_RECT,
	TASK_LINEAR,
	TASK_RADIAL,
	TASK_POLYGON,
	TASK_CIRCLE,
	TASK_FEATHERED,
	TASK_LINE,
	TASK_TEXT,
	/* The peers have nothing like these. */
	TASK_MESH,
	TASK_RGB565,
	TASK_ROTATE,
};

/* One operation. */
struct item {
	enum task task;
	bool aliased;
	uint32_t color;
	struct point at;
	double radius;
	const struct point *points;
	int point_count;
};

#define MAX_POINTS 200

struct workload {
	const char *name;
	enum task task;
	int item_count;
	/* Places an item. `points` has room for MAX_POINTS. May be NULL. */
	void (*arrange)(struct item *item, struct point *points, uint64_t *seed);
	/* How many times as fast as Blend2D it should be, or as Cairo. 0 for no target. */
	double blend2d_target, cairo_target;
	bool aliased;
};

extern const struct workload workloads[];
extern const size_t workload_count;

/* One library, drawing on pixels that all share. */
struct library {
	/* NULL if the library is not built in. */
	void *(*create)(const struct surface *surface);
	bool (*can_draw)(const struct item *item);
	void (*draw)(void *state, const struct item *item);
	void (*destroy)(void *state);
};

extern const struct library scanout_library, cairo_library, blend2d_library, blend2d_avx2_library;
