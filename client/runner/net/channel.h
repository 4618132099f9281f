#pragma once

#include <cJSON.h>

#include "client/connection/link.h"
#include "client/runner/base/loop.h"

/* The runner's connection to the daemon. It waits for nothing, and reconnects by itself. */
struct channel {
	struct loop *loop;
	struct link *link;
	const char *events;
	struct bufferevent *stream; /* NULL while the daemon is away. */
	struct list requests;       /* Those that are not answered yet, oldest first. */
	size_t unanswered;
	struct list listeners;
	struct timer retry;
};

/* Any of the functions may be NULL. None may remove another listener. */
struct channel_listener {
	void (*opened)(void *owner); /* The daemon may be a new one, which knows nothing. */
	void (*closed)(void *owner);
	void (*event)(void *owner, const cJSON *event);
	void *owner;
	struct list link;
};

/* Whoever sends commands and wants their replies. One whose daemon goes away gets none. */
struct channel_sender {
	void (*answered)(void *owner, const cJSON *reply);
	void *owner;
	int unanswered;
};

/* `events` is a list as for `subscribe`, and must outlive the channel. */
void channel_init(struct channel *channel, struct loop *loop, struct link *link,
                  const char *events);
void channel_subscribe(struct channel *channel, const char *events);

/* Gives the daemon a moment to take what is still unsent. */
void channel_finish(struct channel *channel);

/* Takes over the link's connection, and from then on keeps one open. */
void channel_open(struct channel *channel);

static inline bool channel_is_open(const struct channel *channel) {
	return channel->stream;
}

static inline bool channel_is_idle(const struct channel *channel) {
	return list_empty(&channel->requests);
}

/* Stop listening with list_remove on its `link`. */
void channel_listen(struct channel *channel, struct channel_listener *listener);

/* `sender` may be NULL. While the daemon is away, the command is dropped. */
void channel_send(struct channel *channel, const cJSON *command, struct channel_sender *sender);

/* The sender gets no replies to what it has sent so far. Call it before a sender is freed. */
void channel_forget(struct channel *channel, struct channel_sender *sender);
