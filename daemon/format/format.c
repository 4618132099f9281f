/* Reading a format from its record, and values by their format. */

#include "format/read.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "format/judge.h"
#include "format/unit.h"
#include "protocol/ansi.h"
#include "protocol/number.h"
#include "protocol/words.h"

/* A double holds this many digits for certain. */
#define MAX_DIGITS 15
/* As seconds, this is in the year 5138, so a larger time is in milliseconds or less. */
#define MAX_EPOCH 1e11

/* What the 34 of 12:34 counts, in seconds, if `unit` says so. Otherwise 0. */
static double last_part_seconds(const struct format *format) {
	const struct value *unit = part_find(&format->part, F_UNIT);
	struct quantity one = {1};
	double seconds;
	snprintf(one.unit, sizeof one.unit, "%s", unit ? value_text(unit) : "");
	return *one.unit && quantity_convert(&one, "s", &seconds) ? seconds : 0;
}

enum quantity_kind read_quantity(const struct format *format, const struct value *value,
                                 bool is_limit, struct quantity *quantity) {
	if (!value || value->kind != VALUE_TEXT) {
		*quantity = (struct quantity){value_reading(value), -1};
		quantity->unit[0] = value && value->kind == VALUE_PERCENT ? '%' : '\0';
		return isnan(quantity->number) ? QUANTITY_MISSING : QUANTITY_NUMBER;
	}
	const char *text = value_text(value);
	enum quantity_kind kind = quantity_parse(text, quantity);
	size_t length = strlen(format->prefix);
	if (kind == QUANTITY_WORD && length && strncmp(text, format->prefix, length) == 0) {
		kind = quantity_parse(text + length, quantity);
	}
	/* Elsewhere, 12:30:45 is more likely a time of day. */
	if (kind == QUANTITY_WORD && (is_limit || unit_measures_time(format))) {
		kind = quantity_parse_duration(text, last_part_seconds(format), quantity);
	}
	return kind;
}

double read_span_to(const struct format *format, double epoch) {
	for (int i = 0; i < 3 && fabs(epoch) >= MAX_EPOCH; i++) {
		epoch /= 1000;
	}
	return format->as == AS_AGO ? format->now - epoch : epoch - format->now;
}

static bool reads_quantities(const struct part *part) {
	static const enum field_id asking[] = {F_AS, F_UNIT, F_PREFIX, F_DECIMALS, F_WARN, F_CRIT};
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
	unit_choose(format);
	limits_lend_unit(format);
	limits_read(format, "");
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
	if (format->as != AS_NUMBER ||
	    read_quantity(format, value, false, &quantity) != QUANTITY_NUMBER ||
	    !(own.reads_quantities || strcmp(quantity.unit, "%") == 0)) {
		return own;
	}
	bool is_bare = !*quantity.unit && !*quantity.currency;
	if (is_bare && format->limit_fault != LIMIT_UNCLEAR) {
		return own;
	}
	unit_adopt(&own, &quantity);
	limits_read(&own, quantity.number ? quantity.unit : NULL);
	if (is_bare && !format->unit_is_given) {
		own.unit[0] = '\0';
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
	bool is_negative = *text == '-';
	size_t digits = strspn(text + is_negative, "0123456789");
	return ((text[0] == '0' && digits > 1) || digits > MAX_DIGITS) && !strchr(text, '%');
}

/* A text that may as well be a name, such as "None" or "4G", unless the format says otherwise. */
static bool is_left_as_word(const struct format *format, const struct value *value,
                            const char *text) {
	enum field_type type = fields[value->field].type;
	bool may_be_word = !format->reads_quantities && (type == TYPE_CELL || type == TYPE_ROW);
	return may_be_word && !number_is_missing(text) && !is_plain_number(text);
}

static struct read_result read_time(const struct format *format, const struct value *value,
                                    const struct quantity *quantity, enum quantity_kind kind) {
	double epoch = quantity->number;
	bool is_time =
		kind == QUANTITY_NUMBER && !*quantity->unit && !*quantity->currency
			? isfinite(epoch)
			: value->kind == VALUE_TEXT && quantity_parse_time(value_text(value), &epoch);
	return is_time ? (struct read_result){READ_NUMBER, read_span_to(format, epoch), -1}
	               : (struct read_result){READ_WORD, NAN};
}

struct read_result format_read_fully(const struct format *format, const struct value *value) {
	char text[64] = "";
	struct quantity quantity;
	enum quantity_kind kind = read_quantity(format, value, false, &quantity);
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
	if (format_is_time(format)) {
		return read_time(format, value, &quantity, kind);
	}
	if (kind != QUANTITY_NUMBER) {
		return (struct read_result){kind == QUANTITY_WORD ? READ_WORD : READ_AMBIGUOUS, NAN};
	}
	double number;
	if (!unit_convert(format, &quantity, &number)) {
		return (struct read_result){READ_WRONG_UNIT, NAN};
	}
	bool shows_as_given = format->multiple.size || number == quantity.number;
	return (struct read_result){READ_NUMBER, number, shows_as_given ? quantity.decimals : -1,
	                            !*quantity.unit && is_code(text)};
}

double format_read(const struct format *format, const struct value *value) {
	if (value && value->kind == VALUE_NUMBER && !format_is_time(format) && format->as != AS_TEXT) {
		return value->number;
	}
	return format_read_fully(format, value).number;
}

bool format_needs_number(const struct format *format) {
	return format_has_limits(format) || (format->as != AS_NUMBER && format->as != AS_TEXT) ||
	       part_get(&format->part, F_RATE)->boolean;
}
