#pragma once

#include "client/runner/file/screen_file.h"

/*
 * Some mistakes only the daemon can see, such as an unknown time zone. A trial is a `declare` that
 * changes nothing, with each line once under its own id, and with what `at` and `when` lines would
 * make of their objects.
 */
struct trial {
	struct screen_file *file;
	cJSON *command;
	struct line_set lines; /* For each of its commands. */
};

void trial_init(struct trial *trial, struct screen_file *file);
void trial_finish(struct trial *trial);

/* Refuses the file for each error in the daemon's reply. Returns whether one is a conflict. */
bool trial_judge(struct trial *trial, const cJSON *reply);

/* Tries the file on a daemon of its own, which has no display. */
void trial_run_alone(struct screen_file *file);
