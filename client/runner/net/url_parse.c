/* The part of url.h that needs libcurl. */

#include "client/runner/net/url.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"

static const struct scheme {
	const char *written, *meant;
	enum url_scheme scheme;
	int port;
} schemes[] = {
	{"http", "http", URL_HTTP, 80},      {"https", "https", URL_HTTPS, 443},
	{"webcal", "https", URL_HTTPS, 443}, {"webcals", "https", URL_HTTPS, 443},
	{"mqtt", "mqtt", URL_MQTT, 1883},    {"mqtts", "mqtts", URL_MQTTS, 8883},
};

static const struct scheme *find_scheme(const char *text) {
	size_t length = strcspn(text, ":");
	for (size_t i = 0; url_has_scheme(text) && i < ARRAY_LENGTH(schemes); i++) {
		if (strlen(schemes[i].written) == length &&
		    !strncasecmp(text, schemes[i].written, length)) {
			return &schemes[i];
		}
	}
	return NULL;
}

static char *get_part(CURLU *parsed, CURLUPart part, unsigned flags) {
	char *text = NULL;
	curl_url_get(parsed, part, &text, flags);
	char *copy = text_copy(text);
	curl_free(text);
	return copy;
}

bool url_parse(struct url *url, const char *text, struct fault *fault) {
	*url = (struct url){0};
	const struct scheme *scheme = find_scheme(text);
	if (!scheme) {
		return fault_at(
			fault, 0,
			"an address starts with http://, https://, mqtt://, mqtts://, webcal://, or "
			"the name of a server line and a colon");
	}
	/* The path stays away from libcurl here, which would take a topic's # for a fragment. */
	const char *authority = strchr(text, ':') + 3, *path = authority + strcspn(authority, "/?#");
	char *start = text_format("http://%.*s/", (int)(path - authority), authority);
	CURLU *parsed = memory_check(curl_url());
	bool valid = path > authority && curl_url_set(parsed, CURLUPART_URL, start, 0) == CURLUE_OK;
	if (valid) {
		char *port = get_part(parsed, CURLUPART_PORT, 0);
		*url = (struct url){
			.scheme = scheme->scheme,
			.host = get_part(parsed, CURLUPART_HOST, 0),
			.port = port ? (int)strtol(port, NULL, 10) : scheme->port,
			.user = get_part(parsed, CURLUPART_USER, CURLU_URLDECODE),
			.password = get_part(parsed, CURLUPART_PASSWORD, CURLU_URLDECODE),
			.path = text_copy(path),
		};
		url->origin =
			text_format("%s://%s%s%s", scheme->meant, url->host, port ? ":" : "", port ? port : "");
		free(port);
	}
	curl_url_cleanup(parsed);
	free(start);
	return valid || fault_at(fault, 0, "the address has no valid host and port");
}

char *url_topic(const struct url *url, struct fault *fault) {
	if (*url->path != '/' || !url->path[1]) {
		fault_at(fault, 0, "the address names no topic, as mqtt://HOST/TOPIC does");
		return NULL;
	}
	if (strcasestr(url->path, "%2b") || strstr(url->path, "%23") || strstr(url->path, "%00")) {
		fault_at(fault, 0, "data must not put a wildcard in a topic");
		return NULL;
	}
	char *decoded = memory_check(curl_easy_unescape(NULL, url->path + 1, 0, NULL));
	char *topic = text_copy(decoded);
	curl_free(decoded);
	return topic;
}
