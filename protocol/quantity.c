#include "protocol/quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/ansi.h"
#include "protocol/macros.h"
#include "protocol/number.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

#define DIGITS "0123456789"

static bool take(const char **text, const char *prefix) {
	size_t length = strlen(prefix);
	bool found = strncmp(*text, prefix, length) == 0;
	*text += found ? length : 0;
	return found;
}

/* Locales put a no-break, thin or narrow space before a unit. */
static const char *skip_spaces(const char *text) {
	do {
		text = words_skip_space(text);
	} while (take(&text, "\u00a0") || take(&text, "\u2009") || take(&text, "\u202f"));
	return text;
}

/* Skips the "temp=" of "temp=48.3'C". */
static const char *skip_name(const char *text) {
	size_t length = strcspn(text, "= \t\n");
	return isalpha((unsigned char)*text) && text[length] == '=' ? text + length + 1 : text;
}

static bool is_missing_word(const char *text) {
	static const char *const words[] = {"none", "unknown", "unavailable", "[n/a]", "+nan",
	                                    "–",    "—"};
	for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
		if (words_equal(text, words[i])) {
			return true;
		}
	}
	return number_is_missing(text);
}

/* Whether the text starts with 1 to 3 digits and then groups of 3. Returns their end, or NULL. */
static const char *skip_groups(const char *text, char separator, int *groups) {
	size_t lead = strspn(text, DIGITS);
	if (lead < 1 || lead > 3 || *text == '0') {
		return NULL;
	}
	for (text += lead, *groups = 0; *text == separator && strspn(text + 1, DIGITS) == 3;
	     text += 4) {
		++*groups;
	}
	return *groups ? text : NULL;
}

/* Which of the point and the comma groups the digits: 0 for neither, and '?' if it is in doubt. */
static char find_group_separator(const char *digits) {
	int groups;
	const char *end = skip_groups(digits, ',', &groups);
	if (end) {
		return groups > 1 || *end == '.' ? ',' : '?';
	}
	end = skip_groups(digits, '.', &groups);
	return end && *end == ',' ? '.' : '\0';
}

/* Reads digits with their marks and exponent, and moves past them. */
static enum quantity_kind scan_digits(const char **text, struct quantity *quantity) {
	char plain[QUANTITY_TEXT_BYTES], separator = find_group_separator(*text);
	const char *at = *text, *point = NULL;
	size_t length = 0;
	for (; isdigit((unsigned char)*at) || *at == '.' || *at == ','; at++) {
		quantity->has_comma |= *at == ',';
		if (isdigit((unsigned char)*at)) {
			plain[length++] = *at;
		} else if (point || (*at == ',' && (at == *text || !isdigit((unsigned char)at[1])))) {
			return QUANTITY_WORD;
		} else if (*at != separator) {
			point = at;
			plain[length++] = '.';
		}
	}
	snprintf(plain + length, sizeof plain - length, "%s", at);
	const char *end = plain;
	if (!length || !number_scan(&end, &quantity->number)) {
		return QUANTITY_WORD;
	}
	size_t exponent = end - plain - length;
	quantity->decimals = exponent ? -1 : point ? (int)(at - point - 1) : 0;
	*text = at + exponent;
	return separator == '?' ? QUANTITY_AMBIGUOUS : QUANTITY_NUMBER;
}

size_t quantity_currency_length(const char *text) {
	size_t letters = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	if (letters <= 2 && text[letters] == '$') {
		return letters + 1;
	}
	uint32_t code;
	size_t length = *text ? utf8_decode(text, strnlen(text, 4), &code) : 0;
	bool is_sign = length && ((code >= u'¢' && code <= u'¥') || code == u'฿' || code == u'￥' ||
	                          (code >= u'₠' && code <= u'₿'));
	return is_sign ? length : 0;
}

static bool take_sign(const char **text) {
	bool negative = take(text, "-") || take(text, "−");
	*text += !negative && **text == '+';
	return negative;
}

static enum quantity_kind scan_number(const char **text, struct quantity *quantity) {
	bool negative = take_sign(text);
	size_t length = isdigit((unsigned char)**text) ? 0 : quantity_currency_length(*text);
	if (length) {
		memcpy(quantity->currency, *text, length);
		*text = skip_spaces(*text + length);
		negative = negative || take_sign(text);
	}
	enum quantity_kind kind = QUANTITY_NUMBER;
	if (take(text, "∞") || (isalpha((unsigned char)**text) &&
	                        (words_take(text, "infinity") || words_take(text, "inf")))) {
		quantity->number = INFINITY;
	} else {
		kind = scan_digits(text, quantity);
	}
	quantity->number = (negative ? -quantity->number : quantity->number) + 0.0;
	return kind;
}

/* A unit is one word. Its only digits are powers, as in m3, so "9f3x2k" is no quantity. */
static size_t unit_length(const char *text) {
	size_t length = 0;
	for (;; length++) {
		unsigned char c = text[length];
		bool power = length && (c == '2' || c == '3') && strchr("ms", text[length - 1]) &&
		             !isalnum((unsigned char)text[length + 1]);
		if (!(isalpha(c) || c >= 0x80 || (c && strchr("%/'$", c)) || power)) {
			return length;
		}
	}
}

