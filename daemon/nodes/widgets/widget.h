#pragma once

#include "nodes/widgets/history.h"
#include "raster/drawing.h"
#include "render/theme.h"

struct fonts;

/* All that decides how a widget looks at one moment. */
struct widget_view {
	const struct record *record;   /* Its numbers and colours may be in the middle of easing... */
	const struct record *target;   /* ...to these. The same record when they are not. */
	const struct history *history; /* May be NULL. */
	const struct theme *theme;
	struct fonts *fonts;
	struct budget *budget;

	struct rect rect;          /* Where it goes, with y down, under the pen's transform. */
	struct pen pen;            /* The opacity, transform, clip and aliasing for all its shapes. */
	const struct paint *paint; /* Its `color`, laid over rect; NULL if it has none. */
	bool tile;                 /* Placed by the grid, and not by x y w h. */
	struct point cell;         /* A tile's `cell`. */
	bool pressed;

	bool stale;
	double age; /* Seconds since it was renewed; NAN when that is not known. */
	double now; /* On clock_now's scale. */
};

/* What the table of fields cannot know, such as whether a timezone exists. The record is merged. */
bool widget_check(const struct record *record, struct error *error);

/* Adds its shapes. Returns the seconds until it will look different by itself, or NEVER. */
double widget_draw(struct drawing *drawing, const struct widget_view *view);
