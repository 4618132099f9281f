#pragma once

#include <stdint.h>
#include <stdlib.h>

#include "client/command/json_text.h"
#include "protocol/utf8.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static inline void require(bool condition) {
	if (!condition) {
		abort();
	}
}

/* What a reader makes must be one line that is safe on a terminal. */
static inline void require_printable(const struct buffer *json) {
	for (size_t at = 0, size; at < json->length; at += size) {
		uint32_t codepoint;
		size = utf8_decode(json->data + at, json->length - at, &codepoint);
		require(size && !utf8_is_control(codepoint));
	}
}

/* The caller deletes it. */
static inline cJSON *require_json(const struct buffer *json) {
	require_printable(json);
	cJSON *parsed = cJSON_ParseWithLength(json->data, json->length);
	require(parsed);
	return parsed;
}

/* The seeds have this word where a server would have a token, and no screen may show it. */
static inline void require_unquoted(const struct fault *fault) {
	require(*fault->brief && !strstr(fault->brief, "s3cret"));
}
