#include "nodes/controls/scroll.h"

/* Thrown rows lose all but 1/e of their speed in this long. */
#define DECAY_SECONDS 0.4
/* In rows a second. */
#define LEAST_SPEED 0.4
#define MOST_SPEED 200

static double last_position(const struct scroll *scroll) {
	return fmax((double)scroll->row_count - scroll->window, 0);
}

static double seconds_of_rolling(const struct scroll *scroll) {
	return DECAY_SECONDS * log(fmax(fabs(scroll->speed) / LEAST_SPEED, 1));
}

double scroll_position(const struct scroll *scroll, double now) {
	if (scroll->held) {
		return scroll->offset;
	}
	double seconds = CLAMP(now - scroll->used_at, 0, seconds_of_rolling(scroll));
	double rolled = scroll->speed * DECAY_SECONDS * (1 - exp(-seconds / DECAY_SECONDS));
	return CLAMP(scroll->offset + rolled, 0, last_position(scroll));
}

bool scroll_is_rolling(const struct scroll *scroll, double now) {
	return now - scroll->used_at < seconds_of_rolling(scroll) &&
	       scroll_position(scroll, now) != (scroll->speed > 0 ? last_position(scroll) : 0);
}

static void stop_on_row(struct scroll *scroll, double row, double now) {
	scroll->offset = scroll_position(scroll, now);
	scroll->speed = 0;
	scroll->used = true;
	scroll->used_at = now;
	scroll->row = (size_t)CLAMP(row, 0, fmax((double)scroll->row_count - 1, 0));
	scroll->row_key = 0;
}

bool scroll_hold(struct scroll *scroll, double depth, double now) {
	bool was_rolling = scroll_is_rolling(scroll, now);
	stop_on_row(scroll, floor(scroll_position(scroll, now) + depth), now);
	scroll->held = true;
	return was_rolling;
}

void scroll_move(struct scroll *scroll, double rows) {
	double offset = scroll->offset;
	scroll->offset = CLAMP(offset + rows, fmin(offset, 0), fmax(offset, last_position(scroll)));
}

void scroll_release(struct scroll *scroll, double speed, double now) {
	scroll->held = false;
	scroll->used_at = now;
	scroll->speed = CLAMP(speed, -MOST_SPEED, MOST_SPEED);
}

void scroll_select_top(struct scroll *scroll, double now) {
	stop_on_row(scroll, round(scroll_position(scroll, now)), now);
	scroll_select(scroll, 0, now);
}

bool scroll_select(struct scroll *scroll, int steps, double now) {
	double row = (double)scroll->row + steps;
	if (row < 0 || row >= (double)scroll->row_count) {
		return false;
	}
	stop_on_row(scroll, row, now);
	scroll->offset = fmin(fmax(scroll->offset, row + 1 - scroll->window), row);
	return true;
}
