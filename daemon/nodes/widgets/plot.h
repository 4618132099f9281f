#pragma once

#include "nodes/widgets/history.h"
#include "nodes/widgets/reading.h"

/* The part of a chart where its samples are drawn. */
struct plot {
	const struct card *card;
	struct history_window window;
	size_t series_count;
	size_t slots; /* How many samples its width stands for. The newest is at the right. */
	enum chart_style style;
	struct rect rect;
	struct format format;
	double min, max;
};

/* NULL, or of kind VALUE_MISSING, in a gap. */
const struct value *plot_sample(const struct plot *plot, size_t index, size_t series);

double plot_y(const struct plot *plot, double number);
struct paint plot_paint(const struct plot *plot, size_t series);

/* How wide a series' line is, and on a mono screen, how it is dashed. */
struct stroke plot_stroke(const struct plot *plot, size_t series, double dashes[2]);

void plot_draw(const struct plot *plot);
