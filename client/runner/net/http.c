#include "client/runner/net/http.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/net/failure.h"
#include "client/runner/net/url.h"
#include "protocol/json.h"

#define MAX_REDIRECTS 8
#define MAX_CONNECTIONS_PER_HOST 6L
#define MAX_RETRY_SECONDS 86400

struct http_request {
	struct http_client *client;
	http_done_fn *done;
	void *owner;
	CURL *easy;
	struct curl_slist *headers;
	struct url first; /* The only host that gets the credentials. */
	cJSON *access;
	char *body, *content_type, *validator;
	size_t limit_bytes;
	int redirects;
	struct buffer answer;
	struct timer deadline;
	char failure[FAULT_MESSAGE_BYTES];
};

static void drop_transfer(struct http_request *request) {
	if (request->easy) {
		curl_multi_remove_handle(request->client->multi, request->easy);
		curl_easy_cleanup(request->easy);
	}
	curl_slist_free_all(request->headers);
	request->easy = NULL;
	request->headers = NULL;
	buffer_finish(&request->answer);
}

void http_cancel(struct http_request *request) {
	if (request) {
		drop_transfer(request);
		timer_finish(&request->deadline);
		url_finish(&request->first);
		cJSON_Delete(request->access);
		free(request->body);
		free(request->content_type);
		free(request->validator);
		free(request);
	}
}

static void complete(struct http_request *request, struct http_response *response) {
	*(char *)memory_check(buffer_reserve(&request->answer, 1)) = '\0';
	response->body = &request->answer;
	response->failure = *request->failure ? request->failure : NULL;
	request->done(request->owner, response);
	http_cancel(request);
}

/* Ends the request from the loop, so that its owner is never called from inside its own call. */
static void fail(struct http_request *request, const char *failure) {
	snprintf(request->failure, sizeof request->failure, "%s", failure);
	timer_start(&request->deadline, 0);
}

static void pass_deadline(void *owner) {
	struct http_request *request = owner;
	if (!*request->failure) {
		strcpy(request->failure, "timed out");
	}
	complete(request, &(struct http_response){0});
}

static size_t take_body(char *data, size_t size, size_t count, void *owner) {
	struct http_request *request = owner;
	if (request->answer.length + count > request->limit_bytes) {
		snprintf(request->failure, sizeof request->failure, "the answer is over %zu MiB",
		         request->limit_bytes >> 20);
		return 0;
	}
	buffer_append(&request->answer, data, count);
	return request->answer.failed ? 0 : count;
}

static void add_header(struct http_request *request, const char *start, const char *rest) {
	if (rest && rest[strcspn(rest, "\r\n")]) {
		fail(request, "a header or token has a line break");
	} else if (rest) {
		char *line = text_format("%s%s", start, rest);
		request->headers = memory_check(curl_slist_append(request->headers, line));
		free(line);
	}
}

static void add_credentials(struct http_request *request) {
	const cJSON *access = request->access, *header;
	const char *user = json_string(access, "user"), *password = json_string(access, "password");
	curl_easy_setopt(request->easy, CURLOPT_USERNAME, user ? user : request->first.user);
	curl_easy_setopt(request->easy, CURLOPT_PASSWORD,
	                 password ? password : request->first.password);
	add_header(request, "Authorization: Bearer ", json_string(access, "token"));
	cJSON_ArrayForEach(header, json_member(access, "header")) {
		add_header(request, "", cJSON_GetStringValue(header));
	}
}

static bool has_header(const struct http_request *request, const char *start) {
	const struct curl_slist *header = request->headers;
	while (header && strncasecmp(header->data, start, strlen(start)) != 0) {
		header = header->next;
	}
	return header;
}

/* A host may move a request from its plain port to its secure one, and nowhere else. */
static bool is_trusted(const struct url *first, const struct url *url) {
	bool is_upgrade = first->scheme == URL_HTTP && url->scheme == URL_HTTPS && url->port == 443;
	return strcasecmp(first->host, url->host) == 0 &&
	       (is_upgrade || (first->scheme == url->scheme && first->port == url->port));
}

