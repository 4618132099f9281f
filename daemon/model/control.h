#pragma once

#include "protocol/record.h"
#include "raster/geometry.h"

/*
 * A control names its targets while it draws, and is told when one is used. Fingers, keys, holding
 * and focus are the same for all controls, so no type deals with them.
 */

enum target_kind {
	TARGET_BUTTON,    /* It is used when a finger that came down on it lifts from it. */
	TARGET_REPEATING, /* It is used at once, and then again and again while it is held. */
	TARGET_SLIDING,   /* It is used at each move of the finger, wherever that goes. */
	TARGET_SCROLLING, /* A window on rows. Its type is never told, and need not be a control. */
	TARGET_ROW,       /* A button in such a window, whose name is its row's key. */
};

/* A part of a control that can be touched, in screen pixels. */
struct target {
	enum target_kind kind;
	int part;         /* The type's own number for it, from 1. */
	const char *name; /* For `tap part=`. It may be NULL, and lasts until the scene changes. */
	struct box box;
	struct point from, to; /* The two ends of a sliding one, or of the height of a window's row. */
};

/* One use of a target. */
struct control_input {
	const struct record *record;
	const struct value *value; /* The value that the control shows, or NULL. */
	void *state;
	const struct target *target;
	double along; /* Where the finger is on a sliding target, from 0 to 1. */
	int steps;    /* If not 0, a key moves the sliding target so far, and there is no finger. */
	struct buffer *new_value; /* The type may put one value here. */
};

struct control_reaction {
	bool tapped;      /* It sends the event `tap`. */
	const char *page; /* The screen turns to this page. */
	bool ticks;       /* The new value is that of the target's row, and not the control's own. */
	bool closes;      /* An overlay goes. A dialog's answer is the new value, if there is one. */
};

/* The field that holds the one value of a control, or FIELD_NONE if it has no such value. */
static inline enum field_id control_value_field(const struct record *record) {
	enum field_id payload = ops[record_op(record)].payload;
	return record_is(record, OP_SENDS_CHANGE) && !fields[payload].max_items ? payload : FIELD_NONE;
}

/*
 * How far the rows of a list or a table are scrolled on one screen. Distances count rows, so that
 * they outlast a change of size. All zeros has never been touched.
 */
struct scroll {
	bool held;
	bool used;
	double used_at;
	double offset; /* The rows above the window, as of `used_at`. */
	double speed;  /* In rows a second, as of `used_at`. */

	/* The row that new data must not move: the finger's, the keys', or else the top one. */
	size_t row;
	uint64_t row_key, next_key; /* Hashes of its key and of the next row's, or 0 until drawn. */

	/* As it was last drawn. */
	double rested_at; /* The widget's time in sight when it was last drawn while not in use. */
	size_t row_count;
	double window;      /* How many rows fit. It is 0 if they do not scroll. */
	size_t first;       /* The top row... */
	uint64_t keys;      /* ...and a hash of the keys from there down. */
	double replaced_at; /* When new data last put other rows in the window. */
};
