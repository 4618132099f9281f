#pragma once

#include <xf86drm.h>
#include <xf86drmMode.h>

#include "output/failure.h"

/* An open /dev/dri/card* that can show a picture. */
struct drm_card {
	int fd;
	char path[64];
	bool atomic;
};

/* Close it whether or not this succeeds. */
bool drm_card_open(struct drm_card *card, const char *path, struct failure *failure);
void drm_card_close(struct drm_card *card);

/* Only the master may show anything, and a card has one at a time. */
bool drm_card_claim(const struct drm_card *card, struct failure *failure);

/* `id` is 0 if the object has no such property. */
struct drm_property {
	uint32_t id;
	uint64_t value;
};

struct drm_property drm_card_property(const struct drm_card *card, uint32_t object,
                                      const char *name);
