/* The fields that say what a widget's values are and mean: readings, maps and keyed parts. */

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "protocol/ansi.h"
#include "protocol/color.h"
#include "protocol/decoder.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/parts.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

/* What a unit is worth depends on the widget's own, which a later update may change. */
static void put_as_written(const struct decoder *decoder, const char *text) {
	char plain[QUANTITY_TEXT_BYTES];
	size_t length = ansi_strip(plain, sizeof plain, words_skip_space(text));
	while (isspace((unsigned char)plain[length - 1])) {
		length--;
	}
	value_put_data(decoder->out, VALUE_TEXT, decoder->field, plain, length);
}

bool decoder_keep_word(const struct decoder *decoder, const char *text) {
	char plain[QUANTITY_TEXT_BYTES];
	ansi_strip(plain, sizeof plain, words_skip_space(text));
	bool keeps = fields[decoder->field].flags & FIELD_KEEPS_WORD && *words_skip_space(plain);
	if (keeps) {
		put_as_written(decoder, text);
	}
	return keeps;
}

static void put_quantity(const struct decoder *decoder, const char *text,
                         const struct quantity *quantity) {
	bool percent = strcmp(quantity->unit, "%") == 0;
	if (isfinite(quantity->number) && (percent || !*quantity->unit) && !*quantity->currency) {
		value_put_number(decoder->out, percent ? VALUE_PERCENT : VALUE_NUMBER, decoder->field,
		                 quantity->number);
	} else {
		put_as_written(decoder, text);
	}
}

static bool decode_band(const struct decoder *decoder, const cJSON *json) {
	struct quantity ends[2];
	if (!quantity_parse_band(json->valuestring, ends)) {
		return decoder_expected(decoder, "a number, or a band such as 18..24", json, "");
	}
	if (ends[0].number > ends[1].number && strcmp(ends[0].unit, ends[1].unit) == 0) {
		return decoder_expected(decoder, "a band from low to high", json, "");
	}
	put_as_written(decoder, json->valuestring);
	return true;
}

static const char *advise_on_reading(enum quantity_kind kind, bool in_chart, const char *text) {
	if (in_chart && number_has_decimal_comma(text)) {
		return ": separate samples by spaces, and write a decimal point, not a decimal comma";
	}
	return kind == QUANTITY_AMBIGUOUS ? ", which is ambiguous" QUANTITY_COMMA_ADVICE : "";
}

bool decode_reading(const struct decoder *decoder, const cJSON *json) {
	const char *text = cJSON_GetStringValue(json);
	if (!text && !cJSON_IsNull(json)) {
		return decode_number(decoder, json);
	}
	bool is_limit = decoder->field == F_WARN || decoder->field == F_CRIT;
	if (is_limit && text && strstr(text, "..")) {
		return decode_band(decoder, json);
	}
	struct quantity quantity;
	enum quantity_kind kind = quantity_parse(text ? text : "", &quantity);
	bool in_chart = fields[decoder->field].type == TYPE_SAMPLE;
	if (kind == QUANTITY_MISSING && text && decoder_keep_word(decoder, text)) {
		return true;
	}
	if (kind == QUANTITY_MISSING || (in_chart && isinf(quantity.number))) {
		value_put_empty(decoder->out, VALUE_MISSING, decoder->field);
	} else if (kind == QUANTITY_NUMBER && !(in_chart && quantity.has_comma)) {
		put_quantity(decoder, text, &quantity);
	} else if (text &&
	           quantity_parse_duration(text, fields[decoder->field].flags & FIELD_RENEWS ? 1 : 0,
	                                   &quantity) == QUANTITY_NUMBER) {
		put_as_written(decoder, text);
	} else {
		return decoder_expected(decoder, "a number", json, advise_on_reading(kind, in_chart, text));
	}
	return true;
}

static int find_look(const char *text) {
	int look = words_take_any(&text, fields[F_LOOK].keywords);
	return *words_skip_space(text) ? -1 : look;
}

static bool put_look(struct buffer *out, const char *text) {
	uint32_t color;
	int look = find_look(text);
	if (look >= 0) {
		value_put_keyword(out, F_LOOK, look);
	} else if (color_scan(&text, &color) && !*words_skip_space(text)) {
		value_put_color(out, F_LOOK, color);
	} else {
		return false;
	}
	return true;
}

#define LOOKS "ok, warn, crit, off or a colour"

static const char *suggest_look(struct suggestion *suggestion, const char *otherwise) {
	for (const char *const *look = fields[F_LOOK].keywords; *look; look++) {
		suggestion_offer(suggestion, *look);
	}
	color_suggest(suggestion);
	return suggestion_text(suggestion, otherwise);
}

