#pragma once

#include "base/progress.h"
#include "render/resources.h"

struct flood;
struct widget_view;

/* How far an object has come through an animated image. All zeros has not begun. */
struct playback {
	const struct image *image; /* The player holds it. */
	struct player *player;
};

/* One drawing command, while it is turned into shapes. */
struct draw_context {
	struct resources *resources;
	struct drawing *drawing;
	const struct record *record;
	struct error *error;

	/* The rest of what is given may be zero. */
	struct image *image;         /* Its `data`. */
	const struct record *keeper; /* As for named_images_find. */
	bool dry_run;                /* Images are neither looked up nor decoded. */
	struct flood *flood;         /* A flood's region, once it is known. */
	struct widget_view *view;    /* Without it, a widget is only checked. */
	struct playback *playback;
	double seconds; /* Since the object was made. */
	bool dimmed, moving;

	/* Set by draw_place. */
	struct pen pen;
	struct point first; /* Where a pattern is anchored. */
	bool upright;       /* The op has turned y around, so that it points down. */

	/* What came of it. */
	int64_t work;
	double redraw_in; /* Until it will look different by itself, or NEVER. */
	bool pending;
	bool opaque; /* So is every paint that it used. */
};

/* Replaces the drawing's shapes. PROGRESS_WAIT means that an image is still being decoded. */
enum progress draw_prepare(struct draw_context *context);

/* The rest is for the ops. Whatever returns bool sets the error, or `pending`, when it fails. */

static inline double draw_length(const struct draw_context *context, enum field_id field) {
	return resources_field(context->resources, context->record, field);
}

static inline struct point draw_position(const struct draw_context *context) {
	return (struct point){draw_length(context, F_X), draw_length(context, F_Y)};
}

/* Empty, and good until the next call. */
struct path *draw_path(struct draw_context *context);

bool draw_is_y_up(const struct draw_context *context);

/* Where `origin` puts 0,0 on the screen. */
struct point draw_origin(const struct draw_context *context);

/* For an op that stays upright: its box or anchor with y down, for it to draw by. */
struct rect draw_stand_upright(struct draw_context *context, struct rect box);

/* Makes the pen, which spins about `center`. Every op calls one of these before it draws. */
bool draw_place(struct draw_context *context, struct point center, struct point first);

/* The same, for a shape that goes into x y w h by its viewbox. `bounds` is in its own space. */
bool draw_place_in_box(struct draw_context *context, struct rect bounds, struct point first);

/* Fails if the pen takes a point past the limit of coordinates. */
bool draw_reaches(struct draw_context *context, struct point point);

/* How many pixels of the screen a rectangle's bounds cover. */
int64_t draw_pixels_in(const struct draw_context *context, struct rect rect);

/* Screen pixels, in the shape's coordinates. */
struct rect draw_unproject(const struct draw_context *context, struct box box);

void draw_changes_in(struct draw_context *context, double seconds);

struct image *draw_find_image(struct draw_context *context, const char *name, const char *field);
bool draw_image_ready(struct draw_context *context, enum image_status status);

/* Fills in thickness, cap, join and dash. `dashes` holds LIMIT_DASHES. */
struct stroke draw_stroke_style(const struct draw_context *context, double *dashes);

/* A line takes `color`, or `stroke` from those who are used to SVG. */
const struct value *draw_line_paint(const struct draw_context *context);

/* Add a path in a paint, which may be none, and is laid over `bounds`. */
bool draw_fill(struct draw_context *context, const struct value *paint, struct rect bounds,
               const struct path *path, enum fill_rule rule);
bool draw_stroke(struct draw_context *context, const struct value *paint, struct rect bounds,
                 const struct path *path);

/* The same for `stroke`, if there is one. `bounds` are the path's. */
bool draw_outline(struct draw_context *context, struct rect bounds, const struct path *path);
bool draw_outline_rect(struct draw_context *context, struct rect rect, double radius);
