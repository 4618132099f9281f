#include "client/run/session.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "client/reply.h"

#define KEPT_INPUT_BYTES (256 << 10)

void session_init(struct session *session, struct link *link, int cancel) {
	*session = (struct session){.requests = link, .events = *link, .cancel = cancel};
	session->events.fd = -1;
	session->events.input = (struct buffer){0};
}

void session_finish(struct session *session) {
	link_finish(&session->events);
}

static bool is_cancelled(const struct session *session) {
	return poll(&(struct pollfd){session->cancel, POLLIN}, 1, 0) > 0;
}

static void lose(struct session *session) {
	if (session_is_open(session) && !is_cancelled(session)) {
		report(STATUS_DONE, "the daemon went away; waiting for it");
	}
	link_close(session->requests);
	link_close(&session->events);
}

bool session_open(struct session *session) {
	static const char subscribe[] = "{\"op\":\"subscribe\",\"events\":[\"tap\"]}";
	if (link_try(session->requests) && link_try(&session->events) &&
	    link_write_line(&session->events, subscribe, sizeof subscribe - 1)) {
		return true;
	}
	link_close(session->requests);
	link_close(&session->events);
	return false;
}

static bool await(const struct session *session, short condition) {
	struct pollfd ready[] = {{session->requests->fd, condition}, {session->cancel, POLLIN}};
	double timeout = session->requests->timeout_seconds;
	return poll(ready, 2,
	            link_milliseconds_until(timeout ? link_clock_seconds() + timeout : INFINITY)) > 0 &&
	       !ready[1].revents;
}

static bool send_all(const struct session *session, const char *data, size_t bytes) {
	while (bytes) {
		ssize_t count = send(session->requests->fd, data, bytes, MSG_NOSIGNAL);
		if (count >= 0) {
			data += count;
			bytes -= count;
		} else if (errno != EAGAIN || !await(session, POLLOUT)) {
			return false;
		}
	}
	return true;
}

/* The last answer may have been a large dump. */
static void drop_input(struct link *link) {
	link->start = link->scanned = 0;
	buffer_reset(&link->input, KEPT_INPUT_BYTES);
}

const char *session_ask_text(struct session *session, const char *json, size_t bytes) {
	struct link *link = session->requests;
	const char *line = NULL;
	drop_input(link);
	if (session_is_open(session) && send_all(session, json, bytes) && send_all(session, "\n", 1)) {
		while (!(line = link_take_line(link)) && await(session, POLLIN) && link_receive(link)) {
		}
	}
	if (!line) {
		lose(session);
	}
	return line;
}

cJSON *session_ask(struct session *session, const char *json, size_t bytes) {
	const char *line = session_ask_text(session, json, bytes);
	cJSON *reply = line ? reply_parse(line) : NULL;
	if (!reply) {
		lose(session);
	}
	return reply;
}

void session_receive(struct session *session) {
	if (session_is_open(session) && !link_receive(&session->events)) {
		lose(session);
	}
}

cJSON *session_next_event(struct session *session) {
	const char *line = link_take_line(&session->events);
	return line ? reply_parse(line) : NULL;
}
