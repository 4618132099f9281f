#pragma once

#include "render/draw.h"

/* Adds an op's shapes to the context's drawing. */
typedef bool prepare_fn(struct draw_context *context);

prepare_fn prepare_fill, prepare_flood, prepare_pixel, prepare_rect, prepare_circle,
	prepare_ellipse, prepare_arc;
prepare_fn prepare_line, prepare_polygon, prepare_path, prepare_mesh;
prepare_fn prepare_text, prepare_image, prepare_qr, prepare_widget;

/* Lays out a `text` or a `measure`. The result is as from text_layout_get. */
const struct text_layout *text_op_layout(struct resources *resources, const struct record *record,
                                         struct error *error);

/* The screen pixel that a placed `flood` starts from. */
struct point flood_op_seed(const struct draw_context *context);

/* Whether the grid places a widget. */
bool widget_is_tile(const struct record *record);

void playback_finish(struct playback *playback);
