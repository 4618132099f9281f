#pragma once

#include "render/view.h"

/*
 * `display shift=N`: the picture wanders over the panel, so that no pixel shows one thing for
 * months. Tiles keep that far from the edges. The display does the moving.
 */

/* The part of a screen that stays on the panel at any offset. */
struct box shift_safe_area(struct box screen, int pixels);

/* Sets the view's `shift` for that time, and damages it all if that is new. Returns when it next
 * is. */
double view_follow_shift(struct view *view, double now);
