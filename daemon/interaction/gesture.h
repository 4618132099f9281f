#pragma once

/* Follows one finger on one screen. Each of these needs the scene lock. */

#include "interaction/interaction.h"

/* It ends any gesture before it. A touch on a dark screen lights it, and does nothing else. */
void gesture_down(struct touch_screen *screen, struct point at);
void gesture_move(struct touch_screen *screen, struct point at);
void gesture_up(struct touch_screen *screen, struct point at);

/* The finger is lost. Subscribers are owed its `up`, but it taps nothing. */
void gesture_cancel(struct touch_screen *screen);

/* Repeats a held target, and lifts a `tap` that has held long enough. Returns when that is next
 * due. */
double gesture_advance(struct touch_screen *screen, double now);
