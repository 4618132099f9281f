#pragma once

#include <cJSON.h>

#include "client/command/report.h"

enum url_scheme {
	URL_HTTP,
	URL_HTTPS,
	URL_MQTT,
	URL_MQTTS,
};

/* An address, taken apart. Of its parts, only `origin` may be shown or logged. */
struct url {
	enum url_scheme scheme;
	char *origin; /* SCHEME://HOST, with a port if one was given. */
	char *host;
	int port;
	char *user, *password; /* NULL unless they stand before the host. */
	char *path;            /* All that follows the host, as it was written. */
};

/* webcal:// is read as https://. No fault quotes the text. It needs finishing even on a fault. */
bool url_parse(struct url *url, const char *text, struct fault *fault);
void url_finish(struct url *url);

static inline bool url_is_mqtt(const struct url *url) {
	return url->scheme == URL_MQTT || url->scheme == URL_MQTTS;
}

/* Whether the text starts with a scheme and two slashes. */
bool url_has_scheme(const char *text);

/* The length of NAME in NAME:PATH, or 0 for any other text. */
size_t url_server_length(const char *text);

/* A server's address and a path, with one slash between them. The caller frees it. */
char *url_join(const char *address, const char *path);

/*
 * The MQTT topic that the path names, with %XX decoded, or NULL after a fault. An encoded + or # is
 * refused, since it is how a source's data arrives, and data must not become a wildcard.
 */
char *url_topic(const struct url *url, struct fault *fault);
