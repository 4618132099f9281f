#include "format/unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "protocol/utf8.h"

static void set_text(char *out, size_t bytes, const char *start, const char *end) {
	snprintf(out, bytes, "%s%s", start, end);
	out[utf8_valid_length(out, strlen(out))] = '\0';
}

static void set_unit(struct format *format, const char *start, const char *end) {
	set_text(format->unit, sizeof format->unit, start, end);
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

static const char *text_of(const struct format *format, enum field_id field) {
	const struct value *value = part_find(&format->part, field);
	return value ? value_text(value) : "";
}

void unit_choose(struct format *format) {
	const char *unit = text_of(format, F_UNIT), *per = unit + strcspn(unit, "/");
	struct unit_parts parts = quantity_split_unit(unit);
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
	} else if (format_is_time(format)) {
		set_base_unit(format, "s", "", unit);
		format->bare_size = 1;
	} else if (format->as == AS_PERCENT) {
		set_base_unit(format, "%", "", unit);
		format->bare_size = 100;
	} else {
		set_unit(format, unit, counts_data || !*unit ? rate : "");
	}
	format->unit_is_given = *format->unit;
	set_text(format->prefix, sizeof format->prefix, text_of(format, F_PREFIX), "");
}

/* The size of a letter that is a prefix only with si=true, or else 0. */
static double size_with_si(const char *unit) {
	static const struct unit letters[] = {{"K", 1e3},       {"m", 1e-3},      {"u", 1e-6},
	                                      {"\u00b5", 1e-6}, {"\u03bc", 1e-6}, {"n", 1e-9}};
	for (size_t i = 0; i < ARRAY_LENGTH(letters); i++) {
		if (strcmp(unit, letters[i].suffix) == 0) {
			return letters[i].scale;
		}
	}
	return 0;
}

static bool is_unclear(const struct format *format, const char *unit) {
	return !format->si && size_with_si(unit);
}

/* A prefix with no unit of its own, as in 1500k or 3M/s. Any other has a prefix of 1 here. */
static struct unit_parts split_bare_prefix(const struct format *format, const char *unit) {
	struct unit_parts parts = quantity_split_unit(unit);
	if (format->si && size_with_si(unit)) {
		return (struct unit_parts){UNIT_OTHER, "", size_with_si(unit)};
	}
	return parts.kind == UNIT_OTHER ? parts : (struct unit_parts){UNIT_OTHER, unit, 1};
}

bool unit_is_unclear_beside(const struct format *format, const char *unit, const char *other) {
	/* Beside M or G, as du prints them, K is no kelvin. */
	bool is_kilo = *unit == 'K' && *other;
	return is_unclear(format, unit) && !is_kilo && !*split_bare_prefix(format, other).stem;
}

void unit_adopt(struct format *format, const struct quantity *quantity) {
	if (*quantity->currency && !*format->prefix) {
		set_text(format->prefix, sizeof format->prefix, quantity->currency, "");
	}
	if (!*quantity->unit) {
		return;
	}
	struct unit_parts parts = split_bare_prefix(format, quantity->unit);
	bool has_unit = *format->unit && !is_unclear(format, format->unit);
	if (parts.prefix != 1 && !format->si && !(has_unit && strcmp(format->unit, parts.stem) != 0)) {
		format->multiple.size = parts.prefix;
		snprintf(format->multiple.name, sizeof format->multiple.name, "%.*s",
		         (int)(parts.stem - quantity->unit), quantity->unit);
	}
	if (!format->unit_is_given && (parts.prefix == 1 || !has_unit)) {
		set_unit(format, parts.stem, "");
	}
}

/* Multiplies out the prefix, so that values of one kind compare although no unit is given. */
static double without_prefix(const struct quantity *quantity) {
	double seconds;
	if (strcmp(quantity->unit, "m") != 0 && quantity_convert(quantity, "s", &seconds)) {
		return seconds;
	}
	return quantity_round_off(quantity->number * quantity_split_unit(quantity->unit).prefix);
}

/* Whether `text` starts with the sign of another currency than this one. */
static bool names_other_currency(const char *text, const char *currency) {
	size_t length = quantity_currency_length(text), own = quantity_currency_length(currency);
	return length && own && (length != own || strncmp(text, currency, own) != 0);
}

static bool currency_fits(const struct format *format, const struct quantity *quantity) {
	const char *currency = *quantity->currency ? quantity->currency : quantity->unit;
	return !names_other_currency(format->prefix, currency) &&
	       !names_other_currency(format->unit, currency) &&
	       (!*quantity->currency || quantity_split_unit(format->unit).kind == UNIT_OTHER);
}

bool unit_convert(const struct format *format, const struct quantity *quantity, double *number) {
	*number = NAN;
	if (!currency_fits(format, quantity)) {
		return false;
	}
	/* A percentage may have a unit in words, such as "% full". */
	if (!*quantity->unit || (strcmp(quantity->unit, "%") == 0 &&
	                         quantity_split_unit(format->unit).kind == UNIT_OTHER)) {
		*number = quantity->number;
		return true;
	}
	bool takes_prefix = format->si || (format->multiple.size && *quantity->unit == 'K');
	double size = takes_prefix ? size_with_si(quantity->unit) : 0;
	if (!*format->unit) {
		*number = size ? quantity_round_off(quantity->number * size) : without_prefix(quantity);
		return true;
	}
	if (!quantity_convert(quantity, format->unit, number)) {
		struct unit_parts own = quantity_split_unit(format->unit);
		if (!size || own.kind == UNIT_UNPREFIXED || own.kind == UNIT_DATA) {
			return false;
		}
		*number = quantity_round_off(quantity->number * size / own.prefix);
	}
	if (format->bare_size != 1) {
		*number = quantity_round_off(*number / format->bare_size);
	}
	return true;
}

bool unit_measures_time(const struct format *format) {
	double seconds;
	return *format->unit &&
	       quantity_convert(&(struct quantity){1, .unit = "s"}, format->unit, &seconds);
}
