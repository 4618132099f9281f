#pragma once

/* A dialog's keys for a PIN or a number, and what has been typed on them. */

#include "nodes/controls/parts.h"
#include "protocol/limits.h"

/* The keys are parts from 1 up to this. */
#define KEYPAD_PARTS 14

struct keypad {
	char typed[LIMIT_DIGITS + 3]; /* With room for a sign and a point. */
};

/* Its height, as a multiple of its width. */
double keypad_aspect(const struct record *record);

/* `keypad` is NULL while the dialog is only being checked. */
void keypad_draw(const struct card *card, const struct keypad *keypad, struct rect room);

/* When the entry is complete and confirmed, it closes the dialog with that as the new value. */
struct control_reaction keypad_use(struct keypad *keypad, const struct control_input *input);
