#pragma once

#include "text/layout.h"

/* The colours of spans, and their backgrounds and lines. `palette` is as in text_effects. */

/* The pen that draws a span's glyphs, given the text's own. */
struct pen span_pen(const struct span *span, const struct pen *pen, const uint32_t *palette);

/* Both draw what falls within `visible`. Backgrounds go under the glyphs, and lines over them. */
void span_draw_backgrounds(struct drawing *drawing, const struct pen *pen,
                           const struct layout *layout, struct point anchor, struct rect visible,
                           const uint32_t *palette);
void span_draw_lines(struct drawing *drawing, const struct pen *pen, const struct layout *layout,
                     struct point anchor, struct rect visible, const uint32_t *palette);
