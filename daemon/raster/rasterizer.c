#include "raster/rasterizer.h"

#include "base/budget.h"
#include "raster/shape.h"

#define KEPT_POINTS 2048

struct rasterizer *rasterizer_create(struct budget *budget) {
	struct rasterizer *rasterizer = budget_calloc(budget, 1, sizeof *rasterizer);
	if (rasterizer) {
		rasterizer->budget = rasterizer->flat.budget = rasterizer->dash.budget = budget;
		path_init(&rasterizer->path, budget);
	}
	return rasterizer;
}

void rasterizer_destroy(struct rasterizer *rasterizer) {
	if (rasterizer) {
		path_finish(&rasterizer->path);
		budget_free(rasterizer->flat.nodes);
		budget_free(rasterizer->dash.nodes);
		budget_free(rasterizer->cells.block);
		budget_free(rasterizer->depth.block);
		budget_free(rasterizer);
	}
}

void scratch_reserve(struct drawing *drawing, struct scratch *scratch, size_t bytes) {
	if (bytes <= scratch->bytes || drawing->fault) {
		return;
	}
	void *block = budget_calloc(drawing->rasterizer->budget, 1, bytes);
	if (!block) {
		drawing_fail(drawing, DRAWING_NO_MEMORY);
		return;
	}
	budget_free(scratch->block);
	*scratch = (struct scratch){block, bytes};
}

static void trim(struct polyline *polyline) {
	if (polyline->capacity > KEPT_POINTS) {
		budget_free(polyline->nodes);
		*polyline = (struct polyline){.budget = polyline->budget};
	}
}

void rasterizer_trim(struct rasterizer *rasterizer) {
	trim(&rasterizer->flat);
	trim(&rasterizer->dash);
}
