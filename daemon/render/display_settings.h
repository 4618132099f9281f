#pragma once

#include "base/clock.h"
#include "raster/geometry.h"

/* What `display` has asked of one screen. */
struct display_settings {
	bool power;
	double brightness;   /* NAN until it is set, so that the backlight stays as it was found. */
	double idle_seconds; /* 0 if it never turns itself off. */
	bool idled;          /* It has turned itself off, and `power` still says what was asked. */
	double used_at;      /* On the steady clock, as `lights_at` is. */
	int shift_pixels;    /* How far the picture wanders, or 0. */
	struct offset shift; /* Where it is now. */

	double dark_since; /* On the wall clock, while it is asked to be dark. */
	double lights_at;  /* Darkness that was restored ends then, unless a command has renewed it. */
};

#define DISPLAY_SETTINGS_DEFAULT \
	{ .power = true, .brightness = NAN, .lights_at = NEVER }

static inline bool settings_ask_for_dark(const struct display_settings *settings) {
	return !settings->power || settings->brightness == 0;
}

static inline bool settings_are_dark(const struct display_settings *settings) {
	return settings_ask_for_dark(settings) || settings->idled;
}
