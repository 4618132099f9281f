#pragma once

#include "render/draw.h"

/* Adds paths in a command's own paints and line style. Each sets the error when it fails. */

/* Fills in thickness, cap, join and dash. `dashes` holds LIMIT_DASHES. */
struct stroke draw_stroke_style(const struct draw_context *context, double *dashes);

/* A line takes `color`, or `stroke` from those who are used to SVG. */
const struct value *draw_line_paint(const struct draw_context *context);

/* The paint may be none, and is laid over `bounds`. */
bool draw_fill(struct draw_context *context, const struct value *paint, struct rect bounds,
               const struct path *path, enum fill_rule rule);
bool draw_stroke(struct draw_context *context, const struct value *paint, struct rect bounds,
                 const struct path *path);

/* The same for `stroke`, if there is one. `bounds` are the path's. */
bool draw_outline(struct draw_context *context, struct rect bounds, const struct path *path);
bool draw_outline_rect(struct draw_context *context, struct rect rect, double radius);
