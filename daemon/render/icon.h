#pragma once

#include "render/draw.h"

/* An icon is a loaded image of that name if there is one, and otherwise comes from a font. */

/* Fails with not_found, and the nearest name. `field` is for the error. */
bool draw_check_icon(struct draw_context *context, const char *name, const char *field);

/*
 * Centres it in the box. An unknown one draws nothing. The caller need not look for failure: an
 * image that is not decoded yet sets the context's `pending`, and a lack of memory is a fault.
 */
void draw_icon(struct draw_context *context, const struct pen *pen, const char *name,
               struct rect box);
