#pragma once

#include "commands/session.h"
#include "server/inbox.h"
#include "server/outbox.h"
#include "server/server.h"

/* One client. It frees itself once all that the client sent is carried out and answered, and it
 * awaits no event. */
struct connection {
	struct server *server;
	struct list link;
	int fd;
	bool closing; /* It only waits for the scene lock, to let go of its declarations. */
	struct event *readable, *writable, *patience;
	struct task task;
	struct inbox inbox;
	struct outbox outbox;
	struct session session;
};

/* Takes over the descriptor, unless it returns false. */
bool connection_create(struct server *server, int fd);

/* Sends what can be sent without waiting, and closes. */
void connection_destroy(struct connection *connection);

void connection_send_event(struct connection *connection, const struct buffer *line);

/* The client has closed its end, so nothing more can reach it. */
void connection_hang_up(struct connection *connection);

/* What the client has sent so far is still carried out, but it can send no more. */
void connection_stop_reading(struct connection *connection);

/* Whether it has nothing left to carry out. */
bool connection_is_spent(const struct connection *connection);