/* People type spaces in addresses, which libcurl refuses. */
static void set_address(CURL *easy, const struct url *url) {
	struct buffer text = {0};
	buffer_append_text(&text, url->origin);
	for (const char *at = url->path; *at; at++) {
		buffer_append(&text, *at == ' ' ? "%20" : at, *at == ' ' ? 3 : 1);
	}
	buffer_append(&text, "", 1);
	curl_easy_setopt(easy, CURLOPT_URL, text.failed ? "" : text.data);
	buffer_finish(&text);
}

static void start_transfer(struct http_request *request, const struct url *url) {
	CURL *easy = request->easy = memory_check(curl_easy_init());
	set_address(easy, url);
	curl_easy_setopt(easy, CURLOPT_PRIVATE, request);
	curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
	curl_easy_setopt(easy, CURLOPT_WRITEDATA, request);
	curl_easy_setopt(easy, CURLOPT_ACCEPT_ENCODING, "");
	curl_easy_setopt(easy, CURLOPT_USERAGENT, "scanout/" SCANOUT_VERSION);
	curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
	/* Without this, cancelling a request waits for its name lookup to end. */
	curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
	if (json_string(request->access, "ca")) {
		curl_easy_setopt(easy, CURLOPT_CAINFO, json_string(request->access, "ca"));
	}
	if (is_trusted(&request->first, url)) {
		add_credentials(request);
	}
	if (request->body) {
		curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body);
	}
	if (!has_header(request, "Content-Type:")) {
		add_header(request, "Content-Type: ", request->content_type);
	}
	add_header(request, "", request->validator);
	curl_easy_setopt(easy, CURLOPT_HTTPHEADER, request->headers);
	if (!*request->failure) {
		curl_multi_add_handle(request->client->multi, easy);
	}
}

/* libcurl's own redirects would carry a header such as X-Api-Key to any host. */
static void follow_redirect(struct http_request *request, const char *location) {
	struct url url;
	if (!url_parse(&url, location, &(struct fault){0}) || url_is_mqtt(&url)) {
		fail(request, "a redirect leads to no web address");
	} else if (++request->redirects > MAX_REDIRECTS) {
		fail(request, "too many redirects");
	} else {
		drop_transfer(request);
		start_transfer(request, &url);
	}
	url_finish(&url);
}

static const char *describe_result(CURL *easy, CURLcode result) {
	long error = 0;
	curl_easy_getinfo(easy, CURLINFO_OS_ERRNO, &error);
	switch (result) {
	case CURLE_COULDNT_RESOLVE_HOST:
		return FAILURE_UNKNOWN_HOST;
	case CURLE_COULDNT_CONNECT:
		return failure_of_errno((int)error);
	case CURLE_PEER_FAILED_VERIFICATION:
		return FAILURE_CERTIFICATE;
	case CURLE_SSL_CACERT_BADFILE:
		return FAILURE_CA;
	case CURLE_SSL_CONNECT_ERROR:
		return FAILURE_TLS;
	case CURLE_GOT_NOTHING:
	case CURLE_RECV_ERROR:
	case CURLE_SEND_ERROR:
	case CURLE_PARTIAL_FILE:
		return FAILURE_LOST;
	case CURLE_UNSUPPORTED_PROTOCOL:
	case CURLE_WEIRD_SERVER_REPLY:
		return "the answer is not HTTP";
	default:
		return curl_easy_strerror(result);
	}
}

static const char *describe_status(long status) {
	return status == 401   ? FAILURE_LOGIN
	       : status == 403 ? "forbidden"
	       : status == 404 ? "not found"
	       : status == 429 ? "too many requests"
	       : status == 503 ? "unavailable"
	       : status >= 500 ? "server error"
	       : status >= 400 ? "request refused"
	                       : "redirected";
}

