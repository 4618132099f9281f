#include "client/runner/view/gate.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/runner/base/memory.h"

#define LOOPBACK "127.0.0.1"
#define MAX_HEADER_BYTES 8192
#define MAX_BODY_BYTES 4096
/* How long a connection may be silent, and how long it has to show the token. */
#define SILENCE_SECONDS 60
#define STRANGER_SECONDS 10

void gate_reply(struct evhttp_request *request, int status, const char *content_type,
                const void *body, size_t bytes) {
	static const char *const headers[][2] = {
		{"Cache-Control", "no-store"},
		{"Content-Security-Policy",
	     "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src "
	     "data:; "
	     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
		{"Cross-Origin-Opener-Policy", "same-origin"},
		{"Cross-Origin-Resource-Policy", "same-origin"},
		{"Referrer-Policy", "same-origin"},
		{"X-Content-Type-Options", "nosniff"},
	};
	struct evkeyvalq *out = evhttp_request_get_output_headers(request);
	for (size_t i = 0; i < ARRAY_LENGTH(headers); i++) {
		evhttp_add_header(out, headers[i][0], headers[i][1]);
	}
	evhttp_add_header(out, "Content-Type", content_type);
	evbuffer_add(evhttp_request_get_output_buffer(request), body, bytes);
	evhttp_send_reply(request, status, NULL, NULL);
}

void gate_refuse(struct evhttp_request *request, int status, const char *reason) {
	gate_reply(request, status, "text/plain; charset=utf-8", reason, strlen(reason));
}

static ino_t inode_of(int fd) {
	struct stat status;
	return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

/* evhttp sees the end of the stream, and frees the connection. */
static void dismiss(struct gate *gate, int index, bool is_open) {
	if (is_open) {
		shutdown(gate->visitors[index].fd, SHUT_RDWR);
	}
	memmove(&gate->visitors[index], &gate->visitors[index + 1],
	        (--gate->visitor_count - index) * sizeof *gate->visitors);
}

static void sweep(void *owner) {
	struct gate *gate = owner;
	double now = loop_now(gate->sweep.loop);
	for (int i = gate->visitor_count - 1; i >= 0; i--) {
		const struct visitor *visitor = &gate->visitors[i];
		bool is_open = inode_of(visitor->fd) == visitor->inode;
		if (!is_open || (!visitor->is_admitted && now - visitor->since >= STRANGER_SECONDS)) {
			dismiss(gate, i, is_open);
		} else if (!visitor->is_admitted) {
			timer_start(&gate->sweep, visitor->since + STRANGER_SECONDS - now);
		}
	}
}

/* When there is no room, the oldest stranger goes, or if all are viewers, the newcomer. */
static void greet(struct gate *gate, int fd) {
	sweep(gate);
	for (int i = 0; gate->visitor_count == GATE_MAX_CONNECTIONS && i < GATE_MAX_CONNECTIONS; i++) {
		if (!gate->visitors[i].is_admitted) {
			dismiss(gate, i, true);
		}
	}
	if (gate->visitor_count == GATE_MAX_CONNECTIONS) {
		shutdown(fd, SHUT_RDWR);
		return;
	}
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
	gate->visitors[gate->visitor_count++] =
		(struct visitor){fd, inode_of(fd), loop_now(gate->sweep.loop)};
	if (!timer_is_started(&gate->sweep)) {
		timer_start(&gate->sweep, STRANGER_SECONDS);
	}
}

static void greet_newcomers(evutil_socket_t fd, short what, void *data) {
	struct gate *gate = data;
	for (int i = 0; i < gate->newcomer_count; i++) {
		greet(gate, bufferevent_getfd(gate->newcomers[i]));
		bufferevent_decref(gate->newcomers[i]);
	}
	gate->newcomer_count = 0;
}

/* A connection gets its socket only after this has returned, so it is greeted a moment later. */
static struct bufferevent *make_stream(struct event_base *base, void *data) {
	struct gate *gate = data;
	if (gate->newcomer_count == GATE_MAX_CONNECTIONS) {
		greet_newcomers(-1, 0, gate);
	}
	struct bufferevent *stream = memory_check(bufferevent_socket_new(base, -1, 0));
	bufferevent_incref(stream);
	gate->newcomers[gate->newcomer_count++] = stream;
	event_active(gate->greeting, EV_TIMEOUT, 0);
	return stream;
}

/* It takes the same time wherever the first difference is. */
static bool has_token(const struct gate *gate, const char *path) {
	size_t length = sizeof gate->token - 1;
	if (strlen(path) < length + 1 || *path != '/' ||
	    (path[length + 1] && path[length + 1] != '/')) {
		return false;
	}
	unsigned difference = 0;
	for (size_t i = 0; i < length; i++) {
		difference |= (unsigned char)(path[i + 1] ^ gate->token[i]);
	}
	return !difference;
}

/* Any other name may be a stranger's that has been pointed at this machine, to pass for its origin.
 */
static bool is_own_host(const struct gate *gate, const char *header) {
	bool has_brackets = *header == '[';
	char *name = text_format("%.*s", (int)strcspn(header + has_brackets, has_brackets ? "]" : ":"),
	                         header + has_brackets);
	char own[HOST_NAME_MAX + 1] = "";
	gethostname(own, sizeof own - 1);
	size_t length = strlen(own);
	struct in6_addr address;
	bool is_own = inet_pton(has_brackets ? AF_INET6 : AF_INET, name, &address) == 1 ||
	              !strcasecmp(name, "localhost") || !strcasecmp(name, gate->host) ||
	              (!strncasecmp(name, own, length) &&
	               (!name[length] || !strcasecmp(name + length, ".local")));
	free(name);
	return is_own;
}

/* A link on another site may open the page, and nothing more. */
static bool is_own_origin(const struct evkeyvalq *headers, const char *host) {
	const char *origin = evhttp_find_header(headers, "Origin"),
			   *site = evhttp_find_header(headers, "Sec-Fetch-Site");
	const char *destination = evhttp_find_header(headers, "Sec-Fetch-Dest"),
			   *authority = origin ? strstr(origin, "://") : NULL;
	return (!origin || (authority && !strcasecmp(authority + 3, host))) &&
	       (!site || !strcmp(site, "same-origin") || !strcmp(site, "none") ||
	        (destination && !strcmp(destination, "document")));
}

static void admit_connection(struct gate *gate, struct evhttp_request *request) {
	int fd = bufferevent_getfd(
		evhttp_connection_get_bufferevent(evhttp_request_get_connection(request)));
	for (int i = 0; i < gate->visitor_count; i++) {
		gate->visitors[i].is_admitted |= gate->visitors[i].fd == fd;
	}
}

static void handle_request(struct evhttp_request *request, void *data) {
	struct gate *gate = data;
	const struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
	const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request)),
			   *host = evhttp_find_header(headers, "Host");
	struct evkeyvalq *out = evhttp_request_get_output_headers(request);
	if (!path || !has_token(gate, path)) {
		evhttp_add_header(out, "Connection", "close");
		gate_refuse(request, HTTP_NOTFOUND, "");
	} else if (!host || !is_own_host(gate, host) || !is_own_origin(headers, host)) {
		evhttp_add_header(out, "Connection", "close");
		gate_refuse(request, 403, "Open this page by this machine's own name or address.\n");
	} else if (!path[sizeof gate->token]) {
		char *folder = text_format("%s/", path);
		evhttp_add_header(out, "Location", folder);
		gate_refuse(request, HTTP_MOVETEMP, "");
		free(folder);
	} else {
		admit_connection(gate, request);
		gate->admit(gate->owner, request, path + sizeof gate->token + 1);
	}
}

