#pragma once

#include <xf86drmMode.h>

#include "output/display_options.h"

/*
 * The connector's best mode: one of the size and rate in the options, else the one from the
 * kernel's command line, else the monitor's preferred one, else the largest. Unless
 * `refused_clock_khz` is 0, only modes with a slower clock count. NULL if there is none.
 */
const drmModeModeInfo *drm_mode_choose(const drmModeConnector *connector,
                                       const struct display_options *options,
                                       uint32_t refused_clock_khz);

double drm_mode_refresh_hz(const drmModeModeInfo *mode);

/* Compares the timings alone. */
bool drm_mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b);
