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

static bool grow(struct scratch *scratch, struct budget *budget, size_t bytes) {
	void *block = bytes > scratch->bytes ? budget_calloc(budget, 1, bytes) : NULL;
	if (block) {
		budget_free(scratch->block);
		*scratch = (struct scratch){block, bytes};
	}
	return bytes <= scratch->bytes;
}

void scratch_reserve(struct drawing *drawing, struct scratch *scratch, size_t bytes) {
	if (!drawing->fault && !grow(scratch, drawing->rasterizer->budget, bytes)) {
		drawing_fail(drawing, DRAWING_NO_MEMORY);
	}
}

bool rasterizer_match(struct rasterizer *scratch, const struct rasterizer *rasterizer) {
	return grow(&scratch->cells, scratch->budget, rasterizer->cells.bytes) &&
	       grow(&scratch->depth, scratch->budget, rasterizer->depth.bytes);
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
