#include <string.h>

#include "protocol/color.h"
#include "protocol/css_gradient.h"
#include "protocol/decoder.h"
#include "protocol/words.h"

static bool refuse_color(const struct decoder *decoder, const cJSON *json) {
	const char *text = cJSON_IsString(json) ? words_skip_space(json->valuestring) : "";
	if (*text == '{') {
		return decoder_fail(
			decoder, ERROR_BAD_VALUE,
			"got JSON inside a string: pass the object itself, which in the CLI is %s:=JSON",
			fields[decoder->field].name);
	}
	size_t digits = strspn(text, "0123456789abcdefABCDEF");
	struct suggestion suggestion = {.typed = text};
	color_suggest(&suggestion);
	return decoder_expected(decoder, "a CSS colour, such as teal, #1e90ff or rgb(30, 144, 255)",
	                        json,
	                        digits >= 3 && !text[digits] ? "; a hex colour starts with #"
	                                                     : suggestion_text(&suggestion, ""));
}

static bool decode_real_color(const struct decoder *decoder, const cJSON *json) {
	const char *text = cJSON_GetStringValue(json);
	uint32_t color;
	if (!text || !color_scan(&text, &color) || *words_skip_space(text)) {
		return refuse_color(decoder, json);
	}
	value_put_color(decoder->out, decoder->field, color);
	return true;
}

bool decode_color(const struct decoder *decoder, const cJSON *json) {
	const char *text = cJSON_GetStringValue(json);
	if (fields[decoder->field].max_items && (cJSON_IsNull(json) || (text && !*text))) {
		value_put_empty(decoder->out, VALUE_MISSING, decoder->field);
	} else if (text && words_equal(text, "none")) {
		value_put_empty(decoder->out, VALUE_NO_PAINT, decoder->field);
	} else {
		return decode_real_color(decoder, json);
	}
	return true;
}

bool decode_stop(const struct decoder *decoder, const cJSON *json) {
	if (!cJSON_IsArray(json)) {
		return decode_real_color(decoder, json);
	}
	if (cJSON_GetArraySize(json) != 2) {
		return decoder_fail(decoder, ERROR_BAD_VALUE,
		                    "must each be a colour or [offset, colour], got %d items in one (a "
		                    "decimal comma adds one)",
		                    cJSON_GetArraySize(json));
	}
	size_t offset = value_open(decoder->out, VALUE_LIST, decoder->field);
	if (!decode_number(decoder, json->child) || !decode_real_color(decoder, json->child->next)) {
		return false;
	}
	value_close(decoder->out, offset);
	return true;
}

static bool decode_css_gradient(const struct decoder *decoder, const cJSON *json) {
	struct css_gradient gradient;
	struct syntax_error error;
	if (css_gradient_parse(json->valuestring, &gradient, &error)) {
		return decode_text(decoder, json);
	}
	if (gradient.stop_count > LIMIT_STOPS) {
		return decoder_fail(decoder, ERROR_LIMIT, "is past the limit of %d stops", LIMIT_STOPS);
	}
	return decoder_syntax(decoder, json->valuestring, error);
}

static bool decode_paint_object(const struct decoder *decoder, const cJSON *json) {
	const cJSON *type = json_member(json, "type");
	struct suggestion suggestion = {.typed = cJSON_IsString(type) ? type->valuestring : ""};
	for (const struct op *part = &ops[PART_LINEAR]; part <= &ops[PART_PATTERN]; part++) {
		if (words_equal(suggestion.typed, part->name)) {
			return decode_record(decoder, part, json, type);
		}
		suggestion_offer(&suggestion, part->name);
	}
	return decoder_fail(decoder, type ? ERROR_BAD_VALUE : ERROR_MISSING_FIELD,
	                    "needs a type: linear, radial, conic or pattern%s",
	                    suggestion_text(&suggestion, ""));
}

bool decode_paint(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsObject(json)) {
		return decode_paint_object(decoder, json);
	}
	const char *text = cJSON_GetStringValue(json);
	return text && *text != '#' && strcasestr(text, "gradient") ? decode_css_gradient(decoder, json)
	                                                            : decode_color(decoder, json);
}
