#include "server/connection.h"

#include <event2/event.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "interaction/overlays.h"

/* How long a paused client may go without reading before it counts as write-only. */
#define PATIENCE_SECONDS 2

/* Why a turn ended. */
enum stop {
	STOP_FOR_TIME,
	STOP_FOR_INPUT,
	STOP_FOR_READER,
	STOP_FOR_WAKE,
	STOP_AT_END,
};

static void watch(struct event *event, bool wanted) {
	if (wanted) {
		event_add(event, NULL);
	} else {
		event_del(event);
	}
}

static void flush(struct connection *connection) {
	if (outbox_flush(&connection->outbox, connection->fd)) {
		evtimer_del(connection->patience);
	}
	watch(connection->writable, outbox_backlog(&connection->outbox));
}

static bool must_pause(struct connection *connection) {
	if (!outbox_is_full(&connection->outbox)) {
		return false;
	}
	flush(connection);
	return outbox_is_full(&connection->outbox);
}

static void send_reply(struct connection *connection) {
	struct buffer *reply = connection->outbox.gone ? NULL : session_reply(&connection->session);
	if (reply) {
		outbox_take(&connection->outbox, reply);
	}
	session_next(&connection->session);
}

/* Gives the session its next line. If there is none to give, says why. */
static bool take_line(struct connection *connection, enum stop *stop) {
	const char *line;
	size_t length;
	struct error error;
	enum inbox_status status = inbox_peek(&connection->inbox, &line, &length, &error);
	if (status == INBOX_EMPTY || status == INBOX_ENDED) {
		*stop = status == INBOX_EMPTY ? STOP_FOR_INPUT : STOP_AT_END;
		return false;
	}
	if (status == INBOX_REFUSED) {
		session_refuse(&connection->session, &error);
		return true;
	}
	if (must_pause(connection)) {
		*stop = STOP_FOR_READER;
		return false;
	}
	if (session_take(&connection->session, line, length) == PROGRESS_WAIT) {
		*stop = STOP_FOR_WAKE;
		return false;
	}
	inbox_drop(&connection->inbox);
	return true;
}

static enum stop serve(struct connection *connection, double deadline) {
	struct session *session = &connection->session;
	do {
		enum stop stop;
		if (!session_has_line(session) && !take_line(connection, &stop)) {
			if (stop == STOP_FOR_INPUT && inbox_expects_more(&connection->inbox) &&
			    inbox_fill(&connection->inbox, connection->fd)) {
				continue;
			}
			return stop;
		}
		enum progress progress = session_run(session, deadline);
		if (progress != PROGRESS_DONE) {
			return progress == PROGRESS_MORE ? STOP_FOR_TIME : STOP_FOR_WAKE;
		}
		send_reply(connection);
	} while (clock_now() < deadline);
	return STOP_FOR_TIME;
}

/* A client that has ended its input, as `echo | socat` does, may still be reading. */
static bool stays_for_events(struct connection *connection) {
	struct server *server = connection->server;
	const struct session *session = &connection->session;
	bool listens = session->preferences.events ||
	               overlays_owe_answer(server->host->interaction, &session->call);
	return listens && !connection->outbox.gone && server_watch_hangup(server, connection);
}

/* While the daemon stops, it ends connections itself, and the last frame must not blame clients. */
static void close_when_free(struct connection *connection) {
	connection->closing = true;
	if (connection->server->stopping || session_let_go(&connection->session) == PROGRESS_DONE) {
		connection_destroy(connection);
	}
}

