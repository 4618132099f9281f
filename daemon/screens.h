#pragma once

#include "frames.h"
#include "interaction/interaction.h"
#include "options.h"
#include "output/seat.h"
#include "server/server.h"
#include "sight.h"

/* What shows one view: its display, and the frames that go there. */
struct screen {
	struct screens *all;
	struct display *display;
	struct frames frames;
	struct sight sight;
};

/* A screen's index is that of its view. */
struct screens {
	struct server *server;
	struct seat seat;
	struct input *input; /* NULL if no screen can be touched. */
	struct interaction interaction;
	struct painters painters;
	int count;
	struct screen each[MAX_SCREENS];
};

/*
 * Opens a display for each view of the server's scene, and gives the view its size. Nothing is
 * shown before screens_start. Logs why it fails.
 */
bool screens_init(struct screens *screens, struct server *server, const struct options *options);
void screens_start(struct screens *screens);

/* The console comes back, unless `keep` leaves the picture up. Safe when all zeros. */
void screens_finish(struct screens *screens, bool keep);

/* Call it whenever the scene may have changed. */
void screens_plan(struct screens *screens);

/* Has the event `page` sent again, for a new subscriber. */
void screens_announce_pages(struct screens *screens);
