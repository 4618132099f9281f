#include "output/drm/connector.h"

#include <stdio.h>

char *drm_connector_name(const drmModeConnector *connector, char name[PORT_NAME_BYTES]) {
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(name, PORT_NAME_BYTES, "%s-%u", type ? type : "Unknown", connector->connector_type_id);
	return name;
}

bool drm_connector_is_usable(const drmModeConnector *connector) {
	return connector->connection != DRM_MODE_DISCONNECTED && connector->count_modes > 0;
}

static bool is_built_in(const drmModeConnector *connector) {
	switch (connector->connector_type) {
	case DRM_MODE_CONNECTOR_Unknown:
	case DRM_MODE_CONNECTOR_LVDS:
	case DRM_MODE_CONNECTOR_eDP:
	case DRM_MODE_CONNECTOR_DSI:
	case DRM_MODE_CONNECTOR_DPI:
	case DRM_MODE_CONNECTOR_SPI:
		return true;
	default:
		return false;
	}
}

struct port drm_connector_port(const struct drm_card *card, const drmModeConnector *connector) {
	struct port port = {.built_in = is_built_in(connector)};
	drm_connector_name(connector, port.name);
	snprintf(port.device, sizeof port.device, "%s", card->device);
	return port;
}

struct panel_traits drm_connector_traits(const struct drm_card *card,
                                         const drmModeConnector *connector) {
	struct panel_traits traits = card->traits;
	/* Paper redraws its whole panel at each call, so it must get one call for a frame. */
	if (connector->connector_type == DRM_MODE_CONNECTOR_SPI && !traits.paper) {
		traits.keeps_copy = traits.slow_bus = true;
	}
	return traits;
}

bool drm_connector_is_off(const struct drm_card *card, uint32_t id) {
	drmModeConnector *connector = drmModeGetConnectorCurrent(card->fd, id);
	bool has_no_signal = connector && !connector->encoder_id;
	drmModeFreeConnector(connector);
	return has_no_signal || drm_card_property(card, id, "DPMS").value != DRM_MODE_DPMS_ON;
}

int drm_connector_rotation(const struct drm_card *card, const drmModeConnector *connector) {
	/* Normal, Upside Down, Left Side Up and Right Side Up. */
	static const int degrees[] = {0, 180, 270, 90};
	uint64_t value = drm_card_property(card, connector->connector_id, "panel orientation").value;
	return value < ARRAY_LENGTH(degrees) ? degrees[value] : 0;
}