static void take_turn(struct task *task, double deadline) {
	struct connection *connection = CONTAINER_OF(task, struct connection, task);
	struct server *server = connection->server;
	if (connection->closing) {
		close_when_free(connection);
		server_check_drained(server);
		return;
	}
	enum stop stop = serve(connection, deadline);
	session_rest(&connection->session);
	flush(connection);
	watch(connection->readable, stop == STOP_FOR_INPUT);
	bool paused = stop == STOP_FOR_READER && outbox_is_full(&connection->outbox);
	if (paused && !evtimer_pending(connection->patience, NULL)) {
		evtimer_add(connection->patience, &(struct timeval){.tv_sec = PATIENCE_SECONDS});
	} else if (stop == STOP_FOR_TIME || (stop == STOP_FOR_READER && !paused)) {
		task_wake(task);
	} else if (stop == STOP_AT_END && !outbox_backlog(&connection->outbox) &&
	           !stays_for_events(connection)) {
		close_when_free(connection);
	}
	server_check_drained(server);
}

static void handle_readable(evutil_socket_t fd, short what, void *data) {
	struct connection *connection = data;
	if (inbox_fill(&connection->inbox, fd)) {
		task_run(&connection->task);
	}
}

static void handle_writable(evutil_socket_t fd, short what, void *data) {
	struct connection *connection = data;
	flush(connection);
	task_wake(&connection->task);
}

/* A socket turns writable only when it is nearly empty, so a slow reader gets one more try. */
static void handle_patience(evutil_socket_t fd, short what, void *data) {
	struct connection *connection = data;
	if (!outbox_flush(&connection->outbox, connection->fd)) {
		outbox_give_up(&connection->outbox);
	}
	task_wake(&connection->task);
}

static void free_events(struct connection *connection) {
	struct event *events[] = {connection->readable, connection->writable, connection->patience};
	for (size_t i = 0; i < ARRAY_LENGTH(events); i++) {
		if (events[i]) {
			event_free(events[i]);
		}
	}
}

bool connection_create(struct server *server, int fd) {
	struct connection *connection = calloc(1, sizeof *connection);
	if (!connection) {
		return false;
	}
	connection->server = server;
	connection->fd = fd;
	connection->readable =
		event_new(server->loop, fd, EV_READ | EV_PERSIST, handle_readable, connection);
	connection->writable =
		event_new(server->loop, fd, EV_WRITE | EV_PERSIST, handle_writable, connection);
	connection->patience = evtimer_new(server->loop, handle_patience, connection);
	if (!connection->readable || !connection->writable || !connection->patience ||
	    event_add(connection->readable, NULL) < 0 ||
	    !inbox_init(&connection->inbox, server->host->budget)) {
		free_events(connection);
		free(connection);
		return false;
	}
	task_init(&connection->task, server->scheduler, take_turn);
	outbox_init(&connection->outbox, server->host->budget);
	session_init(&connection->session, server->host, &connection->task);
	connection->session.call.has_client = true;
	connection->session.call.descriptor = &connection->inbox.descriptor;
	list_append(&server->connections, &connection->link);
	server->connection_count++;
	return true;
}

void connection_destroy(struct connection *connection) {
	if (connection->session.phase == SESSION_QUITTING) {
		send_reply(connection);
	}
	outbox_flush(&connection->outbox, connection->fd);
	list_remove(&connection->link);
	connection->server->connection_count--;
	session_finish(&connection->session);
	outbox_finish(&connection->outbox);
	inbox_finish(&connection->inbox);
	task_finish(&connection->task);
	free_events(connection);
	close(connection->fd);
	free(connection);
}

void connection_send_event(struct connection *connection, const struct buffer *line) {
	outbox_add(&connection->outbox, line->data, line->length);
	task_wake(&connection->task);
}

void connection_hang_up(struct connection *connection) {
	connection->outbox.gone = true;
	task_wake(&connection->task);
}

void connection_stop_reading(struct connection *connection) {
	shutdown(connection->fd, SHUT_RD);
}

bool connection_is_spent(const struct connection *connection) {
	const struct inbox *inbox = &connection->inbox;
	enum session_phase phase = connection->session.phase;
	return phase == SESSION_QUITTING ||
	       (phase == SESSION_IDLE && inbox->ended && inbox->start == inbox->buffer.length);
}
