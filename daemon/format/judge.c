/* Reading `warn`, `crit`, `min` and `max`, and judging numbers by them. */

#include "format/judge.h"

#include <math.h>

#include "format/read.h"
#include "format/unit.h"

/* No span is 30 years, so a larger bare limit on a time is itself a time. */
#define MAX_SPAN 1e9

static const enum field_id limit_fields[] = {F_WARN, F_CRIT, F_MIN, F_MAX};

/* A limit as it was written. One that is no band has only its first end. */
struct written {
	struct quantity ends[2];
	bool is_band;
};

static struct written read_written(const struct format *format, enum field_id field) {
	const struct value *value = part_find(&format->part, field);
	struct written written = {{{NAN}, {NAN}}};
	if (value && value->kind == VALUE_TEXT) {
		written.is_band = quantity_parse_band(value_text(value), written.ends);
	}
	if (value && !written.is_band) {
		read_quantity(format, value, true, &written.ends[0]);
	}
	return written;
}

void limits_lend_unit(struct format *format) {
	for (size_t i = 0; i < ARRAY_LENGTH(limit_fields); i++) {
		const struct value *value = part_find(&format->part, limit_fields[i]);
		if (!value || value->kind != VALUE_TEXT) {
			continue;
		}
		struct written written = read_written(format, limit_fields[i]);
		for (size_t end = 0; end < 2 && !*format->unit; end++) {
			unit_adopt(format, &written.ends[end]);
		}
	}
	/* The prefix of crit=2k is no reason to show 3 as 0.003 k. */
	format->multiple = (struct format_multiple){0};
}

static void blame(struct format *format, enum field_id field, enum limit_fault fault) {
	if (!format->bad_limit || fault == LIMIT_UNCLEAR) {
		format->bad_limit = field;
		format->limit_fault = fault;
	}
}

/* With value=38m and crit=2, nothing says whether that is 2 metres or 38 thousandths. */
static bool is_unclear(const struct format *format, const char *value_unit,
                       const struct quantity *end) {
	if (!value_unit || format->unit_is_given || !end->number) {
		return false;
	}
	return unit_is_unclear_beside(format, value_unit, end->unit) ||
	       unit_is_unclear_beside(format, end->unit, value_unit);
}

static double read_end(struct format *format, enum field_id field, const struct quantity *end,
                       const char *value_unit) {
	if (isnan(end->number)) {
		return NAN;
	}
	double number;
	bool bare = !*end->unit, converts = unit_convert(format, end, &number);
	if (is_unclear(format, value_unit, end)) {
		blame(format, field, LIMIT_UNCLEAR);
	} else if (!converts) {
		blame(format, field, LIMIT_WRONG_UNIT);
	} else if (format->as == AS_PERCENT && bare && number > 1) {
		blame(format, field, LIMIT_NOT_A_SHARE);
	}
	return format_is_time(format) && bare && number > MAX_SPAN ? read_span_to(format, number)
	                                                           : number;
}

/* A limit that is no band is left in `high`. */
static struct format_limit read_limit(struct format *format, enum field_id field,
                                      const char *value_unit) {
	struct written written = read_written(format, field);
	double first = read_end(format, field, &written.ends[0], value_unit);
	if (!written.is_band) {
		return (struct format_limit){NAN, first};
	}
	double second = read_end(format, field, &written.ends[1], value_unit);
	if (first > second) {
		blame(format, field, LIMIT_REVERSED);
	}
	return (struct format_limit){first, second, true};
}

/* Whether low is bad for the limits that are one number. */
static bool is_low_bad(const struct format *format) {
	const struct format_limit *warn = &format->warn, *crit = &format->crit;
	if (warn->is_band) {
		return crit->high <= warn->low || (isnan(warn->high) && !isnan(warn->low));
	}
	if (crit->is_band) {
		return !isnan(crit->low) && !(warn->high - crit->low >= crit->high - warn->high);
	}
	return format->as == AS_UNTIL || format->as == AS_DAY || crit->high < warn->high;
}

static void turn_low(struct format_limit *limit) {
	if (!limit->is_band) {
		*limit = (struct format_limit){limit->high, NAN};
	}
}

void limits_read(struct format *format, const char *value_unit) {
	format->bad_limit = FIELD_NONE;
	format->limit_fault = LIMIT_SOUND;
	format->warn = read_limit(format, F_WARN, value_unit);
	format->crit = read_limit(format, F_CRIT, value_unit);
	format->min = read_limit(format, F_MIN, value_unit).high;
	format->max = read_limit(format, F_MAX, value_unit).high;
	if (is_low_bad(format)) {
		turn_low(&format->warn);
		turn_low(&format->crit);
	}
}

static bool limits_are_positive(const struct format *format) {
	struct format_threshold thresholds[FORMAT_MAX_THRESHOLDS];
	return format_thresholds(format, thresholds) && thresholds[0].number > 0;
}

bool format_has_limits(const struct format *format) {
	return part_find(&format->part, F_WARN) || part_find(&format->part, F_CRIT);
}

static int insert_threshold(struct format_threshold *list, int count, struct format_threshold new) {
	if (isnan(new.number)) {
		return count;
	}
	int i = count;
	for (; i > 0 && list[i - 1].number > new.number; i--) {
		list[i] = list[i - 1];
	}
	list[i] = new;
	return count + 1;
}

int format_thresholds(const struct format *format,
                      struct format_threshold out[FORMAT_MAX_THRESHOLDS]) {
	int count = 0;
	for (enum severity severity = SEVERITY_WARN; severity <= SEVERITY_CRIT; severity++) {
		const struct format_limit *limit =
			severity == SEVERITY_WARN ? &format->warn : &format->crit;
		int side = limit->is_band ? -1 : 1;
		count =
			insert_threshold(out, count, (struct format_threshold){limit->low, severity, -side});
		count =
			insert_threshold(out, count, (struct format_threshold){limit->high, severity, side});
	}
	return count;
}

static bool is_past(const struct format_limit *limit, double number) {
	return limit->is_band ? number < limit->low || number > limit->high
	                      : number <= limit->low || number >= limit->high;
}

enum severity format_severity(const struct format *format, double number) {
	if (isnan(number)) {
		return SEVERITY_MISSING;
	}
	if (format->limit_fault == LIMIT_UNCLEAR || format->limit_fault == LIMIT_REVERSED ||
	    format_is_unexpected_future(format, number)) {
		return SEVERITY_UNKNOWN;
	}
	return is_past(&format->crit, number)                               ? SEVERITY_CRIT
	       : is_past(&format->warn, number)                             ? SEVERITY_WARN
	       : format->bad_limit == F_WARN || format->bad_limit == F_CRIT ? SEVERITY_UNKNOWN
	                                                                    : SEVERITY_OK;
}

bool format_is_unexpected_future(const struct format *format, double age) {
	return format->as == AS_AGO && age <= -FORMAT_CLOCK_SKEW && limits_are_positive(format);
}

double format_level_min(const struct format *format) {
	return isnan(format->min) ? 0 : format->min;
}

double format_level_max(const struct format *format) {
	return !isnan(format->max) ? format->max : format->as == AS_PERCENT ? 1 : 100;
}

double format_share(double number, double min, double max) {
	/* Halves, since the difference of two finite numbers can overflow. */
	double share = (number / 2 - min / 2) / (max / 2 - min / 2);
	return share > 0 ? fmin(share, 1) : 0;
}
