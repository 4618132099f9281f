#include "protocol/number.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/words.h"

const struct unit length_units[] = {{"px", 1}, {0}};
const struct unit duration_units[] = {{"ms", 0.001}, {"s", 1},     {"m", 60}, {"min", 60},
                                      {"h", 3600},   {"d", 86400}, {0}};
const struct unit angle_units[] = {
	{"deg", 1}, {"turn", 360}, {"rad", 180 / M_PI}, {"grad", 0.9}, {0}};

static const char *skip_digits(const char *text) {
	while (isdigit((unsigned char)*text)) {
		text++;
	}
	return text;
}

bool number_scan(const char **text, double *number) {
	const char *start = *text, *digits = start + (*start == '+' || *start == '-');
	if (!isdigit((unsigned char)digits[*digits == '.']) || strncasecmp(digits, "0x", 2) == 0) {
		return false;
	}
	char *end;
	*number = strtod(start, &end);
	*text = end;
	return isfinite(*number);
}

bool number_scan_with_unit(const char **text, const struct unit *units, double *number) {
	if (!number_scan(text, number)) {
		return false;
	}
	for (; units && units->suffix; units++) {
		if (words_take(text, units->suffix)) {
			*number *= units->scale;
			break;
		}
	}
	return isfinite(*number);
}

bool number_parse(const char *text, const struct unit *units, double *number, bool *percent) {
	text = words_skip_space(text);
	if (!number_scan_with_unit(&text, units, number)) {
		return false;
	}
	if (percent) {
		*percent = words_take(&text, "%");
	}
	return !*words_skip_space(text);
}

bool number_is_missing(const char *text) {
	static const char *const words[] = {"null", "n/a", "nan", "-nan", "-"};
	for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
		if (words_equal(text, words[i])) {
			return true;
		}
	}
	return !*words_skip_space(text);
}

bool number_has_decimal_comma(const char *text) {
	text = words_skip_space(text);
	text = skip_digits(text + (*text == '+' || *text == '-'));
	return *text == ',' && isdigit((unsigned char)text[1]);
}

char *number_format(char text[NUMBER_TEXT_BYTES], double number) {
	for (int digits = 15; digits <= 17; digits++) {
		snprintf(text, NUMBER_TEXT_BYTES, "%.*g", digits, number);
		if (strtod(text, NULL) == number) {
			break;
		}
	}
	return text;
}
