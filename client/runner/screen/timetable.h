#pragma once

#include <cJSON.h>

#include "client/runner/base/loop.h"
#include "client/runner/file/schedule.h"

struct screen;

/* Runs the `at` lines when they are due, and follows the wall clock. */
struct timetable {
	struct screen *screen;
	struct wall_clock clock;
	struct timer timer;
};

enum replay {
	REPLAY_ALL,
	REPLAY_EDITED, /* Those that are new, with the others that change the same thing. */
	REPLAY_LOOKS,  /* All but those that work a control, which a person may have changed since. */
};

void timetable_init(struct timetable *timetable, struct screen *screen);
void timetable_finish(struct timetable *timetable);

/* Looks at the clock now. It does so by itself every two seconds. */
void timetable_follow_clock(struct timetable *timetable);

/* Runs each line for its latest time in the past week, oldest first. */
void timetable_replay(struct timetable *timetable, enum replay replay);

/*
 * What the lines have done so far belongs in the declaration, so that the daemon undoes it when a
 * line is deleted, even while no runner is there. This sets each tile's `scheduled` and
 * `is_withheld`. It returns an array of the settings that only `at` lines give, which the caller
 * deletes.
 */
cJSON *timetable_fold(struct timetable *timetable);

/* Applies a tile's `scheduled`, which may be NULL, to its command. */
void timetable_merge(cJSON *command, const cJSON *scheduled);
