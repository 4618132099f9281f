#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/decoder.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

static bool check_range(const struct decoder *decoder, double number) {
	const struct field *field = &fields[decoder->field];
	if (field->positive && number <= 0) {
		return decoder_fail(decoder, ERROR_BAD_VALUE, "must be more than 0, got %.15g", number);
	}
	if (field->max <= field->min || (number >= field->min && number <= field->max)) {
		return true;
	}
	if (isinf(field->max)) {
		return decoder_fail(decoder, ERROR_BAD_VALUE, "must be %g or more, got %.15g", field->min,
		                    number);
	}
	if (decoder->field == F_HISTORY && number > field->max) {
		return decoder_fail(decoder, ERROR_LIMIT, "is past the limit of %d samples or lines",
		                    LIMIT_HISTORY);
	}
	return decoder_fail(decoder, ERROR_BAD_VALUE, "must be from %.15g to %.15g, got %.15g",
	                    field->min, field->max, number);
}

/* How one kind of number may be written. */
struct notation {
	const char *expected;
	const struct unit *units;
	bool percent, whole;
};

static const char *advise_on_comma(const char *text) {
	return number_has_decimal_comma(text)
	           ? ": write a decimal point, not a decimal comma (try LC_ALL=C)"
	           : "";
}

/* Without floor, since the CLI does not link libm. From 2^52 on, a double has no fraction. */
static bool is_whole(double number) {
	return number <= -0x1p52 || number >= 0x1p52 || number == (double)(long long)number;
}

static bool decode_quantity(const struct decoder *decoder, const cJSON *json,
                            struct notation notation) {
	double number = cJSON_IsNumber(json) ? json->valuedouble : NAN;
	bool percent = false;
	const char *text = cJSON_GetStringValue(json);
	if (text && !number_parse(text, notation.units, &number, notation.percent ? &percent : NULL)) {
		return decoder_expected(decoder, notation.expected, json, advise_on_comma(text));
	}
	if (!isfinite(number) || (notation.whole && !is_whole(number))) {
		return decoder_expected(decoder, notation.expected, json, "");
	}
	/* A number that is a share of 1, such as opacity, takes "50%" for 0.5. */
	if (percent && fields[decoder->field].max == 1) {
		number /= 100;
		percent = false;
	}
	value_put_number(decoder->out, percent ? VALUE_PERCENT : VALUE_NUMBER, decoder->field,
	                 number + 0.0);
	return check_range(decoder, number);
}

bool decode_number(const struct decoder *decoder, const cJSON *json) {
	return decode_quantity(
		decoder, json, (struct notation){"a number", .percent = fields[decoder->field].max == 1});
}

bool decode_integer(const struct decoder *decoder, const cJSON *json) {
	return decode_quantity(decoder, json, (struct notation){"a whole number", .whole = true});
}

bool decode_length(const struct decoder *decoder, const cJSON *json) {
	return decode_quantity(
		decoder, json,
		(struct notation){"a number of pixels or a percentage", length_units, .percent = true});
}

bool decode_duration(const struct decoder *decoder, const cJSON *json) {
	return decode_quantity(
		decoder, json,
		(struct notation){"a duration, such as 10, 500ms, 5m or 2h", .units = duration_units});
}

bool decode_angle(const struct decoder *decoder, const cJSON *json) {
	return decode_quantity(decoder, json,
	                       (struct notation){"a number of degrees", .units = angle_units});
}

/* The index of the word that a string or a number spells, or -1. */
static int find_word(const cJSON *json, const char *const *words) {
	char digits[NUMBER_TEXT_BYTES];
	const char *text = cJSON_IsNumber(json) ? number_format(digits, json->valuedouble)
	                                        : cJSON_GetStringValue(json);
	for (int i = 0; text && words[i]; i++) {
		if (words_equal(text, words[i])) {
			return i;
		}
	}
	return -1;
}

bool decode_weight(const struct decoder *decoder, const cJSON *json) {
	static const char *const names[] = {"thin",     "extralight", "light",     "normal", "medium",
	                                    "semibold", "bold",       "extrabold", "black",  NULL};
	static const char *const regular[] = {"regular", NULL};
	int index = find_word(json, regular) == 0 ? 3 : find_word(json, names);
	if (index < 0) {
		return decode_quantity(
			decoder, json,
			(struct notation){.expected =
		                          "a number, or a name such as light, normal, semibold or bold"});
	}
	value_put_number(decoder->out, VALUE_NUMBER, decoder->field, 100 * (index + 1));
	return true;
}

bool decode_boolean(const struct decoder *decoder, const cJSON *json) {
	static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
	if (cJSON_IsNull(json) && fields[decoder->field].flags & FIELD_RENEWS) {
		value_put_empty(decoder->out, VALUE_DEFAULT, decoder->field);
		return true;
	}
	int index = cJSON_IsBool(json) ? cJSON_IsTrue(json) : find_word(json, words);
	/* A switch whose device is unavailable must not go on showing its last position. */
	if (index < 0 && fields[decoder->field].flags & FIELD_RENEWS && cJSON_IsString(json) &&
	    quantity_is_missing(json->valuestring)) {
		if (!decoder_keep_word(decoder, json->valuestring)) {
			value_put_empty(decoder->out, VALUE_DEFAULT, decoder->field);
		}
		return true;
	}
	if (index < 0) {
		return decoder_expected(decoder, "true or false", json, "");
	}
	value_put_boolean(decoder->out, decoder->field, index % 2);
	return true;
}

bool decode_keyword(const struct decoder *decoder, const cJSON *json) {
	const char *const *keywords = fields[decoder->field].keywords;
	int index = find_word(json, keywords);
	if (index >= 0) {
		value_put_keyword(decoder->out, decoder->field, index);
		return true;
	}
	struct suggestion suggestion = {.typed = cJSON_IsString(json) ? json->valuestring : ""};
	char choices[128] = "";
	for (int i = 0; keywords[i]; i++) {
		size_t used = strlen(choices);
		const char *joiner = keywords[i + 1] ? ", " : " or ";
		snprintf(choices + used, sizeof choices - used, "%s%s", i ? joiner : "", keywords[i]);
		suggestion_offer(&suggestion, keywords[i]);
	}
	return decoder_expected(decoder, choices, json, suggestion_text(&suggestion, ""));
}

bool decode_seq(const struct decoder *decoder, const cJSON *json) {
	if (cJSON_IsString(json)) {
		return decode_text(decoder, json);
	}
	/* From 2^53 on, a double no longer tells which integer was written. */
	const char *expected = "a string, or an integer of up to 15 digits";
	if (cJSON_IsNumber(json) && fabs(json->valuedouble) >= 0x1p53) {
		return decoder_expected(decoder, expected, json, "");
	}
	return decode_quantity(decoder, json, (struct notation){expected, .whole = true});
}
