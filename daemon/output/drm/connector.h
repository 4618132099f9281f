#pragma once

#include "output/drm/card.h"

#define DRM_CONNECTOR_NAME_BYTES 32

/* As the kernel names it: HDMI-A-1. Returns `name`. */
char *drm_connector_name(const drmModeConnector *connector, char name[DRM_CONNECTOR_NAME_BYTES]);

/* Whether there may be a monitor on it. Some kinds of connector can't tell. */
bool drm_connector_is_usable(const drmModeConnector *connector);

bool drm_connector_is_built_in(const drmModeConnector *connector);

/* The clockwise turn that makes up for how the panel is mounted. */
int drm_connector_rotation(const struct drm_card *card, const drmModeConnector *connector);

/* The best mode of that size, or else the best of all. The connector must be usable. */
const drmModeModeInfo *drm_connector_mode(const drmModeConnector *connector, int width, int height);

/*
 * The one called `name`, or with NULL the first that has a monitor. Free it with
 * drmModeFreeConnector.
 */
drmModeConnector *drm_connector_find(const struct drm_card *card, const char *name, bool probe,
                                     struct failure *failure);

double drm_mode_refresh_hz(const drmModeModeInfo *mode);
