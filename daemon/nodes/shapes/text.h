#pragma once

#include "render/draw.h"

/* Lays out a `text` at its x y w h, or a `measure`. The result is as from text_layout_get. */
const struct text_layout *text_shape_layout(const struct draw_context *context);
