#pragma once

#include "output/drm/card.h"
#include "output/seat.h"
#include "raster/region.h"

/* The way from a buffer to a monitor: plane, CRTC and connector, in one mode. */
struct drm_pipe {
	struct list link; /* In the card's pipes. */
	struct drm_card *card;
	/* A screen has two pipes while it moves to a better connector. They may share a CRTC. */
	const struct seat_screen *screen;
	void (*flipped)(struct drm_pipe *pipe);

	const struct drm_commits *commits;
	uint32_t connector, crtc;
	uint32_t plane; /* 0 if the driver shows none. */
	uint32_t buffer_property, damage_property;
	drmModeModeInfo mode;

	bool is_configured; /* Its modeset has been started since we last became the master. */
	/* The objects of the other screens' configured pipes, which a modeset leaves alone. */
	uint32_t spared[3 * MAX_SCREENS];
	int spared_count;
};

/* The two generations of the kernel's interface. Each returns false with errno set. */
struct drm_commits {
	/* Whether `modeset` may work. It changes nothing, and does not wait. */
	bool (*test)(const struct drm_pipe *pipe, uint32_t buffer);
	/* Sets the mode, turns the monitor on and shows the buffer. It blocks, for seconds on paper. */
	bool (*modeset)(const struct drm_pipe *pipe, uint32_t buffer);
	/* Shows the buffer from the next refresh on. The pipe's `flipped` follows. */
	bool (*flip)(const struct drm_pipe *pipe, uint32_t buffer, const struct region *damage);
	/* It blocks. */
	bool (*power_off)(const struct drm_pipe *pipe);
};

extern const struct drm_commits drm_atomic_commits, drm_legacy_commits;

/*
 * Takes a CRTC and a plane that no other screen has. The caller has set the members before
 * `commits`. Finish the pipe whether or not this succeeds.
 */
bool drm_pipe_init(struct drm_pipe *pipe, const drmModeConnector *connector,
                   struct failure *failure);
void drm_pipe_finish(struct drm_pipe *pipe);

/* Brings `spared` up to date. Call it on the loop, before each test or modeset. */
void drm_pipe_spare_others(struct drm_pipe *pipe);

/* The pipe that has that connector, CRTC or plane, or NULL. */
const struct drm_pipe *drm_pipe_find(const struct drm_card *card, uint32_t object);

/* The format's place in the plane's list, or -1 if it is not there. 0 if there is no list. */
int drm_pipe_format_index(const struct drm_pipe *pipe, uint32_t fourcc);
