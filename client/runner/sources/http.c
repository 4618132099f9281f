/* url=http(s)://: an address that is fetched at intervals. */

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/sources/source.h"
#include "protocol/json.h"

/* A long `every` is no reason to wait as long for a server that hangs. */
#define DEFAULT_TIMEOUT_SECONDS 30

struct http_source {
	struct source source;
	struct http_request *request;
	char *validator;
};

static bool claims(const cJSON *settings, const char *op) {
	return json_member(settings, "url");
}

static bool check(const cJSON *settings, struct fault *fault) {
	struct url url;
	bool valid = url_parse(&url, json_string(settings, "url"), fault);
	url_finish(&url);
	return valid;
}

static void take_response(void *owner, const struct http_response *response) {
	struct http_source *http = owner;
	struct source *source = &http->source;
	const char *url = json_string(source->settings, "url");
	char *name = text_format("%.*s", (int)strcspn(url, "?#"), url);
	http->request = NULL;
	if (response->failure) {
		source_fail(source, response->failure);
	} else if (response->status == 304) {
		source_deliver(source, &(struct message){.unchanged = true});
	} else {
		text_replace(&http->validator, source->again ? NULL : response->validator);

		source_deliver(source, &(struct message){.bytes = response->body->data,
		                                         .length = response->body->length,
		                                         .name = name,
		                                         .content_type = response->content_type});
	}
	free(name);
	source_done(source, response->failure ? response->retry_seconds : 0);
}

static void start(struct source *source) {
	struct http_source *http = (struct http_source *)source;
	const cJSON *settings = source->settings;

	struct http_options options = {
		.url = json_string(settings, "url"),
		.access = settings,
		.validator = http->validator,
		.timeout_seconds = json_member(settings, "timeout")
	                           ? source->timeout_seconds
	                           : MIN(source->timeout_seconds, DEFAULT_TIMEOUT_SECONDS),
		.limit_bytes = json_member(settings, "picture") ? SOURCE_PICTURE_BYTES : SOURCE_TEXT_BYTES,
	};
	http->request = http_start(&source->all->http, &options, take_response, http);
}

/* A whole answer that is on its way serves a new subscriber too. */
static void repeat(struct source *source) {
	struct http_source *http = (struct http_source *)source;
	if (!source->running || http->validator) {
		text_replace(&http->validator, NULL);
		source_start_after(source, source->retry_at - loop_now(source->all->loop));
	}
}

/* A 304 must not renew what could not be read. */
static void judged(struct source *source, bool accepted) {
	if (!accepted) {
		text_replace(&((struct http_source *)source)->validator, NULL);
	}
}

static void finish(struct source *source) {
	struct http_source *http = (struct http_source *)source;
	http_cancel(http->request);
	free(http->validator);
}

const struct source_type http_source = {
	.bytes = sizeof(struct http_source),
	.claims = claims,
	.check = check,
	.start = start,
	.repeat = repeat,
	.judged = judged,
	.finish = finish,
	.every_seconds = 60,
	.backs_off = true,
};
