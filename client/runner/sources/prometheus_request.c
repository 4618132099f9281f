#include "client/runner/sources/prometheus_request.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "protocol/json.h"
#include "protocol/number.h"

#define MAX_IN_FLIGHT 4 /* For each server. */
#define ANSWER_BYTES (16 << 20)
#define DEFAULT_TIMEOUT_SECONDS 30

void form_add(struct buffer *form, const char *name, const char *value, size_t length) {
	buffer_append_text(form, form->length ? "&" : "");
	buffer_append_text(form, name);
	buffer_append_text(form, "=");
	for (const char *at = value; at < value + length; at++) {
		char escape[4];
		bool is_plain = isalnum((unsigned char)*at) || strchr("-._", *at);
		snprintf(escape, sizeof escape, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
		buffer_append_text(form, escape);
	}
}

void form_add_number(struct buffer *form, const char *name, double number) {
	char text[NUMBER_TEXT_BYTES];
	number_format(text, number);
	form_add(form, name, text, strlen(text));
}

void prometheus_request_init(struct prometheus_request *request, struct source *source,
                             void (*done)(struct prometheus_request *request,
                                          const struct http_response *response)) {
	*request = (struct prometheus_request){source, .done = done};
	list_init(&request->link);
}

static bool share_server(const struct source *a, const struct source *b) {
	return strcmp(json_string(a->settings, "url"), json_string(b->settings, "url")) == 0;
}

/* The list starts with the requests that run, and the rest wait in order. */
static struct prometheus_request *first_waiting(const struct source *source) {
	list_for_each(struct prometheus_request, other, &source->all->waiting_queries, link) {
		if (!other->transfer && share_server(source, other->source)) {
			return other;
		}
	}
	return NULL;
}

static int count_running(const struct source *source) {
	int count = 0;
	list_for_each(struct prometheus_request, other, &source->all->waiting_queries, link) {
		if (!other->transfer) {
			break;
		}
		count += share_server(source, other->source);
	}
	return count;
}

static void forget(struct prometheus_request *request) {
	list_remove(&request->link);
	free(request->url);
	free(request->body);
	request->url = request->body = NULL;
	request->transfer = NULL;
}

static void start_waiting(const struct source *source);

static void take_response(void *owner, const struct http_response *response) {
	struct prometheus_request *request = owner;
	struct source *source = request->source;
	list_for_each(struct prometheus_request, other, &source->all->waiting_queries, link) {
		if (!other->transfer) {
			break;
		}
		other->server_answers |= response->status && share_server(source, other->source);
	}
	/* Those that wait for a server that is silent, or that asks for a pause, need not each try it.
	 */
	bool fails_all = response->failure && (!request->server_answers || response->retry_seconds);
	struct list failed;
	list_init(&failed);
	for (struct prometheus_request *other; fails_all && (other = first_waiting(source));) {
		list_remove(&other->link);
		list_append(&failed, &other->link);
	}
	for (;; request = CONTAINER_OF(failed.next, struct prometheus_request, link)) {
		forget(request);
		request->done(request, response);
		if (list_empty(&failed)) {
			break;
		}
	}
	start_waiting(source);
}

static void start(struct prometheus_request *request) {
	struct source *source = request->source;
	struct http_options options = {
		.url = request->url,
		.access = source->settings,
		.body = request->body,
		.content_type = request->body ? "application/x-www-form-urlencoded" : NULL,
		.timeout_seconds = json_member(source->settings, "timeout") ? source->timeout_seconds
	                                                                : DEFAULT_TIMEOUT_SECONDS,
		.limit_bytes = ANSWER_BYTES,
	};
	list_remove(&request->link);
	list_append(source->all->waiting_queries.next, &request->link);
	request->server_answers = false;
	request->transfer = http_start(&source->all->http, &options, take_response, request);
}

static void start_waiting(const struct source *source) {
	for (struct prometheus_request *next;
	     count_running(source) < MAX_IN_FLIGHT && (next = first_waiting(source));) {
		start(next);
	}
}

void prometheus_request_send(struct prometheus_request *request, const char *path,
                             struct buffer *form, bool is_post) {
	const char *server = json_string(request->source->settings, "url");
	int length = (int)strlen(server);
	length -= length && server[length - 1] == '/';
	buffer_append(form, "", 1);
	const char *text = memory_check(form->failed ? NULL : form->data);
	request->url = text_format("%.*s/api/v1/%s%s%s", length, server, path, is_post ? "" : "?",
	                           is_post ? "" : text);
	request->body = is_post ? text_copy(text) : NULL;
	buffer_finish(form);
	list_append(&request->source->all->waiting_queries, &request->link);
	start_waiting(request->source);
}

void prometheus_request_cancel(struct prometheus_request *request) {
	bool was_running = request->transfer;
	http_cancel(request->transfer);
	forget(request);
	if (was_running) {
		start_waiting(request->source);
	}
}
