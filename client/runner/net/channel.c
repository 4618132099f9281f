#include "client/runner/net/channel.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/runner/base/memory.h"
#include "protocol/json.h"
#include "protocol/limits.h"

#define RETRY_SECONDS 0.5
#define FLUSH_MILLISECONDS 200
/* A daemon that falls this far behind is stopped. The whole screen is sent again when it reads. */
#define MAX_UNSENT_BYTES (2 * (size_t)LIMIT_LINE_BYTES)
#define MAX_UNANSWERED 100000

struct request {
	struct channel_sender *sender;
	struct list link;
};

#define channel_for_each_listener(item, channel) \
	list_for_each(struct channel_listener, item, &(channel)->listeners, link)

/* Returns its sender, which may be NULL. */
static struct channel_sender *take_oldest(struct channel *channel) {
	struct request *request =
		CONTAINER_OF(list_take_first(&channel->requests), struct request, link);
	struct channel_sender *sender = request->sender;
	free(request);
	channel->unanswered--;
	if (sender) {
		sender->unanswered--;
	}
	return sender;
}

static void drop_stream(struct channel *channel) {
	if (channel->stream) {
		bufferevent_free(channel->stream);
	}
	channel->stream = NULL;
	link_close(channel->link);
	while (channel->unanswered) {
		take_oldest(channel);
	}
}

static void lose(struct channel *channel) {
	drop_stream(channel);
	report(STATUS_NO_DAEMON, "the daemon went away; waiting for it");
	timer_start_real(&channel->retry, RETRY_SECONDS);
	channel_for_each_listener(listener, channel) {
		if (listener->closed) {
			listener->closed(listener->owner);
		}
	}
}

static void take_line(struct channel *channel, const cJSON *line) {
	if (json_member(line, "event")) {
		channel_for_each_listener(listener, channel) {
			if (listener->event) {
				listener->event(listener->owner, line);
			}
		}
		return;
	}
	struct channel_sender *sender = channel->unanswered ? take_oldest(channel) : NULL;
	if (sender) {
		sender->answered(sender->owner, line);
	}
}

static void handle_input(struct bufferevent *stream, void *data) {
	for (char *text; (text = evbuffer_readln(bufferevent_get_input(stream), NULL, EVBUFFER_EOL_LF));
	     free(text)) {
		cJSON *line = cJSON_Parse(text);
		const char *event = json_string(line, "event");
		/* Replies are matched by their order, which is lost once the daemon has dropped some. */
		bool has_gap = event && strcmp(event, "dropped") == 0;
		if (!has_gap) {
			take_line(data, line);
		}
		cJSON_Delete(line);
		if (has_gap) {
			free(text);
			lose(data);
			return;
		}
	}
}

static void handle_end(struct bufferevent *stream, short what, void *data) {
	lose(data);
}

void channel_send(struct channel *channel, const cJSON *command, struct channel_sender *sender) {
	if (!channel->stream) {
		return;
	}
	struct evbuffer *output = bufferevent_get_output(channel->stream);
	if (evbuffer_get_length(output) > MAX_UNSENT_BYTES || channel->unanswered > MAX_UNANSWERED) {
		bufferevent_trigger_event(channel->stream, BEV_EVENT_ERROR, BEV_TRIG_DEFER_CALLBACKS);
		return;
	}
	struct buffer text = {0};
	json_write(&text, NULL, command);
	buffer_append(&text, "\n", 1);
	evbuffer_add(output, memory_check(text.failed ? NULL : text.data), text.length);
	buffer_finish(&text);
	struct request *request = memory_allocate(sizeof *request);
	request->sender = sender;
	list_append(&channel->requests, &request->link);
	channel->unanswered++;
	if (sender) {
		sender->unanswered++;
	}
}

void channel_forget(struct channel *channel, struct channel_sender *sender) {
	for (struct list *link = channel->requests.prev; sender->unanswered; link = link->prev) {
		struct request *request = CONTAINER_OF(link, struct request, link);
		if (request->sender == sender) {
			request->sender = NULL;
			sender->unanswered--;
		}
	}
}

void channel_subscribe(struct channel *channel, const char *events) {
	cJSON *command = cJSON_CreateObject();
	json_set_string(command, "op", "subscribe");
	json_set_string(command, "events", events);
	channel->events = events;
	channel_send(channel, command, NULL);
	cJSON_Delete(command);
}

void channel_open(struct channel *channel) {
	channel->stream =
		memory_check(bufferevent_socket_new(channel->loop->base, channel->link->fd, 0));
	bufferevent_setcb(channel->stream, handle_input, NULL, handle_end, channel);
	bufferevent_set_max_single_write(channel->stream, 1 << 20);
	bufferevent_enable(channel->stream, EV_READ);
	channel_subscribe(channel, channel->events);
	channel_for_each_listener(listener, channel) {
		if (listener->opened) {
			listener->opened(listener->owner);
		}
	}
}

static void retry(void *owner) {
	struct channel *channel = owner;
	if (link_try(channel->link)) {
		channel_open(channel);
	} else {
		timer_start_real(&channel->retry, RETRY_SECONDS);
	}
}

void channel_init(struct channel *channel, struct loop *loop, struct link *link,
                  const char *events) {
	*channel = (struct channel){loop, link, events};
	list_init(&channel->requests);
	list_init(&channel->listeners);
	timer_init(&channel->retry, loop, retry, channel);
}

void channel_finish(struct channel *channel) {
	struct evbuffer *output = channel->stream ? bufferevent_get_output(channel->stream) : NULL;
	if (output) {
		evbuffer_unfreeze(output, true);
	}
	while (output && evbuffer_get_length(output) &&
	       poll(&(struct pollfd){channel->link->fd, POLLOUT}, 1, FLUSH_MILLISECONDS) > 0 &&
	       evbuffer_write(output, channel->link->fd) > 0) {
	}
	drop_stream(channel);
	timer_finish(&channel->retry);
}

void channel_listen(struct channel *channel, struct channel_listener *listener) {
	list_append(&channel->listeners, &listener->link);
}