/* The header that asks for the body only if it has changed. The caller frees it. */
static char *make_validator(CURL *easy) {
	struct curl_header *header;
	if (curl_easy_header(easy, "ETag", 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
		return text_format("If-None-Match: %s", header->value);
	}
	if (curl_easy_header(easy, "Last-Modified", 0, CURLH_HEADER, -1, &header) == CURLHE_OK) {
		return text_format("If-Modified-Since: %s", header->value);
	}
	return NULL;
}

static void take_result(struct http_request *request, CURLcode result) {
	struct http_response response = {0};
	const char *location = NULL;
	curl_off_t retry = 0;
	curl_easy_getinfo(request->easy, CURLINFO_RESPONSE_CODE, &response.status);
	curl_easy_getinfo(request->easy, CURLINFO_CONTENT_TYPE, &response.content_type);
	curl_easy_getinfo(request->easy, CURLINFO_REDIRECT_URL, &location);
	curl_easy_getinfo(request->easy, CURLINFO_RETRY_AFTER, &retry);
	if (!result && location && !request->body && response.status != 304) {
		follow_redirect(request, location);
		return;
	}
	bool is_unchanged = response.status == 304 && request->validator;
	if (result && !*request->failure) {
		snprintf(request->failure, sizeof request->failure, "%s",
		         describe_result(request->easy, result));
	} else if (!result && response.status / 100 != 2 && !is_unchanged) {
		snprintf(request->failure, sizeof request->failure, "%s (%ld)",
		         describe_status(response.status), response.status);
	}
	char *validator = make_validator(request->easy);
	response.validator = validator;
	response.retry_seconds = (double)CLAMP(retry, 0, MAX_RETRY_SECONDS);
	complete(request, &response);
	free(validator);
}

static void act(struct http_client *client, curl_socket_t fd, int flags) {
	int count;
	curl_multi_socket_action(client->multi, fd, flags, &count);
	for (const CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
		char *request;
		curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &request);
		take_result((struct http_request *)request, message->data.result);
	}
}

static void handle_socket(evutil_socket_t fd, short what, void *client) {
	act(client, fd,
	    (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0));
}

static void handle_timer(void *client) {
	act(client, CURL_SOCKET_TIMEOUT, 0);
}

static int watch_socket(CURL *easy, curl_socket_t fd, int wanted, void *owner, void *old_event) {
	struct http_client *client = owner;
	struct event *event = NULL;
	if (old_event) {
		event_free(old_event);
	}
	if (wanted != CURL_POLL_REMOVE) {
		int what = (wanted & CURL_POLL_IN ? EV_READ : 0) | (wanted & CURL_POLL_OUT ? EV_WRITE : 0);
		event = memory_check(
			event_new(client->loop->base, fd, (short)(what | EV_PERSIST), handle_socket, client));
		event_add(event, NULL);
	}
	curl_multi_assign(client->multi, fd, event);
	return 0;
}

static int set_timer(CURLM *multi, long milliseconds, void *owner) {
	struct http_client *client = owner;
	if (milliseconds < 0) {
		timer_stop(&client->timer);
	} else {
		timer_start_real(&client->timer, (double)milliseconds / 1e3);
	}
	return 0;
}

static void start_library(struct http_client *client) {
	curl_global_init(CURL_GLOBAL_DEFAULT);
	client->multi = memory_check(curl_multi_init());
	curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
	curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
	curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, set_timer);
	curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
	curl_multi_setopt(client->multi, CURLMOPT_MAX_HOST_CONNECTIONS, MAX_CONNECTIONS_PER_HOST);
}

struct http_request *http_start(struct http_client *client, const struct http_options *options,
                                http_done_fn *done, void *owner) {
	if (!client->multi) {
		start_library(client);
	}
	struct http_request *request = memory_allocate(sizeof *request);
	*request = (struct http_request){
		client,
		done,
		owner,
		.access = cJSON_Duplicate(options->access, true),
		.body = text_copy(options->body),
		.content_type = text_copy(options->content_type),
		.validator = text_copy(options->validator),
		.limit_bytes = options->limit_bytes,
	};
	timer_init(&request->deadline, client->loop, pass_deadline, request);
	timer_start(&request->deadline, options->timeout_seconds);
	struct fault fault;
	if (!url_parse(&request->first, options->url, &fault)) {
		fail(request, fault.message);
	} else if (url_is_mqtt(&request->first)) {
		fail(request, "the address is not http:// or https://");
	} else {
		start_transfer(request, &request->first);
	}
	return request;
}

void http_client_init(struct http_client *client, struct loop *loop) {
	*client = (struct http_client){loop};
	timer_init(&client->timer, loop, handle_timer, client);
}

void http_client_finish(struct http_client *client) {
	if (client->multi) {
		curl_multi_cleanup(client->multi);
	}
	timer_finish(&client->timer);
}
