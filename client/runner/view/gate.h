#pragma once

#include <event2/http.h>

#include "client/command/report.h"
#include "client/runner/base/loop.h"

#define GATE_TOKEN_BYTES 16
#define GATE_MAX_CONNECTIONS 64

/* Takes a request that has the token and is no other site's. `path` is what follows /TOKEN/. */
typedef void gate_admit_fn(void *owner, struct evhttp_request *request, const char *path);

/* The live view's web server: it listens, keeps to its limits, and turns strangers away. */
struct gate {
	struct evhttp *server;
	gate_admit_fn *admit;
	void *owner;
	char token[2 * GATE_TOKEN_BYTES + 1];
	char *host; /* As it was given. */
	int port;

	/* evhttp tells nobody when a connection ends, so each is known by its socket's inode. */
	struct visitor {
		int fd;
		ino_t inode;
		double since;
		bool is_admitted;
	} visitors[GATE_MAX_CONNECTIONS];
	int visitor_count;
	struct bufferevent *newcomers[GATE_MAX_CONNECTIONS]; /* Accepted, and not yet among those. */
	int newcomer_count;
	struct event *greeting;
	struct timer sweep;
};

/* `address` is HOST, HOST:PORT, :PORT or NULL. The gate needs finishing even on a fault. */
bool gate_init(struct gate *gate, struct loop *loop, const char *address, gate_admit_fn *admit,
               void *owner, struct fault *fault);
void gate_finish(struct gate *gate);

/* The page's address, with the token. The caller frees it. */
char *gate_address(const struct gate *gate);

/* Answers a request, with the headers that keep other sites out. */
void gate_reply(struct evhttp_request *request, int status, const char *content_type,
                const void *body, size_t bytes);
void gate_refuse(struct evhttp_request *request, int status, const char *reason);
