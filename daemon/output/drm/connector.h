#pragma once

#include "output/drm/card.h"
#include "output/port.h"

/* As the kernel names it: HDMI-A-1. Returns `name`. */
char *drm_connector_name(const drmModeConnector *connector, char name[PORT_NAME_BYTES]);

/* Whether there may be a monitor on it. Some kinds of connector can't tell. */
bool drm_connector_is_usable(const drmModeConnector *connector);

struct port drm_connector_port(const struct drm_card *card, const drmModeConnector *connector);
struct panel_traits drm_connector_traits(const struct drm_card *card,
                                         const drmModeConnector *connector);

/* Whether it sends its monitor no signal now. */
bool drm_connector_is_off(const struct drm_card *card, uint32_t id);

/* The clockwise turn that makes up for how the panel is mounted. */
int drm_connector_rotation(const struct drm_card *card, const drmModeConnector *connector);
