#pragma once

/* Tells clients what is in sight, so that they need not fetch or decode what is not. */

#include "render/pages.h"

struct screens;
struct server;

/* What the last events said of one screen. All zeros has told nothing. */
struct sight {
	char page[PAGE_NAME_BYTES], next[PAGE_NAME_BYTES];
	double next_at;
	uint64_t layouts, last_serial;
	bool lit;
	bool is_known; /* No client has subscribed since the last `page`. */
};

/* Call it under the scene lock, when a screen's view is refreshed or its display is dark. */
void sight_announce(struct screens *screens, int index, bool lit);

/* Sends the event `frame`, with the view's damage. */
void sight_announce_frame(struct server *server, const struct view *view);
