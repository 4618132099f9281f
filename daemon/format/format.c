/* Reading a format from its record, and values by their format. */

#include "format/read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/map.h"
#include "protocol/ansi.h"
#include "protocol/number.h"
#include "protocol/quantity.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

/* A double holds this many digits for certain. */
#define MAX_DIGITS 15
/* As seconds, this is in the year 5138, so a larger time is in milliseconds or less. */
#define MAX_EPOCH 1e11

static const enum field_id limit_fields[] = {F_WARN, F_CRIT, F_MIN, F_MAX};

static enum quantity_kind read_quantity(const struct value *value, struct quantity *quantity) {
	if (value && value->kind == VALUE_TEXT) {
		return quantity_parse(value_text(value), quantity);
	}
	*quantity = (struct quantity){value_reading(value), -1};
	quantity->unit[0] = value && value->kind == VALUE_PERCENT ? '%' : '\0';
	return isnan(quantity->number) ? QUANTITY_MISSING : QUANTITY_NUMBER;
}

/* Multiplies out the prefix, so that values of one kind compare although no unit is given. */
static double without_prefix(const struct quantity *quantity) {
	double seconds;
	if (strcmp(quantity->unit, "m") != 0 && quantity_convert(quantity, "s", &seconds)) {
		return seconds;
	}
	return quantity_round_off(quantity->number * quantity_split_unit(quantity->unit).prefix);
}

static bool convert(const struct format *format, const struct quantity *quantity, double *number) {
	if (!*quantity->unit) {
		*number = quantity->number;
		return true;
	}
	if (!*format->unit) {
		*number = without_prefix(quantity);
		return true;
	}
	/* A percentage may have a unit in words, such as "% full". */
	if (strcmp(quantity->unit, "%") == 0 && quantity_split_unit(format->unit).kind == UNIT_OTHER) {
		*number = quantity->number;
		return true;
	}
	bool converts = quantity_convert(quantity, format->unit, number);
	if (format->bare_size != 1) {
		*number = quantity_round_off(*number / format->bare_size);
	}
	return converts;
}

static double age_of(const struct format *format, double epoch) {
	for (int i = 0; i < 3 && fabs(epoch) >= MAX_EPOCH; i++) {
		epoch /= 1000;
	}
	return format->now - epoch;
}

static double read_limit(struct format *format, enum field_id field) {
	struct quantity quantity;
	if (read_quantity(part_find(&format->part, field), &quantity) != QUANTITY_NUMBER) {
		return NAN;
	}
	double number;
	bool bare = !*quantity.unit, converts = convert(format, &quantity, &number);
	if (!format->bad_limit && (!converts || (format->as == AS_PERCENT && bare && number > 1))) {
		format->bad_limit = field;
	}
	/* No age is 30 years, so such a limit is a time, as the value is. */
	return format->as == AS_AGO && bare && number > 1e9 ? age_of(format, number) : number;
}

static void read_limits(struct format *format) {
	format->bad_limit = FIELD_NONE;
	format->warn = read_limit(format, F_WARN);
	format->crit = read_limit(format, F_CRIT);
	format->min = read_limit(format, F_MIN);
	format->max = read_limit(format, F_MAX);
}

static void set_unit(struct format *format, const char *start, const char *end) {
	snprintf(format->unit, sizeof format->unit, "%s%s", start, end);
	format->unit[utf8_valid_length(format->unit, strlen(format->unit))] = '\0';
}

/* `unit` names the bare numbers if it converts to `base`. Otherwise it follows the value. */
static void set_base_unit(struct format *format, const char *base, const char *end,
                          const char *unit) {
	struct quantity one = {1};
	snprintf(one.unit, sizeof one.unit, "%s", unit);
	set_unit(format, base, end);
	if (!quantity_convert(&one, format->unit, &format->bare_size)) {
		format->bare_size = 1;
		format->suffix = unit;
	}
}

static void choose_unit(struct format *format, const char *unit) {
	struct unit_parts parts = quantity_split_unit(unit);
	const char *per = unit + strcspn(unit, "/");
	bool counts_data = parts.kind == UNIT_DATA;
	const char *rate =
		part_get(&format->part, F_RATE)->boolean && !*per && !strstr(unit, "ps") ? "/s" : "";
	if (format->as == AS_BYTES && counts_data) {
		set_unit(format, parts.stem, rate);
		format->bare_size = parts.prefix;
	} else if (format->as == AS_BYTES) {
		set_base_unit(format, "B", per == unit && *per ? per : rate, unit);
	} else if (format->as == AS_DURATION) {
		set_base_unit(format, "s", "", unit);
	} else if (format->as == AS_AGO) {
		set_base_unit(format, "s", "", unit);
		format->bare_size = 1;
	} else if (format->as == AS_PERCENT) {
		set_base_unit(format, "%", "", unit);
		format->bare_size = 100;
	} else {
		set_unit(format, unit, counts_data || !*unit ? rate : "");
	}
}

