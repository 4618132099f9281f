#pragma once

#include "commands/host.h"
#include "protocol/fields.h"

/* Accepts clients, and sends them events. */
struct server {
	struct event_base *loop;
	struct scheduler *scheduler;
	struct host *host;
	int fd;
	struct event *acceptable, *retry;
	/* libevent cannot tell a client that has closed from one that has only ended its input. */
	int hangups;
	struct event *hung_up;
	struct list connections;
	size_t connection_count;
	bool stopping;
	void (*drained)(struct server *server); /* Set while draining. */
};

/* `fd` listens, and stays the caller's. Nobody is accepted before server_start. */
bool server_init(struct server *server, struct event_base *loop, struct scheduler *scheduler,
                 struct host *host, int fd);
void server_start(struct server *server);

/* Closes every connection, and answers those that asked to quit. Safe when all zeros. */
void server_finish(struct server *server);

/* Takes no more input, and calls back once all that was sent before is carried out. */
void server_drain(struct server *server, void (*drained)(struct server *server));

/* For a connection, after each turn. */
void server_check_drained(struct server *server);

/* Sends subscribers an event with these JSON members, unless the buffer has failed. */
bool server_has_subscriber(const struct server *server, enum event_kind kind);
void server_send_event(struct server *server, enum event_kind kind, const struct buffer *members);

/* The same for a dialog's answer, which goes to the connection of that struct call alone. */
void server_send_answer(struct server *server, const void *call, const struct buffer *members);

/* Tells a connection that has nothing more to read when its client has closed altogether. */
struct connection;
bool server_watch_hangup(struct server *server, struct connection *connection);
