#pragma once

/* Reading measurements as programs print them: "88.3 °C", "92G", "1h 30m", "N/A", or a time. */

#include <stdbool.h>
#include <stddef.h>

#define QUANTITY_UNIT_BYTES 32
/* A longer text is a word. */
#define QUANTITY_TEXT_BYTES 400
/* Ends a message about a QUANTITY_AMBIGUOUS. */
#define QUANTITY_COMMA_ADVICE                                                               \
	": its comma may group digits or be a decimal comma, so write a point or no mark (try " \
	"LC_ALL=C)"

struct quantity {
	double number;  /* May be infinite. NAN unless it is a QUANTITY_NUMBER. */
	int decimals;   /* Digits after the point as written; -1 with an exponent. */
	bool has_comma; /* Lists and charts refuse these, since commas separate items. */
	char unit[QUANTITY_UNIT_BYTES]; /* Empty for a bare number. */
	char currency[8];               /* A sign that stood before the digits, such as $. */
};

enum quantity_kind {
	QUANTITY_NUMBER,
	QUANTITY_MISSING,   /* Nothing, a dash, null, nan, N/A, [N/A], None, unknown or unavailable. */
	QUANTITY_AMBIGUOUS, /* The comma of "1,234" may be a decimal mark, or may group digits. */
	QUANTITY_WORD,
};

/* Reads a whole text. Escape codes, white space around it and a leading "name=" are ignored. */
enum quantity_kind quantity_parse(const char *text, struct quantity *quantity);

/*
 * Reads LOW..HIGH. One end may be left out, and is then NAN. In 18..24°C both have the unit.
 * False for any other text.
 */
bool quantity_parse_band(const char *text, struct quantity ends[2]);

/*
 * Reads 01:02:03, 2-03:04:05 or PT1H30M as seconds. 12:34 is ambiguous, unless `last_seconds` says
 * that its last part counts seconds (1) or minutes (60).
 */
enum quantity_kind quantity_parse_duration(const char *text, double last_seconds,
                                           struct quantity *quantity);

/* The size of the currency sign that the text starts with, such as € or R$; or 0. */
size_t quantity_currency_length(const char *text);

bool quantity_is_missing(const char *text);

/*
 * The quantity as a number of `unit`: "1.2 s" is 1200 for "ms". A bare number stays as it is. A
 * prefix alone, as in "92G", counts in 1024s for "B" and for binary units such as "MiB". Returns
 * false if the units measure different things.
 */
bool quantity_convert(const struct quantity *quantity, const char *unit, double *number);

/* Rounds to 15 significant digits, which removes the error of one multiplication or division. */
double quantity_round_off(double number);

enum unit_kind {
	UNIT_OTHER,      /* Not known, or none. It takes prefixes, but is never split from one. */
	UNIT_METRIC,     /* Such as W, Hz and s. */
	UNIT_DATA,       /* Bytes and bits, which take no prefix below 1. */
	UNIT_UNPREFIXED, /* Such as %, °C and h. */
};

/* A unit taken apart: "MB/s" is 1e6 of "B/s". */
struct unit_parts {
	enum unit_kind kind;
	const char *stem; /* What follows the prefix. It points into the unit. */
	double prefix;    /* What the prefix multiplies by; 1 for none. */
	bool binary;      /* The prefix is Ki, Mi or the like. */
};

struct unit_parts quantity_split_unit(const char *unit);

/*
 * Reads an ISO 8601 date, or date and time, as seconds since the epoch. A space may stand for the
 * T, and "UTC" for the Z. Without an offset it is local time. Plain numbers are not times.
 * The English forms of date, openssl, mail and HTTP are read too, in UTC or with an offset.
 */
bool quantity_parse_time(const char *text, double *epoch);
