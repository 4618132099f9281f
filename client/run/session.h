#pragma once

#include <cJSON.h>

#include "client/link.h"

/* The two connections to the daemon. Failing on either closes both. */
struct session {
	struct link *requests;
	struct link events;
	int cancel; /* While this descriptor is readable, nothing is waited for. */
};

void session_init(struct session *session, struct link *link, int cancel);
void session_finish(struct session *session);

static inline bool session_is_open(const struct session *session) {
	return session->events.fd >= 0;
}

/* One silent attempt. */
bool session_open(struct session *session);

/* The answer's line, which lasts until the next request. NULL if the daemon went away. */
const char *session_ask_text(struct session *session, const char *json, size_t bytes);

/* The same, parsed. The caller deletes it. */
cJSON *session_ask(struct session *session, const char *json, size_t bytes);

/* Call when the events' descriptor is readable, and then take them with session_next_event. */
void session_receive(struct session *session);

/* NULL when no more have arrived. The caller deletes it. */
cJSON *session_next_event(struct session *session);
