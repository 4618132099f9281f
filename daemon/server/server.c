#include "server/server.h"

#include <errno.h>
#include <event2/event.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "server/connection.h"

#define ACCEPTS_PER_TURN 16
#define RETRY_MICROSECONDS 100000

static void turn_away(struct server *server, int fd, const struct error *error) {
	log_warning("turned a client away: %s", error->message);
	struct request request;
	request_init(&request, server->host->budget);
	request_add_error(&request, error, NO_INDEX);
	const struct buffer *reply = request_reply(&request);
	send(fd, reply->data, reply->length, MSG_NOSIGNAL);
	request_finish(&request);
	close(fd);
}

static void admit(struct server *server, int fd) {
	struct error error;
	struct rlimit files;
	if (server->connection_count == LIMIT_CLIENTS) {
		error_set(&error, ERROR_LIMIT, NULL, "past the limit of %d clients", LIMIT_CLIENTS);
	} else if (!descriptor_leaves_room(fd) && getrlimit(RLIMIT_NOFILE, &files) == 0) {
		error_set(&error, ERROR_LIMIT, NULL, "scanoutd is at its limit of %llu open files",
		          (unsigned long long)files.rlim_cur);
	} else if (connection_create(server, fd)) {
		return;
	} else {
		error_no_memory(&error);
	}
	turn_away(server, fd, &error);
}

/* False when no more can be accepted now. */
static bool accept_one(struct server *server) {
	int fd = accept4(server->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	if (fd >= 0) {
		admit(server, fd);
	} else if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED) {
		/* The client stays in the backlog, so the listener stays readable: rest, or spin. */
		log_warning("cannot accept a client yet: %s", strerror(errno));
		event_del(server->acceptable);
		evtimer_add(server->retry, &(struct timeval){.tv_usec = RETRY_MICROSECONDS});
	}
	return fd >= 0;
}

static void handle_acceptable(evutil_socket_t fd, short what, void *data) {
	for (int i = 0; i < ACCEPTS_PER_TURN && accept_one(data); i++) {
	}
}

static void handle_retry(evutil_socket_t fd, short what, void *data) {
	server_start(data);
}

static void handle_hangup(evutil_socket_t fd, short what, void *data) {
	struct epoll_event event;
	if (epoll_wait(fd, &event, 1, 0) == 1) {
		connection_hang_up(event.data.ptr);
	}
}

bool server_init(struct server *server, struct event_base *loop, struct scheduler *scheduler,
                 struct host *host, int fd) {
	*server = (struct server){
		.loop = loop,
		.scheduler = scheduler,
		.host = host,
		.fd = fd,
		.acceptable = event_new(loop, fd, EV_READ | EV_PERSIST, handle_acceptable, server),
		.retry = evtimer_new(loop, handle_retry, server),
	};
	list_init(&server->connections);
	if ((server->hangups = epoll_create1(EPOLL_CLOEXEC)) >= 0) {
		server->hung_up =
			event_new(loop, server->hangups, EV_READ | EV_PERSIST, handle_hangup, NULL);
	}
	return server->acceptable && server->retry && server->hung_up &&
	       event_add(server->hung_up, NULL) == 0;
}

void server_start(struct server *server) {
	event_add(server->acceptable, NULL);
}

void server_finish(struct server *server) {
	if (!server->loop) {
		return;
	}
	list_for_each(struct connection, connection, &server->connections, link) {
		connection_destroy(connection);
	}
	if (server->acceptable) {
		event_free(server->acceptable);
	}
	if (server->retry) {
		event_free(server->retry);
	}
	if (server->hung_up) {
		event_free(server->hung_up);
	}
	if (server->hangups >= 0) {
		close(server->hangups);
	}
}

void server_drain(struct server *server, void (*drained)(struct server *server)) {
	/* A client that wrote and closed may still be in the backlog. */
	while (server->connection_count < LIMIT_CLIENTS && accept_one(server)) {
	}
	event_del(server->acceptable);
	evtimer_del(server->retry);
	list_for_each(struct connection, connection, &server->connections, link) {
		connection_stop_reading(connection);
	}
	server->stopping = true;
	server->drained = drained;
	server_check_drained(server);
}

void server_check_drained(struct server *server) {
	void (*drained)(struct server *) = server->drained;
	if (!drained) {
		return;
	}
	list_for_each(struct connection, connection, &server->connections, link) {
		if (!connection_is_spent(connection)) {
			return;
		}
	}
	server->drained = NULL;
	drained(server);
}

static struct buffer event_line(struct server *server, const char *name,
                                const struct buffer *members) {
	struct buffer line = budget_buffer_with_reserve(server->host->budget);
	json_open(&line, NULL, '{');
	json_put_string(&line, "event", name);
	json_put_raw(&line, NULL, members->data, members->length);
	buffer_append_text(&line, "}\n");
	line.failed |= members->failed;
	return line;
}

bool server_has_subscriber(const struct server *server, enum event_kind kind) {
	list_for_each(struct connection, connection, &server->connections, link) {
		if (connection->session.preferences.events & 1u << kind) {
			return true;
		}
	}
	return false;
}

void server_send_event(struct server *server, enum event_kind kind, const struct buffer *members) {
	struct buffer line = event_line(server, fields[F_EVENTS].keywords[kind], members);
	list_for_each(struct connection, connection, &server->connections, link) {
		if (connection->session.preferences.events & 1u << kind && !line.failed) {
			connection_send_event(connection, &line);
		}
	}
	buffer_finish(&line);
}

void server_send_answer(struct server *server, const void *call, const struct buffer *members) {
	struct buffer line = event_line(server, "answer", members);
	if (!line.failed) {
		connection_send_event(CONTAINER_OF(call, struct connection, session.call), &line);
	}
	buffer_finish(&line);
}

bool server_watch_hangup(struct server *server, struct connection *connection) {
	struct epoll_event event = {EPOLLONESHOT, {.ptr = connection}};
	return epoll_ctl(server->hangups, EPOLL_CTL_ADD, connection->fd, &event) == 0 ||
	       errno == EEXIST;
}
