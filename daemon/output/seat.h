#pragma once

#include "output/display_options.h"
#include "protocol/list.h"

struct backlight;
struct event_base;
struct output;

struct seat_listener {
	void (*devices_changed)(struct seat_listener *listener);
	void (*vt_changed)(struct seat_listener *listener);
};

/* One screen's entry in the seat. Its display fills it in and keeps it current. */
struct seat_screen {
	const struct display_options *options;
	struct output *output; /* NULL while it has none. */
	const struct backlight *backlight;
	bool blocks_switch; /* It uses a device that the next VT needs. */
	struct seat_listener *listener;
};

/* What the displays of one daemon share: the VT, the open cards, and hotplug events. */
struct seat {
	struct event_base *loop;
	struct seat_screen screens[MAX_SCREENS];
	int screen_count;
	struct list cards; /* Of struct drm_card. */
	struct hotplug *hotplug;
	struct vt *vt;
	bool tried_vt;
	bool lacks_vt;      /* It needed one and got none, so nothing is shown and the daemon fails. */
	bool keeps_picture; /* The console stays away after the daemon, until the next switch. */
};

/* The options, one for each screen, must outlive the seat, and the seat must not move. */
void seat_init(struct seat *seat, struct event_base *loop, const struct display_options *options,
               int count);

/* Call it after the displays are destroyed. Safe when all zeros. */
void seat_finish(struct seat *seat);

/* Takes a VT at the first call, unless an option forbids that. Failing to stops the daemon. */
void seat_take_vt(struct seat *seat);

/* Whether our VT is the one in front, or we need none. */
bool seat_is_active(const struct seat *seat);

/* Lets a VT switch that was asked for go ahead, unless a screen still blocks it. */
void seat_allow_switch(struct seat *seat);

/* Whether a screen other than `asker` was told to use that device, or connector. */
bool seat_is_reserved(const struct seat *seat, const struct seat_screen *asker, const char *name);

/* Whether some screen that may take any display has none. */
bool seat_has_waiting_screen(const struct seat *seat);

/* Lists the backlights that the other screens have or were told to use, and then NULL. */
void seat_list_backlights(const struct seat *seat, const struct seat_screen *asker,
                          const char *names[MAX_SCREENS]);