bool decode_look(const struct decoder *decoder, const cJSON *json) {
	struct suggestion suggestion = {.typed = cJSON_IsString(json) ? json->valuestring : ""};
	return put_look(decoder->out, suggestion.typed) ||
	       decoder_expected(decoder, LOOKS, json, suggest_look(&suggestion, ""));
}

static void put_trimmed(struct buffer *out, enum field_id field, const char *start,
                        const char *end) {
	start = MIN(words_skip_space(start), end);
	while (end > start && isspace((unsigned char)end[-1])) {
		end--;
	}
	if (end > start || field == F_MAP_VALUE) {
		value_put_data(out, VALUE_TEXT, field, start, end - start);
	}
}

/* Whether the VALUE of an entry tells a reader nothing, as "0" or "false" does. */
static bool is_code_value(const char *entry) {
	double number;
	entry = words_skip_space(entry);
	return (number_scan(&entry, &number) || words_take(&entry, "true") ||
	        words_take(&entry, "false")) &&
	       *words_skip_space(entry) == '=';
}

/* VALUE=TEXT:LOOK. In "failed=crit" the lone half is the look, and in "0=off" it is both. */
static bool decode_mapping_text(const struct decoder *decoder, const cJSON *json) {
	const char *entry = json->valuestring, *equals = strchr(entry, '=');
	if (!equals) {
		return decoder_expected(decoder, "entries such as 1=up:ok, separated by commas", json, "");
	}
	if (strlen(entry) > LIMIT_TEXT_BYTES) {
		return decoder_fail(decoder, ERROR_LIMIT, "has an entry past the limit of %d bytes",
		                    LIMIT_TEXT_BYTES);
	}
	const char *text = equals + 1, *colon = strrchr(text, ':');
	const char *text_end = colon ? colon : text + strlen(text), *look = colon ? colon + 1 : "";
	if (!colon && find_look(text) >= 0) {
		look = text;
		text_end = is_code_value(entry) ? text_end : text;
	}
	size_t offset = value_open_record(decoder->out, PART_MAPPING, decoder->field);
	put_trimmed(decoder->out, F_MAP_VALUE, entry, equals);
	put_trimmed(decoder->out, F_MAP_TEXT, text, text_end);
	if (*words_skip_space(look) && !put_look(decoder->out, look)) {
		struct suggestion suggestion = {.typed = look};
		return decoder_fail(
			decoder, ERROR_BAD_VALUE, "needs " LOOKS " after the colon of \"%.48s\"%s", entry,
			suggest_look(&suggestion, "; end a text that has a colon with one more"));
	}
	value_close(decoder->out, offset);
	return true;
}

bool decode_mapping(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsString(json)) {
		return decode_mapping_text(decoder, json);
	}
	if (!cJSON_IsObject(json)) {
		return decoder_expected(decoder, "text such as 1=up:ok, or a list of objects", json, "");
	}
	return decode_record(decoder, &ops[PART_MAPPING], json, NULL);
}

static bool decode_keyed_part(const struct decoder *decoder, const cJSON *json) {
	if (strlen(json->string) > LIMIT_NAME_BYTES) {
		return decoder_fail(decoder, ERROR_LIMIT, "has a key past the limit of %d bytes",
		                    LIMIT_NAME_BYTES);
	}
	value_put_data(decoder->out, VALUE_TEXT, decoder->field, json->string, strlen(json->string));
	if (cJSON_IsNull(json)) {
		value_put_empty(decoder->out, VALUE_DEFAULT, decoder->field);
		return true;
	}
	return cJSON_IsObject(json)
	           ? decode_record(decoder, &ops[fields[decoder->field].part], json, NULL)
	           : decoder_expected(decoder, "an object of fields for each key", json, "");
}

bool decode_parts(const struct decoder *decoder, const cJSON *json) {
	if (!cJSON_IsObject(json)) {
		return decoder_expected(
			decoder, "an object such as {\"Use\":{\"warn\":80}}", json,
			decoder->field == F_COLUMN
				? "; in the CLI, write Use.warn=80, and columns= for the headings"
				: "; in the CLI, write Use.warn=80");
	}
	int limit = (int)fields[decoder->field].max;
	if (cJSON_GetArraySize(json) > limit) {
		return decoder_fail(decoder, ERROR_LIMIT, "is past the limit of %d keys", limit);
	}
	size_t offset = value_open(decoder->out, VALUE_LIST, decoder->field);
	for (const cJSON *member = json->child; member; member = member->next) {
		if (!decode_keyed_part(decoder, member)) {
			return false;
		}
	}
	value_close(decoder->out, offset);
	return decoder->out->failed ||
	       parts_check((const struct value *)(decoder->out->data + offset), decoder->error);
}
