#pragma once

#include <cJSON.h>

#include "client/runner/base/loop.h"
#include "protocol/buffer.h"

/* All the runner's HTTP requests, which share their connections. libcurl starts with the first. */
struct http_client {
	struct loop *loop;
	void *multi;
	struct timer timer;
};

struct http_options {
	const char *url;
	/* A source's settings, which may have `header` (an array), `token`, `user`, `password`, `ca`.
	 */
	const cJSON *access;
	const char *body, *content_type; /* With a body it is a POST, which follows no redirect. */
	const char *validator;           /* From an earlier response: the server may answer 304. */
	double timeout_seconds;
	size_t limit_bytes; /* Of the body, after it is decompressed. */
};

struct http_response {
	/* NULL if the status is 2xx or 304. Otherwise the cause in words, with nothing secret in it. */
	const char *failure;
	long status;               /* 0 if there was no answer. */
	const struct buffer *body; /* Also of an error. A NUL follows it. */
	const char *content_type;  /* May be NULL, like the next. */
	const char *validator;
	double retry_seconds; /* What Retry-After asks for, or 0. */
};

typedef void http_done_fn(void *owner, const struct http_response *response);

void http_client_init(struct http_client *client, struct loop *loop);
void http_client_finish(struct http_client *client);

/* Copies the options. `done` is called once, from the loop, and the request is gone after that. */
struct http_request *http_start(struct http_client *client, const struct http_options *options,
                                http_done_fn *done, void *owner);

/* `done` is not called. Takes NULL. */
void http_cancel(struct http_request *request);
