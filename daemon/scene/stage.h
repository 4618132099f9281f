#pragma once

#include "base/progress.h"
#include "scene/studio.h"

struct flood;
struct widget_view;

/* How far an object has come through an animated image. All zeros has not begun. */
struct playback {
	const struct image *image; /* The player holds it. */
	struct player *player;
};

/* One drawing command, while it is turned into shapes. */
struct stage {
	struct studio *studio;
	struct drawing *drawing;
	const struct record *record;
	struct error *error;

	/* The rest of what is given may be zero. */
	struct image *image;         /* Its `data`. */
	const struct record *keeper; /* As for album_find. */
	bool rehearsing;             /* Images are neither looked up nor decoded. */
	struct flood *flood;         /* A flood's region, once it is known. */
	struct widget_view *view;    /* Without it, a widget is only checked. */
	struct playback *playback;
	double seconds; /* Since the object was made. */
	bool dimmed, moving;

	/* Set by stage_place. */
	struct pen pen;
	struct point first; /* Where a pattern is anchored. */
	bool upright;       /* The op has turned y around, so that it points down. */

	/* What came of it. */
	int64_t work;
	double still_seconds; /* Until it will look different by itself, or NEVER. */
	bool pending;
	bool opaque; /* So is every paint that it used. */
};

/* Replaces the drawing's shapes. PROGRESS_WAIT means that an image is still being decoded. */
enum progress stage_prepare(struct stage *stage);

/* The rest is for the ops. Whatever returns bool sets the error, or `pending`, when it fails. */

static inline double stage_length(const struct stage *stage, enum field_id field) {
	return studio_field(stage->studio, stage->record, field);
}

static inline struct point stage_position(const struct stage *stage) {
	return (struct point){stage_length(stage, F_X), stage_length(stage, F_Y)};
}

/* Empty, and good until the next call. */
struct path *stage_path(struct stage *stage);

bool stage_is_y_up(const struct stage *stage);

/* Where `origin` puts 0,0 on the screen. */
struct point stage_origin(const struct stage *stage);

/* For an op that stays upright: its box or anchor with y down, for it to draw by. */
struct rect stage_stand_upright(struct stage *stage, struct rect box);

/* Makes the pen, which spins about `center`. Every op calls one of these before it draws. */
bool stage_place(struct stage *stage, struct point center, struct point first);

/* The same, for a shape that goes into x y w h by its viewbox. `bounds` is in its own space. */
bool stage_place_in_box(struct stage *stage, struct rect bounds, struct point first);

/* Fails if the pen takes a point past the limit of coordinates. */
bool stage_reaches(struct stage *stage, struct point point);

/* How many pixels of the screen a rectangle's bounds cover. */
int64_t stage_pixels_in(const struct stage *stage, struct rect rect);

/* Screen pixels, in the shape's coordinates. */
struct rect stage_unproject(const struct stage *stage, struct box box);

void stage_changes_in(struct stage *stage, double seconds);

struct image *stage_find_image(struct stage *stage, const char *name, const char *field);
bool stage_image_ready(struct stage *stage, enum image_status status);

/* Fills in thickness, cap, join and dash. `dashes` holds LIMIT_DASHES. */
struct stroke stage_stroke_style(const struct stage *stage, double *dashes);

/* A line takes `color`, or `stroke` from those who are used to SVG. */
const struct value *stage_line_paint(const struct stage *stage);

/* Add a path in a paint, which may be none, and is laid over `bounds`. */
bool stage_fill(struct stage *stage, const struct value *paint, struct rect bounds,
                const struct path *path, enum fill_rule rule);
bool stage_stroke(struct stage *stage, const struct value *paint, struct rect bounds,
                  const struct path *path);

/* The same for `stroke`, if there is one. `bounds` are the path's. */
bool stage_outline(struct stage *stage, struct rect bounds, const struct path *path);
bool stage_outline_rect(struct stage *stage, struct rect rect, double radius);
