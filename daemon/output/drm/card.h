#pragma once

#include <xf86drm.h>
#include <xf86drmMode.h>

#include "output/failure.h"
#include "output/panel.h"
#include "output/sysfs.h"
#include "protocol/list.h"

struct seat;

/*
 * An open /dev/dri/card* that can show a picture. Only one descriptor at a time is a card's master,
 * so the screens on a card share it.
 */
struct drm_card {
	struct list link; /* In the seat's cards. */
	int references;
	int fd;
	dev_t number;
	char path[96], driver[32];
	char device[SYSFS_PATH_BYTES];
	bool atomic;
	struct panel_traits traits;

	struct list pipes; /* Of struct drm_pipe: those that the screens have. */
	struct event *flips;
	/* It makes the calls that block. Having one for the card keeps modesets in order. */
	struct worker *worker;
};

/* Opens it, unless the seat has it open. NULL, with the failure set, if it can't. */
struct drm_card *drm_card_get(struct seat *seat, const char *path, struct failure *failure);
struct drm_card *drm_card_ref(struct drm_card *card);

/* The last reference closes it. Takes NULL too. */
void drm_card_unref(struct drm_card *card);

/* Whether it was unplugged, or its driver unbound. */
bool drm_card_has_gone(const struct drm_card *card);

/* Only the master may show anything. */
bool drm_card_take_master(const struct drm_card *card, struct failure *failure);
void drm_card_drop_master(const struct drm_card *card);

/* `id` is 0 if the object has no such property. */
struct drm_property {
	uint32_t id;
	uint64_t value;
};

struct drm_property drm_card_property(const struct drm_card *card, uint32_t object,
                                      const char *name);
