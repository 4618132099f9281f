#pragma once

#include <cJSON.h>

#include "client/link.h"

/* The two connections to the daemon. Failing on either closes both. */
struct channel {
	struct link *requests;
	struct link events;
	int cancel; /* While this descriptor is readable, nothing is waited for. */
};

void channel_init(struct channel *channel, struct link *link, int cancel);
void channel_finish(struct channel *channel);

static inline bool channel_is_open(const struct channel *channel) {
	return channel->events.fd >= 0;
}

/* One silent attempt. */
bool channel_open(struct channel *channel);

/* The answer's line, which lasts until the next request. NULL if the daemon went away. */
const char *channel_ask_text(struct channel *channel, const char *json, size_t bytes);

/* The same, parsed. The caller deletes it. */
cJSON *channel_ask(struct channel *channel, const char *json, size_t bytes);

/* Call when the events' descriptor is readable, and then take them with channel_next_event. */
void channel_receive(struct channel *channel);

/* NULL when no more have arrived. The caller deletes it. */
cJSON *channel_next_event(struct channel *channel);
