#include "format/map.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "protocol/ansi.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/quantity.h"
#include "protocol/words.h"

/* A value in the forms that entries are compared with. */
struct key {
	char text[LIMIT_NAME_BYTES + 8];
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

const struct record *map_find(const struct value *map, const struct value *value) {
	if (!map) {
		return NULL;
	}
	struct key key = key_of(value);
	bool empty = !*key.text && isnan(key.number);
	const struct record *fallback = NULL;
	value_for_each(item, map) {
		const struct record *entry = record_from_value(item);
		const char *name = record_text(entry, F_MAP_VALUE);
		name = name ? name : "";
		if (matches(&key, name)) {
			return entry;
		}
		/* A bar keeps no word for a missing value, so any such word matches it. */
		if (!fallback && (empty ? quantity_is_missing(name) : strcmp(name, "*") == 0)) {
			fallback = entry;
		}
	}
	return fallback;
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
