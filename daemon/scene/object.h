#pragma once

#include "model/easing.h"
#include "render/draw.h"

/* A drawing command that stays. */
struct object {
	struct record *record;   /* All its updates, merged, but for these two: */
	struct history *history; /* A chart's samples or a log's lines. */
	struct image *image;     /* Its `data`. */

	struct list link;      /* In the order of creation. */
	struct list work_link; /* While its drawing is out of date. */
	uint64_t serial;
	double z;
	double screenfuls; /* What it costs to paint. */

	double created_at;
	double renewed_at; /* -INFINITY when nobody knows. */
	double expires_at; /* NEVER once it has. */
	bool stale;
	bool restored; /* It came from saved state, and has not been renewed since. */

	bool shown;      /* Visible, on the page, and if a tile, in its turn. */
	struct box tile; /* Its place in the grid. */
	struct point cell;
	struct drawing drawing;
	double redraw_at;
	struct playback playback;
	struct easing easing;
	struct drawing outgoing; /* What it is cross-fading from... */
	double faded;            /* ...and how far it has come, from 0 to 1. */

	char id[];
};

/* It has no record yet. NULL when out of memory. */
struct object *object_create(struct resources *resources, const char *id);
void object_destroy(struct object *object);

/* The pixels that it can touch. */
static inline struct box object_bounds(const struct object *object) {
	return box_union(object->drawing.bounds, object->outgoing.bounds);
}

/* Its page's name, or NULL for every page. */
static inline const char *object_page(const struct object *object) {
	return record_text(object->record, F_PAGE);
}

/* Seconds since it was renewed, or NAN. */
static inline double object_age(const struct object *object, double now) {
	return isinf(object->renewed_at) ? NAN : now - object->renewed_at;
}

/* Whether expiring removes it. */
bool object_vanishes(const struct object *object);

/* Takes the shapes of `drawing`, which gets the old ones, and adds what differs to the damage. */
void object_adopt(struct object *object, struct drawing *drawing, struct region *damage);

/* Prepares it as it looks now, by way of `spare`. After PROGRESS_WAIT it looks as it did. */
enum progress object_redraw(struct object *object, struct resources *resources,
                            struct drawing *spare, bool pressed, double now, struct region *damage);

/* `spare` is a strip as large as `strip`, for a cross-fade. */
void object_paint(const struct object *object, const struct surface *strip, uint32_t *spare);

/* Writes the members of the command that makes it anew. Its image is left to the caller. */
void object_encode_members(struct buffer *out, const struct object *object, double now);
