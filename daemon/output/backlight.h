#pragma once

#include <stdbool.h>

/* The machine's backlight, which is left alone until it is first set. All zeros is a fresh one. */
struct backlight {
	char path[320]; /* Of its brightness file; empty while it is not in use. */
	long most, original;
};

/* From 0 to 1. False if the pixels have to be dimmed instead. */
bool backlight_set(struct backlight *backlight, double brightness);

/* Puts it back as it was found. */
void backlight_restore(struct backlight *backlight);
