#pragma once

#include "base/progress.h"
#include "layout/sizes.h"
#include "model/length.h"
#include "model/node_type.h"
#include "render/resources.h"
#include "render/theme.h"
#include "render/verdict.h"

struct flood;
struct glass;
struct pages;
struct place;
struct tree;
struct view;

/* How far an object has come through an animated image. All zeros has not begun. */
struct playback {
	const struct image *image; /* The player holds it. */
	struct player *player;
};

void playback_finish(struct playback *playback);

/* One drawing command, while it is turned into shapes for one screen. */
struct draw_context {
	/* The screen. view_context fills these in. */
	const struct view *view;
	struct resources *resources;
	struct box screen;
	bool mono;
	const struct theme *theme;
	const struct sizes *sizes;
	const struct tree *tree;
	const struct pages *pages;
	const struct glass *glass;
	struct box frame; /* What x and y count from, and percentages are of: the screen or a group. */
	double now, wall; /* The scene clock's two times. */
	double opacity;   /* What its groups and its staleness leave of it. */
	double dimming;   /* What its staleness alone leaves of it. A card's heading is spared that. */

	/* The command. */
	const struct node_type *type;
	const struct record *record; /* In an animation, with the numbers and colours of this moment. */
	const struct record *target; /* The record that the animation ends at, or else `record`. */
	struct image *image;         /* Its `data`. */
	struct flood *flood;         /* A flood's region, once it is known. */
	struct drawing *drawing;
	struct error *error;
	bool dry_run;  /* Images are neither looked up nor decoded. */
	bool checking; /* Only faults are wanted, since whatever fills a box has none yet. */

	/* The node. For the canvas, these are zero. */
	const void *state;
	const struct record *user; /* As for named_images_find. */
	struct playback *playback;
	double seconds; /* Since it was made. */
	double seconds_in_sight;
	const struct place *place;
	double age; /* Seconds since it was renewed, or NAN. */
	bool stale, moving, has_members;
	const struct verdict *verdict; /* As its type last judged it. Never NULL. */

	/* For a control. Parts count from 1, so 0 is none. */
	const struct value
		*value; /* What it shows: a finger's value while it is held. It may be NULL. */
	int pressed_part, focused_part;
	bool adjusting, concealed; /* As in struct focus. */
	bool disabled;             /* It takes no touch. */
	struct scroll *scroll;     /* NULL where there is no node. */
	struct buffer *targets;    /* Unless NULL, it collects a struct target for each part. */

	/* For whatever fills a box. */
	struct rect rect;          /* Its box, with y down, under the pen's transform. */
	bool tile;                 /* A layout gave it that box, and not its own x y w h. */
	bool natural;              /* The box has its content's size, because of grow=0. */
	bool on_plate;             /* A group behind it has a background. */
	struct point cell;         /* The size that its type is chosen for. */
	struct rect glide_from;    /* The box on the screen that it is moving from, unless w is 0... */
	double glide_progress;     /* ...and how far it has come, from 0 to 1. */
	const struct paint *paint; /* A widget's `color`, laid over rect; NULL if it has none. */
	double shared_size;        /* The size of its neighbours' values, or 0. */

	/* Set by draw_place. */
	struct pen pen;
	struct point first; /* Where a pattern is anchored. */
	bool upright;       /* The op has turned y around, so that it points down. */

	/* Results. */
	int64_t work;
	struct box area;    /* The pixels that its box covers. */
	double redraw_in;   /* Seconds until it will look different by itself, or NEVER. */
	double fitted_size; /* The size that its value would have if it had no neighbours, or 0. */
	bool pending;       /* It failed only because an image is still being decoded. */
	bool opaque;        /* Every paint that it used is opaque. */
};

/* Replaces the drawing's shapes. PROGRESS_WAIT means that an image is still being decoded. */
enum progress draw_prepare(struct draw_context *context);

/* The size of a tile's content, within the context's rect. It uses the drawing as scratch. */
struct point draw_measure(struct draw_context *context);

/* The rest is for node types. Whatever returns bool sets the error, or `pending`, when it fails. */

static inline double draw_length(const struct draw_context *context, enum field_id field) {
	return length_field(context->frame, context->record, field);
}

static inline struct point draw_position(const struct draw_context *context) {
	return (struct point){draw_length(context, F_X), draw_length(context, F_Y)};
}

/* The record's x y w h. */
static inline struct rect draw_box(const struct draw_context *context) {
	return length_box(context->frame, context->record);
}

static inline void draw_changes_in(struct draw_context *context, double seconds) {
	context->redraw_in = fmin(context->redraw_in, seconds);
}

/* The worst state of the nodes on a page, where a stale one counts as unknown. For its tab. */
enum severity draw_page_severity(const struct draw_context *context, const char *page);

/* Empty, and good until the next call. */
struct path *draw_path(struct draw_context *context);

struct image *draw_find_image(struct draw_context *context, const char *name, const char *field);
bool draw_image_ready(struct draw_context *context, enum image_status status);

/* Turns a drawing's fault into an error. True if there is none. */
bool draw_check_fault(enum drawing_fault fault, struct error *error);
