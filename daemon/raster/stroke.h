#pragma once

#include "raster/outline.h"
#include "raster/polyline.h"

/*
 * Turns lines into loops that all wind the same way, so that the nonzero rule fills their union,
 * and a translucent stroke blends once where it overlaps itself.
 */
struct stroker {
	struct outline_builder outline;
	const struct stroke *stroke;
	double half;          /* Of the thickness. */
	double round_radians; /* The step along a round cap or join. */
	double shortest;      /* Nodes closer than this count as one. */
};

/* It may rearrange the nodes. `heading` is a unit vector that turns the caps of a lone point. */
void stroker_add(struct stroker *stroker, struct node *nodes, size_t count, bool closed,
                 struct point heading);

/* dash.c: true if the pattern has anything but one endless dash. */
bool stroke_is_dashed(const struct stroke *stroke);
void stroker_add_dashed(struct stroker *stroker, const struct polyline *flat,
                        struct polyline *dash);
