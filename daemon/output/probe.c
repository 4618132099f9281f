#include <event2/event.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "output/backlight.h"
#include "output/display.h"
#include "output/drm/connector.h"
#include "output/drm/mode.h"
#include "output/fbdev/device.h"
#include "output/output.h"

#define MODES_A_LINE 5

static bool print_verdict(bool usable, const struct failure *failure) {
	if (!usable) {
		printf("  cannot be used: %s\n", failure->message);
	}
	return usable;
}

static void print_traits(struct panel_traits traits) {
	printf("%s%s", traits.mono ? ", mono" : "", traits.paper ? ", paper" : "");
}

static void print_backlight(struct port port) {
	struct backlight backlight = backlight_find(
		&(struct backlight_query){BACKLIGHT_CLASS, &port, NULL, (const char *[]){NULL}});
	if (*backlight.folder) {
		printf(", backlight %s", backlight_name(&backlight));
	}
}

static void print_modes(const drmModeConnector *connector) {
	const drmModeModeInfo *chosen = drm_mode_choose(connector, &(struct display_options){0}, 0);
	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i];
		printf("%s%ux%u%s@%.0f%s", i % MODES_A_LINE ? " " : "\n    ", mode->hdisplay,
		       mode->vdisplay, mode->flags & DRM_MODE_FLAG_INTERLACE ? "i" : "",
		       drm_mode_refresh_hz(mode), mode == chosen ? " (default)" : "");
	}
}

static bool print_connector(const struct drm_card *card, const drmModeConnector *connector) {
	char name[PORT_NAME_BYTES];
	printf("  %s: %s", drm_connector_name(connector, name),
	       connector->connection == DRM_MODE_CONNECTED      ? "connected"
	       : connector->connection == DRM_MODE_DISCONNECTED ? "no monitor"
	                                                        : "may be connected");
	int rotation = drm_connector_rotation(card, connector);
	if (rotation) {
		printf(", mounted for --rotate %d", rotation);
	}
	print_traits(drm_connector_traits(card, connector));
	print_backlight(drm_connector_port(card, connector));
	bool usable = drm_connector_is_usable(connector);
	if (usable) {
		print_modes(connector);
	}
	putchar('\n');
	return usable;
}

static bool print_connectors(const struct drm_card *card, struct failure *failure) {
	bool any = false;
	drmModeRes *resources = drmModeGetResources(card->fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector = drmModeGetConnector(card->fd, resources->connectors[i]);
		any |= connector && print_connector(card, connector);
		drmModeFreeConnector(connector);
	}
	drmModeFreeResources(resources);
	return any || failure_set(failure, FAILURE_NO_MONITOR, "no monitor is connected");
}

static bool probe_card(struct seat *seat, const char *path) {
	struct failure failure = {0};
	struct drm_card *card = drm_card_get(seat, path, &failure);
	printf("%s: %s%s\n", path, card ? card->driver : "DRM", card && card->atomic ? ", atomic" : "");
	bool ours = card && drm_card_take_master(card, &failure);
	bool usable = card && print_connectors(card, &failure) && ours;
	drm_card_unref(card);
	return print_verdict(usable, &failure);
}

static bool probe_cards(const glob_t *paths) {
	struct event_base *loop = event_base_new();
	if (!loop) {
		return false;
	}
	struct seat seat;
	seat_init(&seat, loop, NULL, 0);
	bool any = false;
	for (size_t i = 0; i < paths->gl_pathc; i++) {
		any |= probe_card(&seat, paths->gl_pathv[i]);
	}
	seat_finish(&seat);
	event_base_free(loop);
	return any;
}

static bool probe_framebuffer(const char *path, bool card_refused) {
	struct fbdev_device device;
	struct failure failure = {0};
	struct pixel_format format;
	bool usable = fbdev_device_open(&device, path, &failure) &&
	              fbdev_device_format(&device, path, &format, &failure);
	bool emulated = fbdev_is_emulated(path);
	printf("%s: %.16s%s\n", path, *device.fixed.id ? device.fixed.id : "fbdev",
	       emulated ? ", emulated by a card" : "");
	if (usable) {
		printf("  %ux%u, %d bits (%s), stride %u", device.variable.xres, device.variable.yres,
		       format.bits, format_name(&format), device.fixed.line_length);
		print_traits(fbdev_device_traits(&device));
		print_backlight(fbdev_device_port(&device));
		putchar('\n');
	}
	fbdev_device_close(&device);
	if (usable && emulated && card_refused) {
		usable =
			failure_set(&failure, FAILURE_BUSY, "it shows nothing while its card can't be used");
	}
	return print_verdict(usable, &failure);
}

static void probe_backlights(void) {
	glob_t folders = {0};
	glob(BACKLIGHT_CLASS "/*", 0, NULL, &folders);
	for (size_t i = 0; i < folders.gl_pathc; i++) {
		const char *folder = folders.gl_pathv[i];
		printf("%s: %s\n", folder,
		       sysfs_read_number(folder, "max_brightness") > 1 ? "dims" : "on or off");
	}
	globfree(&folders);
}

int display_probe(void) {
	glob_t cards = {0}, framebuffers = {0};
	glob(DRM_DEVICES, 0, NULL, &cards);
	glob(FBDEV_DEVICES, 0, NULL, &framebuffers);
	bool any = probe_cards(&cards);
	bool card_refused = cards.gl_pathc && !any;
	for (size_t i = 0; i < framebuffers.gl_pathc; i++) {
		any |= probe_framebuffer(framebuffers.gl_pathv[i], card_refused);
	}
	if (!cards.gl_pathc && !framebuffers.gl_pathc) {
		puts("There is no /dev/dri/card* and no /dev/fb*. Load the display's driver, pass the "
		     "device\ninto this container, or use --output headless.");
	}
	probe_backlights();
	globfree(&cards);
	globfree(&framebuffers);
	return any ? EXIT_SUCCESS : EXIT_FAILURE;
}
