#pragma once

/* Changes to a screen's display settings. The caller passes them on to the display. */

#include "scene/scene.h"

/* Carries out a `display`. */
void lighting_set(struct scene *scene, struct view *view, const struct record *display);

/* Lights a dark screen, and starts its idle time again. */
void lighting_wake(struct scene *scene, struct view *view);

/* Turns an idle screen off, and lights one whose restored darkness is over. Returns when to call
 * again. */
double lighting_advance(struct scene *scene, struct view *view, bool in_use);

/* Whether it takes a `display` to get here. The next writes that command's members. */
bool lighting_was_set(const struct view *view);
void lighting_encode_members(struct buffer *out, const struct view *view);

/* After a saved `display` has been set again. `dark_since` is on the wall clock, or NAN. */
void lighting_limit_darkness(struct scene *scene, struct view *view, double dark_since);
