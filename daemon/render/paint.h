#pragma once

#include "render/draw.h"

/* The context's pen with one of the command's paints. The pen points into it, so do not copy it. */
struct draw_paint {
	struct pen pen;
	bool shows; /* Its paint is not none. */
	struct gradient_stop stops[GRADIENT_MAX_STOPS];
};

/* A CSS gradient is laid over `bounds`. Nothing needs finishing after a failure. */
bool draw_paint_init(struct draw_paint *source, struct draw_context *context,
                     const struct value *paint, struct rect bounds);
void draw_paint_finish(struct draw_paint *source);
