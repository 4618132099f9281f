#include <stdlib.h>

#include "client/runner/base/memory.h"
#include "client/runner/net/http.h"
#include "client/runner/net/url.h"
#include "client/runner/without/without.h"

#define FAILURE NEEDS_SWITCH("addresses", "HTTP")

struct http_request {
	http_done_fn *done;
	void *owner;
	struct timer timer;
};

bool url_parse(struct url *url, const char *text, struct fault *fault) {
	*url = (struct url){0};
	return fault_at(fault, 0, FAILURE);
}

char *url_topic(const struct url *url, struct fault *fault) {
	fault_at(fault, 0, FAILURE);
	return NULL;
}

void http_client_init(struct http_client *client, struct loop *loop) {
	client->loop = loop;
}

void http_client_finish(struct http_client *client) {
}

void http_cancel(struct http_request *request) {
	if (request) {
		timer_finish(&request->timer);
		free(request);
	}
}

static void fail(void *owner) {
	struct http_request *request = owner;
	request->done(request->owner,
	              &(struct http_response){FAILURE, .body = &(struct buffer){.data = ""}});
	http_cancel(request);
}

struct http_request *http_start(struct http_client *client, const struct http_options *options,
                                http_done_fn *done, void *owner) {
	struct http_request *request = memory_allocate(sizeof *request);
	*request = (struct http_request){done, owner};
	timer_init(&request->timer, client->loop, fail, request);
	timer_start(&request->timer, 0);
	return request;
}
