#include "client/run/channel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

#include "client/reply.h"

#define KEPT_INPUT_BYTES (256 << 10)

void channel_init(struct channel *channel, struct link *link, int cancel) {
	*channel = (struct channel){.requests = link, .events = *link, .cancel = cancel};
	channel->events.fd = -1;
	channel->events.input = (struct buffer){0};
}

void channel_finish(struct channel *channel) {
	link_finish(&channel->events);
}

static bool is_cancelled(const struct channel *channel) {
	return poll(&(struct pollfd){channel->cancel, POLLIN}, 1, 0) > 0;
}

static void lose(struct channel *channel) {
	if (channel_is_open(channel) && !is_cancelled(channel)) {
		report(STATUS_DONE, "the daemon went away; waiting for it");
	}
	link_close(channel->requests);
	link_close(&channel->events);
}

bool channel_open(struct channel *channel) {
	static const char subscribe[] = "{\"op\":\"subscribe\",\"events\":[\"tap\",\"change\"]}";
	if (link_try(channel->requests) && link_try(&channel->events) &&
	    link_write_line(&channel->events, subscribe, sizeof subscribe - 1)) {
		return true;
	}
	link_close(channel->requests);
	link_close(&channel->events);
	return false;
}

static bool await(const struct channel *channel, short condition) {
	struct pollfd ready[] = {{channel->requests->fd, condition}, {channel->cancel, POLLIN}};
	double timeout = channel->requests->timeout_seconds;
	return poll(ready, 2,
	            link_milliseconds_until(timeout ? link_clock_seconds() + timeout : INFINITY)) > 0 &&
	       !ready[1].revents;
}

static bool send_all(const struct channel *channel, const char *data, size_t bytes) {
	while (bytes) {
		ssize_t count = send(channel->requests->fd, data, bytes, MSG_NOSIGNAL);
		if (count >= 0) {
			data += count;
			bytes -= count;
		} else if (errno != EAGAIN || !await(channel, POLLOUT)) {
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

const char *channel_ask_text(struct channel *channel, const char *json, size_t bytes) {
	struct link *link = channel->requests;
	const char *line = NULL;
	drop_input(link);
	if (channel_is_open(channel) && send_all(channel, json, bytes) && send_all(channel, "\n", 1)) {
		while (!(line = link_take_line(link)) && await(channel, POLLIN) && link_receive(link)) {
		}
	}
	if (!line) {
		lose(channel);
	}
	return line;
}

cJSON *channel_ask(struct channel *channel, const char *json, size_t bytes) {
	const char *line = channel_ask_text(channel, json, bytes);
	cJSON *reply = line ? reply_parse(line) : NULL;
	if (!reply) {
		lose(channel);
	}
	return reply;
}

void channel_receive(struct channel *channel) {
	if (channel_is_open(channel) && !link_receive(&channel->events)) {
		lose(channel);
	}
}

cJSON *channel_next_event(struct channel *channel) {
	const char *line = link_take_line(&channel->events);
	return line ? reply_parse(line) : NULL;
}
