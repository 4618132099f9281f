/* Durations as clocks and ISO 8601 write them. quantity.c reads those with units, such as 1h30m. */

#include "protocol/quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/ansi.h"
#include "protocol/words.h"

#define DIGITS "0123456789"
#define DAY_SECONDS 86400.0

static bool take(const char **text, char character) {
	bool found = toupper((unsigned char)**text) == character;
	*text += found;
	return found;
}

/* Reads digits, and returns how many there were. */
static size_t scan_whole(const char **text, double *number) {
	size_t count = strspn(*text, DIGITS);
	*number = 0;
	for (size_t i = 0; i < count; i++) {
		*number = 10 * *number + (*(*text)++ - '0');
	}
	return count;
}

static bool add_fraction(const char **text, double *number) {
	if (!((**text == '.' || **text == ',') && isdigit((unsigned char)(*text)[1]))) {
		return false;
	}
	double place = 1;
	for (++*text; isdigit((unsigned char)**text); ++*text) {
		place /= 10;
		*number += place * (**text - '0');
	}
	return true;
}

/* What follows the P of P1DT2H30M. Years and months have no fixed length, and so are not read. */
static double parse_iso(const char *text) {
	static const struct {
		char letter;
		bool after_t;
		double seconds;
	} units[] = {{'W', false, 7 * DAY_SECONDS},
	             {'D', false, DAY_SECONDS},
	             {'H', true, 3600},
	             {'M', true, 60},
	             {'S', true, 1}};
	double total = NAN;
	bool after_t = false;
	for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
		after_t = after_t || (units[i].after_t && take(&text, 'T'));
		const char *at = text;
		double count;
		if (after_t == units[i].after_t && scan_whole(&at, &count)) {
			add_fraction(&at, &count);
			if (take(&at, units[i].letter)) {
				total = (isnan(total) ? 0 : total) + count * units[i].seconds;
				text = at;
			}
		}
	}
	return *words_skip_space(text) ? NAN : total;
}

/* The days before a clock: "2-" from ps, "2." from .NET, and "2 days, " from uptime and Python. */
static bool scan_days(const char **text, double *days) {
	static const char *const words[] = {"days", "day", "d", NULL};
	const char *at = *text;
	if (!scan_whole(&at, days) ||
	    !(take(&at, '-') || take(&at, '.') || words_take_any(&at, words) >= 0)) {
		*days = 0;
		return false;
	}
	take(&at, ',');
	*text = words_skip_space(at);
	return true;
}

static enum quantity_kind parse_clock(const char *text, double last_seconds, double *seconds) {
	double days, total, part;
	bool has_days = scan_days(&text, &days);
	int count = 1;
	if (!scan_whole(&text, &total)) {
		return QUANTITY_WORD;
	}
	for (; count < 3 && take(&text, ':'); count++) {
		if (scan_whole(&text, &part) != 2 || part >= 60) {
			return QUANTITY_WORD;
		}
		total = 60 * total + part;
	}
	bool has_fraction = add_fraction(&text, &total);
	if (count == 1 || *words_skip_space(text)) {
		return QUANTITY_WORD;
	}
	double unit = count == 3 || has_fraction ? 1 : has_days ? 60 : last_seconds;
	*seconds = DAY_SECONDS * days + unit * total;
	return unit == 1 || unit == 60 ? QUANTITY_NUMBER : QUANTITY_AMBIGUOUS;
}

enum quantity_kind quantity_parse_duration(const char *text, double last_seconds,
                                           struct quantity *quantity) {
	char plain[96];
	*quantity = (struct quantity){NAN};
	if (ansi_strip(plain, sizeof plain, words_skip_space(text)) >= sizeof plain - 4) {
		return QUANTITY_WORD;
	}
	const char *at = words_skip_space(plain);
	double sign = take(&at, '-') ? -1 : 1, seconds = NAN;
	enum quantity_kind kind;
	if (take(&at, 'P')) {
		seconds = parse_iso(at);
		kind = isnan(seconds) ? QUANTITY_WORD : QUANTITY_NUMBER;
	} else {
		kind = parse_clock(at, last_seconds, &seconds);
	}
	if (kind == QUANTITY_NUMBER) {
		*quantity = (struct quantity){quantity_round_off(sign * seconds) + 0.0, -1, .unit = "s"};
	}
	return kind;
}
