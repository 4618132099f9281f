#pragma once

#include "raster/drawing.h"
#include "raster/mix.h"
#include "render/painter.h"

/*
 * The finished pixels of an opaque drawing, such as an enlarged photo, which would otherwise be
 * sampled again for every frame. Each frame adds some rows.
 */
struct fade_copy {
	struct bitmap *bitmap;
	struct surface finished; /* The rows so far. */
	bool is_useless;         /* The drawing does not stay the same. */
};

/* A cross-fade from a node's old drawing to its present one. */
struct fade {
	struct drawing outgoing;
	double share;      /* How far it has come, from 0 to 1. */
	uint64_t revision; /* It grows when anything but the share changes. */
	struct fade_copy outgoing_copy, incoming_copy;
};

/* Takes the drawing's shapes, and leaves it empty. NULL, with the drawing as it was, when out of
 * memory. */
struct fade *fade_create(struct budget *budget, struct drawing *outgoing, uint64_t revision);
/* Takes NULL. */
void fade_destroy(struct fade *fade);

/* Call it for each frame, with the node's drawing as it was and as it is about to be. */
void fade_follow(struct fade *fade, struct budget *budget, const struct drawing *before,
                 const struct drawing *incoming);

/* Whether both drawings have the pixels of `room` in memory. If so, it gives their mix. */
bool fade_find_mix(const struct fade *fade, const struct drawing *incoming, struct surface room,
                   struct mix *mix);

/* Paints over `to`, which must not be the painter's second strip. */
void fade_paint(const struct fade *fade, const struct drawing *incoming,
                const struct painter *painter, const struct surface *to);
