#include "format/map.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "format/unit.h"
#include "protocol/ansi.h"
#include "protocol/number.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

/* A value in the forms that entries are compared with. */
struct key {
	char text[FORMAT_TEXT_BYTES];
	double number;
	bool is_percent;
};

static struct key key_of(const struct value *value) {
	struct key key = {"", value_reading(value), value && value->kind == VALUE_PERCENT};
	if (value && value->kind == VALUE_TEXT) {
		size_t length = ansi_strip(key.text, sizeof key.text, words_skip_space(value_text(value)));
		while (length && isspace((unsigned char)key.text[length - 1])) {
			key.text[--length] = '\0';
		}
		if (!number_parse(key.text, NULL, &key.number, &key.is_percent)) {
			key.number = NAN;
		}
	} else if (!isnan(key.number)) {
		number_format(key.text, key.number);
	}
	return key;
}

static bool matches(const struct key *key, const char *entry) {
	double number;
	bool is_percent;
	if (isnan(key->number)) {
		return strcasecmp(words_skip_space(key->text), entry) == 0;
	}
	return number_parse(entry, NULL, &number, &is_percent) && number == key->number &&
	       (key->is_percent || !is_percent);
}

/* Each * stands for any text. Taking each piece at its first place never misses a match. */
static bool matches_stars(const char *text, const char *entry) {
	size_t length = strcspn(entry, "*");
	if (strncasecmp(text, entry, length) != 0) {
		return false;
	}
	for (;;) {
		text += length;
		entry += length + 1;
		length = strcspn(entry, "*");
		size_t left = strlen(text);
		if (!entry[length]) {
			return left >= length && strcasecmp(text + left - length, entry) == 0;
		}
		char piece[FORMAT_TEXT_BYTES];
		if (length > left) {
			return false;
		}
		memcpy(piece, entry, length);
		piece[length] = '\0';
		if (!(text = strcasestr(text, piece))) {
			return false;
		}
	}
}

static bool is_in_range(const struct format *format, const struct value *value, const char *entry) {
	struct quantity ends[2];
	double low, high;
	if (!format || !quantity_parse_band(entry, ends) || !unit_convert(format, &ends[0], &low) ||
	    !unit_convert(format, &ends[1], &high)) {
		return false;
	}
	double number = format_read(format, value);
	return !isnan(number) && !(number < low) && !(number > high);
}

/* Without a format, ranges match nothing. */
static const struct record *find(const struct value *map, const struct format *format,
                                 const struct value *value) {
	if (!map) {
		return NULL;
	}
	struct key key = key_of(value);
	const struct record *pattern = NULL, *fallback = NULL;
	value_for_each(item, map) {
		const struct record *entry = record_from_value(item);
		const char *name = record_text(entry, F_MAP_VALUE);
		name = name ? name : "";
		if (matches(&key, name)) {
			return entry;
		}
		/* A bar keeps no word for a missing value, so any such word matches it. */
		if (!*key.text ? quantity_is_missing(name) : strcmp(name, "*") == 0) {
			fallback = fallback ? fallback : entry;
		} else if (!pattern && *key.text &&
		           (strchr(name, '*') ? matches_stars(words_skip_space(key.text), name)
		                              : is_in_range(format, value, name))) {
			pattern = entry;
		}
	}
	return pattern ? pattern : fallback;
}

const struct record *map_find(const struct value *map, const struct value *value) {
	return find(map, NULL, value);
}

const struct record *map_find_read(const struct format *format, const struct value *value) {
	return find(part_find(&format->part, F_MAP), format, value);
}

bool map_lists_healthy(const struct value *map) {
	if (!map) {
		return false;
	}
	value_for_each(item, map) {
		const struct value *look = record_find(record_from_value(item), F_LOOK);
		if (look && look->kind == VALUE_KEYWORD && look->keyword == LOOK_OK) {
			return true;
		}
	}
	return false;
}
