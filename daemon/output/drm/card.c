#include "output/drm/card.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool drm_card_open(struct drm_card *card, const char *path, struct failure *failure) {
	*card = (struct drm_card){.fd = failure_open_device(failure, path)};
	snprintf(card->path, sizeof card->path, "%s", path);
	if (card->fd < 0) {
		return false;
	}
	uint64_t has_dumb_buffers;
	if (!drmIsKMS(card->fd) || drmGetCap(card->fd, DRM_CAP_DUMB_BUFFER, &has_dumb_buffers) < 0 ||
	    !has_dumb_buffers) {
		return failure_set(failure, FAILURE_ABSENT, "%s is not a card with outputs", path);
	}
	drmSetClientCap(card->fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	card->atomic = drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	return true;
}

void drm_card_close(struct drm_card *card) {
	if (card->fd >= 0) {
		close(card->fd);
	}
}

/*
 * Without root, this works only on a descriptor that was the master once. One that was opened
 * while another program held the card never will be, and has to be opened again.
 */
bool drm_card_claim(const struct drm_card *card, struct failure *failure) {
	return drmIsMaster(card->fd) || drmSetMaster(card->fd) == 0 ||
	       failure_set(failure, FAILURE_BUSY,
	                   "%s is held by another program, such as a desktop, a boot splash or another "
	                   "scanoutd: stop it, or switch to a text console with Ctrl+Alt+F3",
	                   card->path);
}

struct drm_property drm_card_property(const struct drm_card *card, uint32_t object,
                                      const char *name) {
	struct drm_property found = {0};
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(card->fd, object, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; all && i < all->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card->fd, all->props[i]);
		if (property && strcmp(property->name, name) == 0) {
			found = (struct drm_property){all->props[i], all->prop_values[i]};
		}
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return found;
}
