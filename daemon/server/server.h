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
	struct list connections;
	size_t connection_count;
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

/* An event's line: open it, add its members with json_writer.h, and send it to its subscribers. */
struct event_line {
	enum event_kind kind;
	struct buffer json;
};

struct event_line server_open_event(struct server *server, enum event_kind kind);
void server_send_event(struct server *server, struct event_line *line);
