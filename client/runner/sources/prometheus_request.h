#pragma once

#include "client/runner/sources/source.h"

/* Requests to Prometheus's API. They take turns, so that a server has few to answer at a time. */
struct prometheus_request {
	struct source *source;
	char *url, *body; /* `body` is NULL for a GET. */
	void (*done)(struct prometheus_request *request, const struct http_response *response);
	struct http_request *transfer; /* NULL while it waits. */
	bool server_answers;           /* It has answered another request since this one started. */
	struct list link;
};

/* Appends NAME=VALUE to a form. */
void form_add(struct buffer *form, const char *name, const char *value, size_t length);
void form_add_number(struct buffer *form, const char *name, double number);

void prometheus_request_init(struct prometheus_request *request, struct source *source,
                             void (*done)(struct prometheus_request *request,
                                          const struct http_response *response));

/* Asks the source's server for /api/v1/PATH, and finishes the form. `done` comes from the loop. */
void prometheus_request_send(struct prometheus_request *request, const char *path,
                             struct buffer *form, bool is_post);

/* Harmless if it is not under way. `done` is not called. */
void prometheus_request_cancel(struct prometheus_request *request);
