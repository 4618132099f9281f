#include "output/drm/card.h"

#include <errno.h>
#include <event2/event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/worker.h"
#include "output/drm/pipe.h"
#include "output/seat.h"

/* The pipe is looked up, since the one that asked for a flip may have been closed since. */
static void handle_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds,
                        unsigned crtc, void *data) {
	struct drm_card *card = data;
	list_for_each(struct drm_pipe, pipe, &card->pipes, link) {
		/* Before Linux 4.12, the event does not name its CRTC. */
		if (pipe->crtc == crtc || !crtc) {
			pipe->flipped(pipe);
		}
	}
}

static void handle_readable(evutil_socket_t fd, short what, void *data) {
	drmHandleEvent(fd, &(drmEventContext){.version = 3, .page_flip_handler2 = handle_flip});
}

static bool identify(struct drm_card *card, struct failure *failure) {
	struct stat status;
	uint64_t has_dumb_buffers;
	if (fstat(card->fd, &status) < 0 || !drmIsKMS(card->fd) ||
	    drmGetCap(card->fd, DRM_CAP_DUMB_BUFFER, &has_dumb_buffers) < 0 || !has_dumb_buffers) {
		return failure_set(failure, FAILURE_ABSENT, "%s is not a card with outputs", card->path);
	}
	drmSetClientCap(card->fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	card->atomic = drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	drmVersion *version = drmGetVersion(card->fd);
	snprintf(card->driver, sizeof card->driver, "%s", version ? version->name : "DRM");
	drmFreeVersion(version);
	card->number = status.st_rdev;
	card->traits = panel_identify(card->driver, sysfs_parent_of_node(card->number, card->device));
	return true;
}

static bool attach_to_loop(struct drm_card *card, struct event_base *loop,
                           struct failure *failure) {
	return ((card->worker = worker_create(loop)) &&
	        (card->flips =
	             event_new(loop, card->fd, EV_READ | EV_PERSIST, handle_readable, NULL)) &&
	        event_add(card->flips, NULL) == 0) ||
	       failure_from_errno(failure, "watch", card->path);
}

static struct drm_card *find_open(struct seat *seat, const char *path) {
	struct stat status;
	if (stat(path, &status) < 0) {
		return NULL;
	}
	list_for_each(struct drm_card, card, &seat->cards, link) {
		if (card->number == status.st_rdev && !drm_card_has_gone(card)) {
			return card;
		}
	}
	return NULL;
}

struct drm_card *drm_card_get(struct seat *seat, const char *path, struct failure *failure) {
	struct drm_card *card = find_open(seat, path);
	if (card) {
		return drm_card_ref(card);
	}
	if (!(card = malloc(sizeof *card))) {
		failure_from_errno(failure, "open", path);
		return NULL;
	}
	*card = (struct drm_card){.references = 1, .fd = failure_open_device(failure, path)};
	snprintf(card->path, sizeof card->path, "%s", path);
	list_init(&card->pipes);
	list_append(&seat->cards, &card->link);
	if (card->fd < 0 || !identify(card, failure) || !attach_to_loop(card, seat->loop, failure)) {
		drm_card_unref(card);
		return NULL;
	}
	return card;
}

struct drm_card *drm_card_ref(struct drm_card *card) {
	card->references++;
	return card;
}

void drm_card_unref(struct drm_card *card) {
	if (!card || --card->references) {
		return;
	}
	list_remove(&card->link);
	worker_destroy(card->worker);
	if (card->flips) {
		event_free(card->flips);
	}
	if (card->fd >= 0) {
		close(card->fd);
	}
	free(card);
}

/* Not every driver fails calls after it is unbound, but the device's node always goes. */
bool drm_card_has_gone(const struct drm_card *card) {
	return !drmIsKMS(card->fd) || access(card->path, F_OK) < 0;
}

/*
 * Without root, this works only on a descriptor that was the master once. One that was opened
 * while another program held the card never will be, and has to be opened again.
 */
bool drm_card_take_master(const struct drm_card *card, struct failure *failure) {
	return drmIsMaster(card->fd) || drmSetMaster(card->fd) == 0 ||
	       failure_set(failure, FAILURE_BUSY,
	                   "%s is held by another program, such as a desktop, a boot splash or another "
	                   "scanoutd: stop it, or switch to a text console with Ctrl+Alt+F3",
	                   card->path);
}

void drm_card_drop_master(const struct drm_card *card) {
	if (drmIsMaster(card->fd) && drmDropMaster(card->fd) < 0 && errno != ENODEV) {
		log_warning("cannot let go of %s: %s", card->path, strerror(errno));
	}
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
