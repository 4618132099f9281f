#pragma once

#include "output/drm/card.h"
#include "raster/region.h"

/* The way from a buffer to a monitor: plane, CRTC and connector, in one mode. */
struct drm_pipe {
	const struct drm_card *card;
	const struct drm_commits *commits;
	uint32_t connector, crtc;
	uint32_t plane; /* 0 if the driver shows none. */
	uint32_t buffer_property, damage_property;
	drmModeModeInfo mode;
};

/* The two generations of the kernel's interface. Each returns false with errno set. */
struct drm_commits {
	/* Sets the mode, turns the monitor on and shows the buffer. It waits for a pending flip. */
	bool (*modeset)(const struct drm_pipe *pipe, uint32_t buffer);
	/* Shows the buffer from the next refresh on, and then sends an event that carries `data`. */
	bool (*flip)(const struct drm_pipe *pipe, uint32_t buffer, const struct region *damage,
	             void *data);
	bool (*power_off)(const struct drm_pipe *pipe);
};

extern const struct drm_commits drm_atomic_commits, drm_legacy_commits;

bool drm_pipe_init(struct drm_pipe *pipe, const struct drm_card *card,
                   const drmModeConnector *connector, const drmModeModeInfo *mode,
                   struct failure *failure);

bool drm_pipe_takes_format(const struct drm_pipe *pipe, uint32_t fourcc);
