#include "output/drm/connector.h"

#include <stdio.h>
#include <strings.h>

#include "output/output.h"

char *drm_connector_name(const drmModeConnector *connector, char name[DRM_CONNECTOR_NAME_BYTES]) {
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(name, DRM_CONNECTOR_NAME_BYTES, "%s-%u", type ? type : "Unknown",
	         connector->connector_type_id);
	return name;
}

bool drm_connector_is_usable(const drmModeConnector *connector) {
	return connector->connection != DRM_MODE_DISCONNECTED && connector->count_modes > 0;
}

bool drm_connector_is_built_in(const drmModeConnector *connector) {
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

int drm_connector_rotation(const struct drm_card *card, const drmModeConnector *connector) {
	/* Normal, Upside Down, Left Side Up and Right Side Up. */
	static const int degrees[] = {0, 180, 270, 90};
	uint64_t value = drm_card_property(card, connector->connector_id, "panel orientation").value;
	return value < ARRAY_LENGTH(degrees) ? degrees[value] : 0;
}

static int rank_mode(const drmModeModeInfo *mode, int width, int height) {
	return 4 * (mode->hdisplay == width && mode->vdisplay == height) +
	       2 * !!(mode->type & DRM_MODE_TYPE_PREFERRED) + !(mode->flags & DRM_MODE_FLAG_INTERLACE);
}

/* The kernel lists larger and faster modes first, which settles ties. */
const drmModeModeInfo *drm_connector_mode(const drmModeConnector *connector, int width,
                                          int height) {
	const drmModeModeInfo *best = connector->modes;
	for (int i = 1; i < connector->count_modes; i++) {
		if (rank_mode(&connector->modes[i], width, height) > rank_mode(best, width, height)) {
			best = &connector->modes[i];
		}
	}
	return best;
}

/* 0 for one that won't do. */
static int rank_connector(const struct drm_card *card, const drmModeConnector *connector,
                          const char *wanted, struct failure *failure) {
	char name[DRM_CONNECTOR_NAME_BYTES];
	if (wanted && strcasecmp(wanted, drm_connector_name(connector, name)) != 0) {
		return 0;
	}
	if (!drm_connector_is_usable(connector)) {
		failure_set(failure, FAILURE_NO_MONITOR, "no monitor is connected to %s",
		            wanted ? wanted : card->path);
		return 0;
	}
	if (!wanted && drm_card_property(card, connector->connector_id, "non-desktop").value) {
		return 0; /* A headset. */
	}
	return connector->connection == DRM_MODE_CONNECTED ? 2 : 1;
}

drmModeConnector *drm_connector_find(const struct drm_card *card, const char *name, bool probe,
                                     struct failure *failure) {
	drmModeRes *resources = drmModeGetResources(card->fd);
	drmModeConnector *best = NULL;
	for (int i = 0, best_rank = 0; resources && i < resources->count_connectors; i++) {
		uint32_t id = resources->connectors[i];
		drmModeConnector *connector =
			probe ? drmModeGetConnector(card->fd, id) : drmModeGetConnectorCurrent(card->fd, id);
		int rank = connector ? rank_connector(card, connector, name, failure) : 0;
		drmModeFreeConnector(rank > best_rank ? best : connector);
		if (rank > best_rank) {
			best = connector;
			best_rank = rank;
		}
	}
	drmModeFreeResources(resources);
	if (!best) {
		failure_set(failure, FAILURE_ABSENT, "no card has a connector %s; see scanoutd --probe",
		            name ? name : "for a monitor");
	}
	return best;
}

double drm_mode_refresh_hz(const drmModeModeInfo *mode) {
	int fields = mode->flags & DRM_MODE_FLAG_INTERLACE ? 2 : 1;
	double hz = mode->clock * 1e3 * fields / MAX((double)mode->htotal * mode->vtotal, 1);
	/* Panels with a memory of their own have no pixel clock, and report a token one. */
	return hz >= 20 && hz <= 1000 ? hz : OUTPUT_DEFAULT_HZ;
}
