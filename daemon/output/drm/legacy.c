#include "output/drm/pipe.h"

static bool set_dpms(const struct drm_pipe *pipe, uint64_t state) {
	uint32_t property = drm_card_property(pipe->card, pipe->connector, "DPMS").id;
	return drmModeConnectorSetProperty(pipe->card->fd, pipe->connector, property, state) == 0;
}

/* The legacy interface cannot ask without trying. */
static bool legacy_test(const struct drm_pipe *pipe, uint32_t buffer) {
	return true;
}

static bool legacy_modeset(const struct drm_pipe *pipe, uint32_t buffer) {
	uint32_t connector = pipe->connector;
	drmModeModeInfo mode = pipe->mode;
	if (drmModeSetCrtc(pipe->card->fd, pipe->crtc, buffer, 0, 0, &connector, 1, &mode) < 0) {
		return false;
	}
	/* The last master may have left a cursor up, or the monitor asleep. */
	drmModeSetCursor(pipe->card->fd, pipe->crtc, 0, 0, 0);
	set_dpms(pipe, DRM_MODE_DPMS_ON);
	return true;
}

static bool legacy_flip(const struct drm_pipe *pipe, uint32_t buffer, const struct region *damage) {
	return drmModePageFlip(pipe->card->fd, pipe->crtc, buffer, DRM_MODE_PAGE_FLIP_EVENT,
	                       pipe->card) == 0;
}

static bool legacy_power_off(const struct drm_pipe *pipe) {
	return set_dpms(pipe, DRM_MODE_DPMS_OFF);
}

const struct drm_commits drm_legacy_commits = {legacy_test, legacy_modeset, legacy_flip,
                                               legacy_power_off};
