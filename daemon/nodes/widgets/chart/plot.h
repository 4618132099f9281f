#pragma once

#include "nodes/widgets/chart/timeline.h"
#include "nodes/widgets/reading.h"

/* The part of a chart where its samples are drawn. */
struct plot {
	const struct card *card;
	struct timeline timeline;
	struct format format;
	size_t series_count;
	enum chart_style style;
	bool stacked;
	struct rect rect;
	double min, max;
};

double plot_y(const struct plot *plot, double number);
struct paint plot_paint(const struct plot *plot, size_t series);

/* How wide a series' line is, and on a mono screen, how it is dashed. */
struct stroke plot_stroke(const struct plot *plot, size_t series, double dashes[2]);

/* A level line across the plot. */
void plot_draw_rule(const struct plot *plot, double number, uint32_t color, bool dashed);

/* The timeline must have been placed. */
void plot_draw(const struct plot *plot);