static bool split_address(struct gate *gate, const char *address, struct fault *fault) {
	bool has_brackets = *address == '[';
	const char *host = address + has_brackets,
			   *end = host + strcspn(host, has_brackets ? "]" : ":");
	const char *port = end + (*end == ']');
	gate->host = end > host ? text_format("%.*s", (int)(end - host), host) : text_copy(LOOPBACK);
	char *rest = (char *)port;
	long number = *port == ':' ? strtol(port + 1, &rest, 10) : 0;
	gate->port = (int)CLAMP(number, 0, USHRT_MAX);
	return (!*rest && number == gate->port) ||
	       fault_usage(fault,
	                   "--listen needs HOST, HOST:PORT or :PORT, as in 0.0.0.0:8080 or [::1], got "
	                   "\"%.60s\"",
	                   address);
}

static bool start_listening(struct gate *gate, struct fault *fault) {
	errno = 0;
	struct evhttp_bound_socket *bound =
		evhttp_bind_socket_with_handle(gate->server, gate->host, gate->port);
	/* The port stands at the same place in the addresses of both families. */
	struct sockaddr_in6 address = {0};
	if (!bound || getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address,
	                          &(socklen_t){sizeof address}) < 0) {
		return fault_at(fault, 0, "cannot listen on %.60s: %s", gate->host,
		                errno ? strerror(errno) : "there is no such host");
	}
	gate->port = ntohs(address.sin6_port);
	return true;
}

static void ignore_log(int severity, const char *message) {
}

bool gate_init(struct gate *gate, struct loop *loop, const char *address, gate_admit_fn *admit,
               void *owner, struct fault *fault) {
	*gate = (struct gate){memory_check(evhttp_new(loop->base)), admit, owner,
	                      .greeting =
	                          memory_check(event_new(loop->base, -1, 0, greet_newcomers, gate))};
	timer_init(&gate->sweep, loop, sweep, gate);
	event_set_log_callback(ignore_log);
	evhttp_set_allowed_methods(gate->server, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
	evhttp_set_max_headers_size(gate->server, MAX_HEADER_BYTES);
	evhttp_set_max_body_size(gate->server, MAX_BODY_BYTES);
	evhttp_set_timeout(gate->server, SILENCE_SECONDS);
	evhttp_set_bevcb(gate->server, make_stream, gate);
	evhttp_set_gencb(gate->server, handle_request, gate);
	unsigned char random[GATE_TOKEN_BYTES];
	if (getrandom(random, sizeof random, 0) != sizeof random) {
		return fault_at(fault, 0, "cannot make a token: %s", strerror(errno));
	}
	for (size_t i = 0; i < sizeof random; i++) {
		snprintf(gate->token + 2 * i, 3, "%02x", random[i]);
	}
	return split_address(gate, address ? address : "", fault) && start_listening(gate, fault);
}

void gate_finish(struct gate *gate) {
	greet_newcomers(-1, 0, gate);
	evhttp_free(gate->server);
	event_free(gate->greeting);
	timer_finish(&gate->sweep);
	free(gate->host);
}

char *gate_address(const struct gate *gate) {
	char own[HOST_NAME_MAX + 1] = "";
	gethostname(own, sizeof own - 1);
	const char *host =
		!strcmp(gate->host, "0.0.0.0") || !strcmp(gate->host, "::") ? own : gate->host;
	bool needs_brackets = strchr(host, ':');
	return text_format("http://%s%s%s:%d/%s/", needs_brackets ? "[" : "", host,
	                   needs_brackets ? "]" : "", gate->port, gate->token);
}
