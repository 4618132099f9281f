#pragma once

#include "scene/stage.h"

/* Adds an op's shapes to the stage's drawing. */
typedef bool shape_fn(struct stage *stage);

shape_fn shape_fill, shape_flood, shape_pixel, shape_rect, shape_circle, shape_ellipse, shape_arc;
shape_fn shape_line, shape_polygon, shape_path, shape_mesh;
shape_fn shape_text, shape_image, shape_qr, shape_widget;

/* Lays out a `text` or a `measure`. The result is as from text_layout_get. */
const struct text_layout *text_op_layout(struct studio *studio, const struct record *record,
                                         struct error *error);

/* The screen pixel that a placed `flood` starts from. */
struct point flood_op_seed(const struct stage *stage);

/* Whether the grid places a widget. */
bool widget_is_tile(const struct record *record);

void playback_finish(struct playback *playback);
