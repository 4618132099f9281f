#include "protocol/quantity.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "protocol/macros.h"

struct known_unit {
	const char *spellings; /* Separated by spaces. Those of three bytes or more have any case. */
	enum unit_kind kind;
	const char *measure; /* Units with the same measure convert. */
	double size;
	bool per_second;
};

static const struct known_unit known_units[] = {
	{"B byte bytes", UNIT_DATA, "B", 1},
	{"b bit bits", UNIT_DATA, "bit", 1},
	{"bps", UNIT_DATA, "bit", 1, .per_second = true},
	{"s sec secs second seconds", UNIT_METRIC, "s", 1},
	{"min mins minute minutes", UNIT_UNPREFIXED, "s", 60},
	{"h hr hrs hour hours", UNIT_UNPREFIXED, "s", 3600},
	{"d day days", UNIT_UNPREFIXED, "s", 86400},
	{"week weeks", UNIT_UNPREFIXED, "s", 7 * 86400},
	{"% percent", UNIT_UNPREFIXED, "%", 1},
	{"°C ºC ℃ C degC", UNIT_UNPREFIXED, "°C", 1},
	{"°F ºF ℉ F degF", UNIT_UNPREFIXED, "°F", 1},
	{"°", UNIT_UNPREFIXED, "°", 1},
	{"l L", UNIT_METRIC, "l", 1},
	{"Ω ohm", UNIT_METRIC, "Ω", 1},
	{"Pa", UNIT_METRIC, "Pa", 1},
	{"bar", UNIT_METRIC, "Pa", 1e5},
	{"A", UNIT_METRIC, "A", 1},
	{"Ah", UNIT_METRIC, "Ah", 1},
	{"g", UNIT_METRIC, "g", 1},
	{"Hz", UNIT_METRIC, "Hz", 1},
	{"J", UNIT_METRIC, "J", 1},
	{"lx lux", UNIT_METRIC, "lx", 1},
	{"m", UNIT_METRIC, "m", 1},
	{"pps", UNIT_DATA, "packets", 1, .per_second = true},
	{"Sv", UNIT_METRIC, "Sv", 1},
	{"V", UNIT_METRIC, "V", 1},
	{"VA", UNIT_METRIC, "VA", 1},
	{"W", UNIT_METRIC, "W", 1},
	{"Wh", UNIT_METRIC, "Wh", 1},
};

/* A unit in the form that conversion compares. */
struct analysis {
	struct unit_parts parts;
	const struct known_unit *known; /* NULL for UNIT_OTHER. */
	int power;                      /* Of 1000 or 1024, for the prefixes from k up. */
	const char *per;                /* From the slash on, or empty. */
};

static const struct known_unit *find_known(const char *name, size_t length) {
	for (size_t i = 0; length && i < ARRAY_LENGTH(known_units); i++) {
		for (const char *at = known_units[i].spellings; *at;) {
			size_t size = strcspn(at, " ");
			if (size == length && (size < 3 ? strncmp : strncasecmp)(at, name, size) == 0) {
				return &known_units[i];
			}
			at += size + (at[size] == ' ');
		}
	}
	return NULL;
}

/* 1 for k, 2 for M and so on, or 0. */
static int large_power(char letter) {
	static const char letters[] = "KMGTPE";
	const char *found = letter ? strchr(letters, letter == 'k' ? 'K' : letter) : NULL;
	return found ? (int)(found - letters) + 1 : 0;
}

/* The CLI does not link libm, so it has no pow. */
static double prefix_size(int power, bool binary) {
	double size = 1;
	while (power--) {
		size *= binary ? 1024 : 1000;
	}
	return size;
}

/* "Gi" or "G", before a unit of data or alone. There is no millibyte, so "mb" is mega too. */
static bool split_large_prefix(const char *unit, size_t length, struct analysis *analysis) {
	bool binary = unit[0] && unit[1] == 'i';
	size_t size = 1 + binary;
	const struct known_unit *known = length > size ? find_known(unit + size, length - size) : NULL;
	bool data = known && known->kind == UNIT_DATA;
	int power = large_power(data ? (char)toupper((unsigned char)*unit) : *unit);
	if (!power || !(length == size || data || (known && known->kind == UNIT_METRIC && !binary))) {
		return false;
	}
	analysis->parts = (struct unit_parts){known ? known->kind : UNIT_OTHER, unit + size,
	                                      prefix_size(power, binary), binary};
	analysis->known = known;
	analysis->power = power;
	return true;
}

