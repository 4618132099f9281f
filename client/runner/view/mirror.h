#pragma once

#include <event2/http.h>

#include "client/runner/net/channel.h"
#include "client/runner/view/changes.h"

#define MIRROR_MAX_SCREENS 8

/*
 * Passes the daemon's picture on to viewers. A viewer asks for what has changed since the serial
 * number that it has, and gets its answer once there is something. So a slow viewer just asks less
 * often, and one that does not ask costs nothing.
 */
struct mirror {
	struct channel channel;
	struct channel_listener listener;
	struct changes changes[MIRROR_MAX_SCREENS];
	struct list viewers; /* Their requests, which wait for a change or for the daemon. */
	struct timer soon, quiet;
	bool follows_frames;
	cJSON *status; /* Members that go with each answer. */
	unsigned long status_serial;
};

void mirror_init(struct mirror *mirror, struct loop *loop, struct link *link);
void mirror_finish(struct mirror *mirror);

/* Sets a member of `status`, takes over its value, and tells the viewers. */
void mirror_set_status(struct mirror *mirror, const char *name, cJSON *value);

/* These take over a request for `frame?screen=N&since=SERIAL&status=SERIAL`, and for `screen.png`.
 */
void mirror_serve_frame(struct mirror *mirror, struct evhttp_request *request);
void mirror_serve_picture(struct mirror *mirror, struct evhttp_request *request);
