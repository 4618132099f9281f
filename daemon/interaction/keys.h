#pragma once

#include "interaction/interaction.h"

/* Moves the focus ring, or presses what has it. `key` is as in struct input_action. */
void keys_press(struct touch_screen *screen, const char *key);
