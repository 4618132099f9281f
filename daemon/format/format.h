#pragma once

/*
 * Reads, judges and writes values for every widget, axis, legend and cell. Numbers here are in the
 * terms of a bare number on the wire: with as=percent, 42 % is 0.42, and with unit=ms, 1 s is 1000.
 */

#include "format/locale.h"
#include "format/severity.h"
#include "protocol/number.h"
#include "protocol/parts.h"

#define FORMAT_DASH "–"
#define FORMAT_TEXT_BYTES 1024
#define FORMAT_UNIT_BYTES 96
#define FORMAT_PREFIX_BYTES 32
#define FORMAT_MAX_THRESHOLDS 4

/* `warn` or `crit`. A number is past it below `low` or above `high`, which are NAN if open. */
struct format_limit {
	double low, high;
	bool is_band; /* A band's ends are fine, and any other limit is reached at its very number. */
};

enum limit_fault {
	LIMIT_SOUND,
	LIMIT_WRONG_UNIT,
	LIMIT_NOT_A_SHARE, /* With as=percent, a bare number above 1. */
	LIMIT_REVERSED,    /* A band that ends below its start. */
	LIMIT_UNCLEAR,     /* Either it or the value has a letter such as m, and the other has none. */
};

/* A prefix that a value brought with no unit, as in 1500k. It only changes how numbers show. */
struct format_multiple {
	double size; /* 0 for none. */
	char name[4];
};

/* The fields of a widget, a column or a series that say what its values mean. */
struct format {
	const struct record *record;
	struct part part; /* Where its fields come from. */
	const struct locale *locale;
	double now; /* In seconds since the epoch. */

	enum format_as as;
	bool si;
	int decimals;    /* Below 0, as few as it takes. */
	double min, max; /* NAN where not given. For times, these and the limits are in seconds. */
	struct format_limit warn, crit;
	bool reads_quantities; /* Otherwise only a plain number is one, and "4G" is a word. */
	bool rounds_freely;    /* Set it for a number that is easing, so that no digits flicker. */

	char unit[FORMAT_UNIT_BYTES]; /* What values are converted to. */
	double bare_size;             /* How much of `unit` a bare 1 is. */
	const char *suffix;           /* A `unit` that only follows what `as` writes, such as "free". */
	bool unit_is_given;           /* Otherwise each value may bring its own. */
	enum field_id bad_limit;      /* The limit that cannot be what was meant, or FIELD_NONE. */
	enum limit_fault limit_fault;
	struct format_multiple multiple;
	char prefix[FORMAT_PREFIX_BYTES]; /* Stands before the digits: `prefix`, or a value's currency.
	                                   */
};

/* Whether its values are times. Its numbers are then seconds: since with as=ago, or else until. */
static inline bool format_is_time(const struct format *format) {
	return format->as == AS_AGO || format->as == AS_UNTIL || format->as == AS_DAY;
}

/* The record and the locale must outlive the format. The locale may be NULL. */
void format_init(struct format *format, const struct record *record, const struct locale *locale,
                 double now);

/* The same for a column or a series. The part is copied. */
void format_init_part(struct format *format, const struct part *part, const struct locale *locale,
                      double now);

/* The format for one value, whose unit stands in for a `unit` that is not given. */
struct format format_for_value(const struct format *format, const struct value *value);

/*
 * The value as a number, or NAN if it is NULL, missing, a word or in a unit that does not convert.
 * If the format has no unit, the value's prefix is multiplied out: "12 ms" is 0.012.
 */
double format_read(const struct format *format, const struct value *value);

/* By `warn` and `crit`. NAN is missing. */
enum severity format_severity(const struct format *format, double number);

/* Whether `warn` or `crit` is given. */
bool format_has_limits(const struct format *format);

/* A number at which a limit starts or ends. */
struct format_threshold {
	double number;
	enum severity severity;
	int side; /* The number itself is judged as those just above it (1) or below it (-1). */
};

/* Lists them in rising order, and returns how many there are. */
int format_thresholds(const struct format *format,
                      struct format_threshold out[FORMAT_MAX_THRESHOLDS]);

/* How far the number is from `min` to `max`, from 0 to 1. 0 for NAN. */
double format_share(double number, double min, double max);

/* The ends of a bar's or a gauge's scale: `min` and `max`, which default to 0 and 100 (%). */
double format_level_min(const struct format *format);
double format_level_max(const struct format *format);

static inline double format_level(const struct format *format, double number) {
	return format_share(number, format_level_min(format), format_level_max(format));
}

/* A value as people read it. */
struct shown {
	double number; /* NAN for a word, and when it is missing. */
	enum severity severity;
	const char *reason;           /* Why it is unknown, in a few words of the locale; or NULL. */
	bool is_word;                 /* The text is not the number's digits. */
	bool has_look;                /* `map` gives it a look. */
	bool is_off;                  /* `map` gives it the look `off`. */
	uint32_t color;               /* From `map`, or 0. */
	int decimals;                 /* As written. */
	double redraw_in;             /* Seconds until it changes by itself, or INFINITY. */
	char unit[FORMAT_UNIT_BYTES]; /* With its prefix. */
	char text[FORMAT_TEXT_BYTES]; /* Without escape codes. A dash when it is missing. */
};

/* Looks at `map` first. `value` may be NULL. */
void format_show(const struct format *format, const struct value *value, struct shown *shown);

/* The same for a number that was already read. Rounding never reaches 0, 100 %, warn or crit. */
void format_show_number(const struct format *format, double number, struct shown *shown);

/* Gives it a look, as an entry of `map` does. */
void shown_set_look(struct shown *shown, enum look look);

/* A cell or a line as it was given. A number is written into `digits`. */
const char *format_verbatim(const struct value *cell, char digits[NUMBER_TEXT_BYTES]);

/* The text and the unit as one string, with a space between. Returns `out`. */
char *shown_join(const struct shown *shown, char *out, size_t bytes);

/* The same, but with no space before % or °, as suits a cell or a legend. */
char *shown_join_tight(const struct shown *shown, char *out, size_t bytes);

/*
 * Whether the limits and the value, which may be NULL, can be what was meant. If not, the error
 * says why, for a reply's `warning`.
 */
bool format_check(const struct format *format, const struct value *value, struct error *error);

/* One prefix for all the numbers of an axis. */
struct format_scale {
	double size; /* A number divided by this is what shows, so ticks are round in these terms. */
	char prefix[8];
	char unit[FORMAT_UNIT_BYTES]; /* With the prefix. */
};

/* The scale that suits numbers up to `largest` in size. */
struct format_scale format_choose_scale(const struct format *format, double largest);

/*
 * Writes a tick, such as "1.0 GB/s", or without its unit "1.0G". Zero is "0". `number` and `step`
 * are already divided by the scale's size. The step decides the decimals, unless it is 0.
 */
void format_tick(const struct format *format, const struct format_scale *scale, double number,
                 double step, bool with_unit, char *out, size_t bytes);
