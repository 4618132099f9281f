#include <math.h>
#include <string.h>

#include "protocol/base64.h"
#include "protocol/decoder.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/svg_path.h"

static bool decode_string(const struct decoder *decoder, const cJSON *json, size_t limit_bytes) {
	char digits[NUMBER_TEXT_BYTES];
	const char *text = cJSON_GetStringValue(json);
	if (json_digits(json)) {
		text = json_digits(json);
	} else if (cJSON_IsNumber(json) && isfinite(json->valuedouble)) {
		text = number_format(digits, json->valuedouble);
	} else if (cJSON_IsBool(json)) {
		text = cJSON_IsTrue(json) ? "true" : "false";
	} else if (!text) {
		return decoder_expected(decoder, "text", json, "");
	}
	size_t length = strlen(text);
	if (length > limit_bytes) {
		return decoder_fail(decoder, ERROR_LIMIT, "has %zu bytes, past the limit of %zu", length,
		                    limit_bytes);
	}
	value_put_data(decoder->out, VALUE_TEXT, decoder->field, text, length);
	return true;
}

bool decode_text(const struct decoder *decoder, const cJSON *json) {
	return decode_string(decoder, json, LIMIT_TEXT_BYTES);
}

bool decode_name(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsString(json) && !*json->valuestring) {
		return decoder_fail(decoder, ERROR_BAD_VALUE, "must not be empty");
	}
	return decode_string(decoder, json, LIMIT_NAME_BYTES);
}

bool decode_cell(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsNull(json)) {
		return decode_reading(decoder, json);
	}
	return cJSON_IsNumber(json) && !json_digits(json) ? decode_number(decoder, json)
	                                                  : decode_text(decoder, json);
}

bool decode_base64(const struct decoder *decoder, const cJSON *json) {
	const char *text = cJSON_GetStringValue(json);
	if (!text || !*text) {
		return decoder_expected(decoder, "a file in base64", json, "");
	}
	const char *comma = strncmp(text, "data:", 5) == 0 ? strchr(text, ',') : NULL;
	size_t offset = value_open(decoder->out, VALUE_BYTES, decoder->field);
	const char *stray = base64_decode(decoder->out, comma ? comma + 1 : text);
	if (stray) {
		return decoder_fail(decoder, ERROR_BAD_VALUE,
		                    "is not base64 from character %td: \"%.24s\"; the daemon opens no "
		                    "paths, so give the CLI file=PATH",
		                    stray - text + 1, stray);
	}
	value_close(decoder->out, offset);
	return true;
}

static void count_segment(void *count, const struct svg_segment *segment) {
	*(size_t *)count += segment->verb != 'Z';
}

bool decode_path(const struct decoder *decoder, const cJSON *json) {
	if (!cJSON_IsString(json)) {
		return decoder_expected(decoder, "SVG path data", json, "");
	}
	size_t count = 0;
	struct syntax_error error;
	if (!svg_path_parse(json->valuestring, count_segment, &count, &error)) {
		return decoder_syntax(decoder, json->valuestring, error);
	}
	if (count > LIMIT_POINTS) {
		return decoder_fail(decoder, ERROR_LIMIT, "is past the limit of %d points", LIMIT_POINTS);
	}
	return decode_string(decoder, json, LIMIT_LINE_BYTES);
}
