#pragma once

/* How a struct scroll moves, under a finger, by itself and by keys. scroll_window.h draws it. */

#include "model/control.h"

/* The window is one part of its widget, and each row is another. */
#define SCROLL_PART 1

static inline int scroll_part_of(size_t row) {
	return SCROLL_PART + 1 + (int)row;
}

static inline size_t scroll_row_of(int part) {
	return (size_t)(part - SCROLL_PART - 1);
}

/* The rows above the window. New data can leave it out of range for as long as it is held. */
double scroll_position(const struct scroll *scroll, double now);

bool scroll_is_rolling(const struct scroll *scroll, double now);

/* A finger comes down so many rows below the window's top. Returns whether they were rolling. */
bool scroll_hold(struct scroll *scroll, double depth, double now);
void scroll_move(struct scroll *scroll, double rows);
/* `speed` is in rows a second. */
void scroll_release(struct scroll *scroll, double speed, double now);

/* These choose the row that has the keys' ring, and bring it into sight. False past either end. */
void scroll_select_top(struct scroll *scroll, double now);
bool scroll_select(struct scroll *scroll, int steps, double now);
