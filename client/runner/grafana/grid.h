#pragma once

#include "client/runner/grafana/importer.h"

/* Grafana's grid has 24 columns, and about this many of its rows fit on a screen. */
#define GRID_COLUMNS 24
#define PAGE_ROWS 32

struct place {
	const cJSON *panel;
	int number; /* The N of panel-N. */
	int x, y, w, h;
};

/* Panels under one heading that fit on a screen together. A long row has several. */
struct block {
	const cJSON *row; /* NULL above the first row. */
	struct place *places;
	size_t count;
	int height;
};

struct grid {
	struct place places[MAX_PANELS];
	struct block blocks[MAX_PANELS];
	size_t place_count, block_count;
};

/* Finds the panels of each row, collapsed or not, and moves them up as Grafana does. */
bool grid_read(struct grid *grid, const cJSON *dashboard, struct fault *fault);