static void split_small_prefix(const char *unit, size_t length, struct analysis *analysis) {
	/* The micro sign and the Greek letter mu look alike, but are two characters. */
	static const struct {
		const char *text;
		double factor;
	} prefixes[] = {{"h", 100},       {"c", 1e-2},      {"m", 1e-3}, {"u", 1e-6},
	                {"\u00b5", 1e-6}, {"\u03bc", 1e-6}, {"n", 1e-9}, {"p", 1e-12}};
	/* These look like a prefixed metre, but are times of day or parts of something. */
	if (length == 2 && (strncmp(unit, "pm", 2) == 0 || strncmp(unit, "hm", 2) == 0)) {
		return;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(prefixes); i++) {
		size_t size = strlen(prefixes[i].text);
		const struct known_unit *known = strncmp(unit, prefixes[i].text, size) == 0
		                                     ? find_known(unit + size, length - size)
		                                     : NULL;
		if (known && known->kind == UNIT_METRIC) {
			analysis->parts = (struct unit_parts){UNIT_METRIC, unit + size, prefixes[i].factor};
			analysis->known = known;
		}
	}
}

static struct analysis analyse(const char *unit) {
	unit += strspn(unit, " ");
	size_t length = strcspn(unit, "/");
	struct analysis analysis = {{UNIT_OTHER, unit, 1}, find_known(unit, length), 0, unit + length};
	if (analysis.known) {
		analysis.parts.kind = analysis.known->kind;
	} else if (!split_large_prefix(unit, length, &analysis)) {
		split_small_prefix(unit, length, &analysis);
	}
	if (strcasecmp(analysis.per, "/sec") == 0 ||
	    (analysis.known && analysis.known->per_second && !*analysis.per)) {
		analysis.per = "/s";
	}
	return analysis;
}

struct unit_parts quantity_split_unit(const char *unit) {
	struct analysis analysis = analyse(unit);
	/* As a widget's own unit, K is more likely the kelvin than a thousand. */
	return strcmp(unit, "K") == 0 ? (struct unit_parts){UNIT_OTHER, unit, 1} : analysis.parts;
}

static bool measures(const struct analysis *unit, const char *measure) {
	return unit->known && strcmp(unit->known->measure, measure) == 0;
}

static bool is_prefix_alone(const struct analysis *unit) {
	return unit->power && !unit->known;
}

static double size_of(const struct analysis *unit) {
	return unit->parts.prefix * (unit->known ? unit->known->size : 1);
}

/* The size of a prefix that stands alone, in the terms of the unit that it is compared with. */
static double size_beside(const struct analysis *prefix, const struct analysis *other) {
	if (other->parts.kind == UNIT_UNPREFIXED || measures(other, "s")) {
		return NAN;
	}
	bool binary = other->parts.binary || (measures(other, "B") && !other->power);
	double size = binary ? prefix_size(prefix->power, true) : prefix->parts.prefix;
	return size * (other->known ? other->known->size : 1);
}

/* How many of `to` make one `from`, or NAN. */
static double find_ratio(const char *from_text, const char *to_text) {
	struct analysis from = analyse(from_text), to = analyse(to_text);
	/* A value may leave out the "/s" of its widget's unit, but may not bring another. */
	if (*from.per && strcasecmp(from.per, to.per) != 0) {
		return NAN;
	}
	if (is_prefix_alone(&from)) {
		return size_beside(&from, &to) / size_of(&to);
	}
	if (is_prefix_alone(&to)) {
		return from.parts.kind == UNIT_DATA ? size_of(&from) / size_beside(&to, &from) : NAN;
	}
	if (measures(&to, "s") && (strcmp(from_text, "m") == 0 || strcmp(from_text, "w") == 0)) {
		return (*from_text == 'm' ? 60 : 7 * 86400) / size_of(&to);
	}
	if (measures(&from, "s") && strcmp(to_text, "m") == 0) {
		return size_of(&from) / 60;
	}
	if (from.known && measures(&to, from.known->measure)) {
		return size_of(&from) / size_of(&to);
	}
	/* A degree sign alone stands for either scale, and a "/s" alone for whatever is counted. */
	bool degrees = (measures(&from, "°") && strstr(to_text, "°")) ||
	               (measures(&to, "°") && strstr(from_text, "°"));
	bool counted = (*from_text == '/' && to.parts.prefix == 1) || (*to_text == '/' && !from.known);
	bool same = !from.known && !to.known && strcasecmp(from.parts.stem, to.parts.stem) == 0;
	return degrees || (counted && *from.per) || same ? 1 : NAN;
}

bool quantity_convert(const struct quantity *quantity, const char *unit, double *number) {
	bool as_it_is = !*quantity->unit || strcmp(quantity->unit, unit) == 0;
	double ratio = as_it_is ? 1 : find_ratio(quantity->unit, unit);
	*number = ratio == 1 ? quantity->number : quantity_round_off(quantity->number * ratio);
	return !isnan(ratio);
}
