#pragma once

#include "text/glyph.h"

/* Adds a glyph's unhinted outline to the path. With `cut`, it adds only the part inside that. */
void glyph_trace(const struct glyph_request *request, struct point origin, const struct rect *cut,
                 struct path *path);
