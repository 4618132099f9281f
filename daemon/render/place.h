#pragma once

#include "render/draw.h"

/* Where a command's shapes go on the screen: its origin, transform, spin, clip and opacity. */

/* Where `origin` puts 0,0 on the screen. */
struct point draw_origin(const struct draw_context *context);

/* For an op that stays upright: its box or anchor with y down, for it to draw by. */
struct rect draw_stand_upright(struct draw_context *context, struct rect box);

/* Makes the pen, which spins about `center`. Every shape calls one of these before it draws. */
bool draw_place(struct draw_context *context, struct point center, struct point first);

/* The same, for a shape that goes into x y w h by its viewbox. `bounds` is in its own space. */
bool draw_place_in_box(struct draw_context *context, struct rect bounds, struct point first);

/* The same, but it goes into `room`, which is in the coordinates of the context's rect. */
bool draw_place_in_room(struct draw_context *context, struct rect room, struct rect bounds,
                        struct point first);

/* For whatever fills a box: makes the pen, and the context's rect in the pen's coordinates. */
bool draw_place_rect(struct draw_context *context);

/* The pixels of the screen that a rectangle's bounds cover. */
struct box draw_project(const struct draw_context *context, struct rect rect);

/* Screen pixels, in the shape's coordinates. */
struct rect draw_unproject(const struct draw_context *context, struct box box);

/* The box that lies so far on the way from one to the other, in whole pixels. */
static inline struct rect rect_between(struct rect from, struct rect to, double progress) {
	/* Each edge is rounded by itself, so that one that stays where it is does not tremble. */
	double x = from.x + (to.x - from.x) * progress, y = from.y + (to.y - from.y) * progress;
	double w = from.w + (to.w - from.w) * progress, h = from.h + (to.h - from.h) * progress;
	return (struct rect){round(x), round(y), round(x + w) - round(x), round(y + h) - round(y)};
}
