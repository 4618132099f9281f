#pragma once

#include "scene/stage.h"

/* The stage's pen, holding one of the command's paints. It must not move while the pen is used. */
struct ink {
	struct pen pen;
	bool shows; /* Its paint is not none. */
	struct gradient_stop stops[GRADIENT_MAX_STOPS];
};

/* A CSS gradient is laid over `bounds`. Nothing needs finishing after a failure. */
bool ink_init(struct ink *ink, struct stage *stage, const struct value *paint, struct rect bounds);
void ink_finish(struct ink *ink);