static bool scan_unit(const char **text, struct quantity *quantity) {
	const char *unit = skip_spaces(*text);
	size_t length = unit_length(unit);
	if (length >= sizeof quantity->unit - 1) {
		return false;
	}
	*text = skip_spaces(unit + length);
	/* The Raspberry Pi's vcgencmd writes an apostrophe for the degree sign. */
	bool degrees = length == 2 && unit[0] == '\'' && strchr("CF", unit[1]);
	snprintf(quantity->unit, sizeof quantity->unit, "%s%.*s", degrees ? "°" : "",
	         (int)length - degrees, unit + degrees);
	return true;
}

static bool convert_to_seconds(const struct quantity *quantity, double *seconds) {
	return *quantity->unit && quantity_convert(quantity, "s", seconds);
}

/* Adds the later parts of a duration, such as "1h30m" or "2 days, 3 hours", to its first. */
static bool add_duration_parts(const char *text, struct quantity *quantity) {
	double total, seconds;
	if (!convert_to_seconds(quantity, &total)) {
		return false;
	}
	while (*text) {
		struct quantity part = {0};
		text = skip_spaces(text + (*text == ','));
		if (scan_digits(&text, &part) != QUANTITY_NUMBER || !scan_unit(&text, &part) ||
		    !convert_to_seconds(&part, &seconds)) {
			return false;
		}
		total += signbit(total) ? -seconds : seconds;
	}
	*quantity = (struct quantity){quantity_round_off(total), -1, quantity->has_comma, "s"};
	return true;
}

static enum quantity_kind parse_plain(const char *text, struct quantity *quantity) {
	text = skip_spaces(text);
	if (!isdigit((unsigned char)*text) && is_missing_word(text)) {
		return QUANTITY_MISSING;
	}
	text = skip_name(text);
	enum quantity_kind kind = scan_number(&text, quantity);
	if (kind == QUANTITY_WORD || !scan_unit(&text, quantity)) {
		return QUANTITY_WORD;
	}
	/* In money, K is no kelvin, m no milli and B no byte. */
	static const char *const multiples[][2] = {{"K", "k"}, {"m", "M"}, {"B", "G"}, {"bn", "G"}};
	for (size_t i = 0; *quantity->currency && i < ARRAY_LENGTH(multiples); i++) {
		if (strcmp(quantity->unit, multiples[i][0]) == 0) {
			snprintf(quantity->unit, sizeof quantity->unit, "%s", multiples[i][1]);
		}
	}
	return !*text || add_duration_parts(text, quantity) ? kind : QUANTITY_WORD;
}

enum quantity_kind quantity_parse(const char *text, struct quantity *quantity) {
	char plain[QUANTITY_TEXT_BYTES];
	*quantity = (struct quantity){0};
	/* A text that was cut ends less than one character from the end of the buffer. */
	bool whole = ansi_strip(plain, sizeof plain, words_skip_space(text)) < sizeof plain - 4;
	enum quantity_kind kind = whole ? parse_plain(plain, quantity) : QUANTITY_WORD;
	if (kind != QUANTITY_NUMBER) {
		*quantity = (struct quantity){NAN};
	}
	return kind;
}

static bool parse_end(const char *text, struct quantity *end) {
	*end = (struct quantity){NAN};
	return !*words_skip_space(text) || quantity_parse(text, end) == QUANTITY_NUMBER ||
	       quantity_parse_duration(text, 0, end) == QUANTITY_NUMBER;
}

bool quantity_parse_band(const char *text, struct quantity ends[2]) {
	const char *dots = strstr(text, "..");
	char low[QUANTITY_TEXT_BYTES];
	if (!dots || dots[2] == '.' || strlen(text) >= sizeof low) {
		return false;
	}
	snprintf(low, sizeof low, "%.*s", (int)(dots - text), text);
	if (!parse_end(low, &ends[0]) || !parse_end(dots + 2, &ends[1]) ||
	    (isnan(ends[0].number) && isnan(ends[1].number))) {
		ends[0] = ends[1] = (struct quantity){NAN};
		return false;
	}
	/* In 500..2k and 1..2k, the prefix is the high end's alone. */
	struct unit_parts high = quantity_split_unit(ends[1].unit);
	if (!*ends[0].unit && ends[0].number <= ends[1].number && *high.stem) {
		memcpy(ends[0].unit, ends[1].unit, sizeof ends[0].unit);
	}
	return true;
}

bool quantity_is_missing(const char *text) {
	struct quantity quantity;
	return quantity_parse(text, &quantity) == QUANTITY_MISSING;
}

double quantity_round_off(double number) {
	if (!isfinite(number) || (fabs(number) < 1e15 && number == (double)(long long)number)) {
		return number;
	}
	char text[NUMBER_TEXT_BYTES];
	snprintf(text, sizeof text, "%.14e", number);
	double rounded = strtod(text, NULL);
	return isfinite(rounded) ? rounded : number;
}
