#include "output/seat.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

#include "output/backlight.h"
#include "output/drm/card.h"
#include "output/hotplug.h"
#include "output/vt.h"

static void handle_hotplug(void *data) {
	struct seat *seat = data;
	for (int i = 0; i < seat->screen_count; i++) {
		struct seat_listener *listener = seat->screens[i].listener;
		if (listener) {
			listener->devices_changed(listener);
		}
	}
}

static void handle_vt(void *data) {
	struct seat *seat = data;
	for (int i = 0; i < seat->screen_count; i++) {
		struct seat_listener *listener = seat->screens[i].listener;
		if (listener) {
			listener->vt_changed(listener);
		}
	}
}

void seat_init(struct seat *seat, struct event_base *loop, const struct display_options *options,
               int count) {
	static const char *const subsystems[] = {"drm", "graphics", NULL};
	*seat = (struct seat){loop, .screen_count = count};
	list_init(&seat->cards);
	bool has_devices = false;
	for (int i = 0; i < count; i++) {
		seat->screens[i].options = &options[i];
		seat->tried_vt |= options[i].no_vt;
		has_devices |= !display_is_virtual(&options[i]);
	}
	if (has_devices) {
		seat->hotplug = hotplug_create(loop, subsystems, handle_hotplug, seat);
	}
}

void seat_finish(struct seat *seat) {
	if (seat->vt) {
		vt_destroy(seat->vt, seat->keeps_picture);
	}
	hotplug_destroy(seat->hotplug);
}

void seat_take_vt(struct seat *seat) {
	if (seat->tried_vt || !vt_exists()) {
		return;
	}
	seat->tried_vt = true;
	seat->vt = vt_create(seat->loop, handle_vt, seat);
	if (!seat->vt) {
		seat->lacks_vt = true;
		/* A display can appear long after the start, and the signal stops the daemon in order. */
		raise(SIGTERM);
	} else if (!seat_is_active(seat)) {
		handle_vt(seat);
	}
}

bool seat_is_active(const struct seat *seat) {
	return seat->vt ? vt_is_ours(seat->vt) : !seat->lacks_vt;
}

void seat_allow_switch(struct seat *seat) {
	if (!seat->vt || vt_is_ours(seat->vt)) {
		return;
	}
	for (int i = 0; i < seat->screen_count; i++) {
		if (seat->screens[i].blocks_switch) {
			return;
		}
	}
	list_for_each(struct drm_card, card, &seat->cards, link) {
		drm_card_drop_master(card);
	}
	vt_yield(seat->vt);
}

bool seat_is_reserved(const struct seat *seat, const struct seat_screen *asker, const char *name) {
	for (int i = 0; i < seat->screen_count; i++) {
		const char *device = seat->screens[i].options->device;
		if (&seat->screens[i] != asker && device && strcasecmp(device, name) == 0) {
			return true;
		}
	}
	return false;
}

bool seat_has_waiting_screen(const struct seat *seat) {
	for (int i = 0; i < seat->screen_count; i++) {
		const struct display_options *options = seat->screens[i].options;
		bool takes_any =
			!options->device || (options->kind == OUTPUT_DRM && strchr(options->device, '/'));
		if (!seat->screens[i].output && takes_any) {
			return true;
		}
	}
	return false;
}

void seat_list_backlights(const struct seat *seat, const struct seat_screen *asker,
                          const char *names[MAX_SCREENS]) {
	for (int i = 0; i < seat->screen_count; i++) {
		const struct seat_screen *screen = &seat->screens[i];
		if (screen != asker && screen->options->backlight) {
			*names++ = screen->options->backlight;
		} else if (screen != asker && screen->backlight) {
			*names++ = backlight_name(screen->backlight);
		}
	}
	*names = NULL;
}