static void borrow_unit_of_limits(struct format *format) {
	for (size_t i = 0; i < ARRAY_LENGTH(limit_fields) && !*format->unit; i++) {
		const struct value *limit = part_find(&format->part, limit_fields[i]);
		struct quantity quantity;
		if (limit && limit->kind == VALUE_TEXT) {
			read_quantity(limit, &quantity);
			set_unit(format, quantity.unit, "");
		}
	}
}

static bool reads_quantities(const struct part *part) {
	static const enum field_id asking[] = {F_AS, F_UNIT, F_DECIMALS, F_WARN, F_CRIT};
	for (size_t i = 0; i < ARRAY_LENGTH(asking); i++) {
		if (part_find(part, asking[i])) {
			return true;
		}
	}
	return part_get(part, F_SI)->boolean || part_get(part, F_RATE)->boolean;
}

void format_init_part(struct format *format, const struct part *part, const struct locale *locale,
                      double now) {
	const struct value *decimals = part_find(part, F_DECIMALS);
	const struct value *unit = part_find(part, F_UNIT);
	*format = (struct format){
		.record = part->base,
		.part = *part,
		.locale = locale,
		.now = now,
		.as = part_get(part, F_AS)->keyword,
		.si = part_get(part, F_SI)->boolean,
		.decimals = decimals ? (int)decimals->number : -1,
		.reads_quantities = reads_quantities(part),
		.bare_size = 1,
		.suffix = "",
	};
	choose_unit(format, unit ? value_text(unit) : "");
	format->unit_is_given = *format->unit;
	borrow_unit_of_limits(format);
	read_limits(format);
}

void format_init(struct format *format, const struct record *record, const struct locale *locale,
                 double now) {
	format_init_part(format, &(struct part){.base = record}, locale, now);
}

struct format format_for_value(const struct format *format, const struct value *value) {
	struct format own = *format;
	struct quantity quantity;
	/* Only a stat's value and a cell may be a word. */
	own.reads_quantities |=
		value && fields[value->field].type != TYPE_CELL && fields[value->field].type != TYPE_ROW;
	if (!format->unit_is_given && format->as == AS_NUMBER &&
	    read_quantity(value, &quantity) == QUANTITY_NUMBER && *quantity.unit &&
	    (own.reads_quantities || strcmp(quantity.unit, "%") == 0)) {
		set_unit(&own, quantity.unit, "");
		read_limits(&own);
	}
	return own;
}

/* Whether it is just digits, perhaps with a minus, a point and a percent sign. */
static bool is_plain_number(const char *text) {
	double number;
	bool percent;
	return !strpbrk(text, "+eE") && number_parse(text, NULL, &number, &percent);
}

static bool is_code(const char *text) {
	size_t digits = strspn(text, "0123456789");
	return ((text[0] == '0' && digits > 1) || digits > MAX_DIGITS) && !strchr(text, '%');
}

/* A text that may as well be a name, such as "None" or "4G", unless the format says otherwise. */
static bool is_left_as_word(const struct format *format, const struct value *value,
                            const char *text) {
	enum field_type type = fields[value->field].type;
	bool may_be_word = !format->reads_quantities && (type == TYPE_CELL || type == TYPE_ROW);
	return may_be_word && !number_is_missing(text) && !is_plain_number(text);
}

static struct read_result read_age(const struct format *format, const struct value *value,
                                   const struct quantity *quantity, enum quantity_kind kind) {
	double epoch = quantity->number;
	bool is_time = kind == QUANTITY_NUMBER ? !*quantity->unit && isfinite(epoch)
	                                       : quantity_parse_time(value_text(value), &epoch);
	return is_time ? (struct read_result){READ_NUMBER, age_of(format, epoch), -1}
	               : (struct read_result){READ_WORD, NAN};
}

