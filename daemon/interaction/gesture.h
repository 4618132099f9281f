#pragma once

/* Follows one finger on one screen. Each of these needs the scene lock. */

#include "interaction/interaction.h"

/*
 * It ends any gesture before it. A touch on a dark screen lights it, and does nothing else. False
 * if the touch was meant for something that has just gone, and so presses nothing.
 */
bool gesture_down(struct touch_screen *screen, struct point at, enum touch_source source);
void gesture_move(struct touch_screen *screen, struct point at);
void gesture_up(struct touch_screen *screen, struct point at);

/* The finger is lost. Subscribers are owed its `up`, but it taps nothing. */
void gesture_cancel(struct touch_screen *screen);

/* For a `tap`: the finger moves there in so many seconds, stays for `hold` more, and lifts. */
void gesture_plan(struct touch_screen *screen, struct point to, double seconds, double hold);

/* Repeats a held target, and moves or lifts the finger of a `tap`. Returns when that is next due.
 */
double gesture_advance(struct touch_screen *screen, double now);
