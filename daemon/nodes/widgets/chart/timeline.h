#pragma once

#include "nodes/widgets/chart/history.h"
#include "raster/geometry.h"

/* Where a sample is along the plot. */
struct place {
	double x;
	bool after_gap; /* Samples were due before it and never came, so no line leads to it. */
};

/*
 * The samples that a chart shows at one moment, and their places. With a time axis the width is a
 * span of time. Otherwise it is a row of equal slots, one for each sample, missed ones included.
 */
struct timeline {
	const struct history *history;
	double wall;
	size_t first, end; /* The samples in view. */
	size_t slots;
	size_t missed;    /* How many were due since the last one in view. */
	double redraw_in; /* Seconds until any of this changes by itself. */

	/* Set by timeline_place. */
	double start_time, end_time; /* Of the time axis. */
	double pitch;                /* The usual distance between two samples, in pixels. */
	double origin;               /* An x that moves with the samples, for grouping them. */
	size_t first_placed;         /* It may be left of the plot, for a line to come in from. */
	struct place *places;
};

void timeline_init(struct timeline *timeline, const struct history *history, double wall);
void timeline_finish(struct timeline *timeline);

/*
 * Places the samples across `rect`. `centered` puts each in the middle of its slot, as for bars;
 * otherwise the first and the last are on the edges. False when out of memory.
 */
bool timeline_place(struct timeline *timeline, struct budget *budget, struct rect rect,
                    bool centered);

static inline struct place timeline_at(const struct timeline *timeline, size_t index) {
	return timeline->places[index - timeline->first_placed];
}

/* A series' present value. NAN when it has none, or the sample that was due has not come. */
double timeline_newest(const struct timeline *timeline, size_t series);