struct read_result format_read_fully(const struct format *format, const struct value *value) {
	char text[64] = "";
	struct quantity quantity;
	enum quantity_kind kind = read_quantity(value, &quantity);
	bool is_text = value && value->kind == VALUE_TEXT;
	if (is_text) {
		ansi_strip(text, sizeof text, words_skip_space(value_text(value)));
	}
	if (format->as == AS_TEXT) {
		bool empty = is_text ? !*text : kind == QUANTITY_MISSING;
		return (struct read_result){empty ? READ_MISSING : READ_WORD, NAN};
	}
	if (is_text && is_left_as_word(format, value, text)) {
		return (struct read_result){READ_WORD, NAN};
	}
	if (kind == QUANTITY_MISSING) {
		return (struct read_result){READ_MISSING, NAN};
	}
	if (format->as == AS_AGO) {
		return read_age(format, value, &quantity, kind);
	}
	if (kind != QUANTITY_NUMBER) {
		return (struct read_result){kind == QUANTITY_WORD ? READ_WORD : READ_AMBIGUOUS, NAN};
	}
	double number;
	if (!convert(format, &quantity, &number)) {
		return (struct read_result){READ_WRONG_UNIT, NAN};
	}
	return (struct read_result){READ_NUMBER, number,
	                            number == quantity.number ? quantity.decimals : -1,
	                            !*quantity.unit && is_code(text)};
}

double format_read(const struct format *format, const struct value *value) {
	if (value && value->kind == VALUE_NUMBER && format->as != AS_AGO && format->as != AS_TEXT) {
		return value->number;
	}
	return format_read_fully(format, value).number;
}

bool format_needs_number(const struct format *format) {
	bool limited = part_find(&format->part, F_WARN) || part_find(&format->part, F_CRIT);
	return limited || (format->as != AS_NUMBER && format->as != AS_TEXT) ||
	       part_get(&format->part, F_RATE)->boolean;
}

enum severity format_severity(const struct format *format, double number) {
	double sign = format->crit < format->warn ? -1 : 1;
	bool in_doubt = format->bad_limit == F_WARN || format->bad_limit == F_CRIT;
	return isnan(number)                          ? SEVERITY_MISSING
	       : sign * number >= sign * format->crit ? SEVERITY_CRIT
	       : sign * number >= sign * format->warn ? SEVERITY_WARN
	       : in_doubt                             ? SEVERITY_UNKNOWN
	                                              : SEVERITY_OK;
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

/* The value as it was given, shortened for a message. */
static const char *quote(char out[48], const struct value *value) {
	if (value->kind == VALUE_TEXT) {
		ansi_strip(out, 48, words_skip_space(value_text(value)));
	} else {
		snprintf(out, 48, "%.15g%s", value->number, value->kind == VALUE_PERCENT ? "%" : "");
	}
	return out;
}

static bool refuse_limit(const struct format *format, struct error *error) {
	const struct value *limit = part_find(&format->part, format->bad_limit);
	const char *name = fields[format->bad_limit].name;
	char text[48];
	quote(text, limit);
	if (limit->kind == VALUE_NUMBER) {
		return error_set(error, ERROR_BAD_VALUE, name,
		                 "with as=percent, %s=%s is %.15g %%; write %s=%s%%", name, text,
		                 100 * limit->number, name, text);
	}
	return error_set(error, ERROR_BAD_VALUE, name, "%s \"%s\" does not convert to %s", name, text,
	                 format->unit);
}

static bool check_value(const struct format *format, const struct value *value,
                        struct error *error) {
	enum read_outcome outcome = format_read_fully(format, value).outcome;
	char text[48];
	if (outcome == READ_WRONG_UNIT) {
		return error_set(error, ERROR_BAD_VALUE, "value", "value \"%s\" does not convert to %s",
		                 quote(text, value), format->unit);
	}
	if (outcome == READ_AMBIGUOUS) {
		return error_set(error, ERROR_BAD_VALUE, "value", "value \"%s\" is ambiguous%s",
		                 quote(text, value), QUANTITY_COMMA_ADVICE);
	}
	if (outcome == READ_WORD && format_needs_number(format)) {
		return error_set(error, ERROR_BAD_VALUE, "value",
		                 "value \"%s\" is not %s, so it cannot be judged; map gives words a look",
		                 quote(text, value),
		                 format->as == AS_AGO ? "an epoch or ISO 8601 time" : "a number");
	}
	return true;
}

bool format_check(const struct format *format, const struct value *value, struct error *error) {
	struct format own = format_for_value(format, value);
	if (own.bad_limit) {
		return refuse_limit(&own, error);
	}
	return !value || map_find(part_find(&format->part, F_MAP), value) ||
	       check_value(&own, value, error);
}
