#include "protocol/parts.h"

#include <stdio.h>
#include <string.h>

#include "protocol/pattern.h"

/* How a key selects, from the weakest to the strongest. */
enum selection {
	BY_PATTERN,
	BY_NUMBER,
	BY_NAME,
	SELECTION_COUNT
};

const struct value *parts_find(const struct value *parts, const char *key) {
	if (!parts) {
		return NULL;
	}
	/* In a pattern, \d and \D differ. */
	int (*compare)(const char *, const char *) = pattern_is(key) ? strcmp : strcasecmp;
	parts_for_each(own, parts) {
		if (compare(value_text(own), key) == 0) {
			return value_next(own);
		}
	}
	return NULL;
}

static void merge_key(struct buffer *out, const struct value *key, const struct value *base,
                      const struct value *update) {
	if (update->kind != VALUE_RECORD) {
		return;
	}
	size_t start = out->length;
	value_put_copy(out, key);
	size_t empty = out->length + sizeof(struct value);
	record_merge(out, record_from_value(base), record_from_value(update), 0);
	if (out->length == empty && !out->failed) {
		buffer_truncate(out, start);
	}
}

void parts_merge(struct buffer *out, const struct value *base, const struct value *update) {
	size_t offset = value_open(out, VALUE_LIST, update->field);
	if (base) {
		parts_for_each(key, base) {
			const struct value *change = parts_find(update, value_text(key));
			merge_key(out, key, value_next(key), change ? change : value_next(key));
		}
	}
	parts_for_each(key, update) {
		if (!parts_find(base, value_text(key)) &&
		    parts_find(update, value_text(key)) == value_next(key)) {
			merge_key(out, key, NULL, value_next(key));
		}
	}
	value_close(out, offset);
}

bool parts_check(const struct value *parts, struct error *error) {
	const struct field *field = &fields[parts->field];
	if (parts->count > 2 * field->max) {
		return error_set(error, ERROR_LIMIT, field->name, "%s is past the limit of %g keys",
		                 field->name, field->max);
	}
	int cost = 0;
	parts_for_each(key, parts) {
		const char *text = value_text(key);
		struct pattern pattern;
		struct syntax_error syntax;
		if (!pattern_is(text)) {
			continue;
		}
		if (!pattern_compile(&pattern, text, &syntax)) {
			return error_set(error, ERROR_BAD_VALUE, field->name,
			                 "%s: the pattern %.48s needs %s at character %td", field->name, text,
			                 syntax.expected, syntax.at - text + 1);
		}
		cost += pattern_cost(&pattern);
	}
	return cost <= PARTS_MAX_COST ||
	       error_set(error, ERROR_LIMIT, field->name,
	                 "%s is past the limit of about %d characters in all its patterns", field->name,
	                 PARTS_MAX_COST);
}

bool record_check_parts(const struct record *record, struct error *error) {
	value_for_each(value, &record->head) {
		if (fields[value->field].type == TYPE_PARTS && value->kind == VALUE_LIST &&
		    !parts_check(value, error)) {
			return false;
		}
	}
	return true;
}

static bool selects(const char *key, enum selection selection, const char *name, size_t number) {
	if (selection == BY_NAME) {
		return name && strcasecmp(key, name) == 0;
	}
	if (selection == BY_NUMBER) {
		char digits[24];
		return number && *key >= '1' && *key <= '9' &&
		       snprintf(digits, sizeof digits, "%zu", number) > 0 && strcmp(key, digits) == 0;
	}
	struct pattern pattern;
	struct syntax_error error;
	return name && pattern_is(key) && pattern_compile(&pattern, key, &error) &&
	       pattern_matches(&pattern, name);
}

bool part_is_selected(const char *key, const char *name, size_t number) {
	return selects(key, BY_NAME, name, number) || selects(key, BY_NUMBER, name, number) ||
	       selects(key, BY_PATTERN, name, number);
}

static void take_fields(struct part *part, const struct value *record, bool replaces) {
	value_for_each(value, record) {
		int i = 0;
		while (i < part->count && part->given[i]->field != value->field) {
			i++;
		}
		if (value->kind != VALUE_DEFAULT && i < PART_MAX_FIELDS && (replaces || i == part->count)) {
			part->given[i] = value;
			part->count += i == part->count;
		}
	}
}

void part_init(struct part *part, const struct record *base, const struct value *parts,
               const char *name, size_t number) {
	part->base = base;
	part->count = 0;
	for (enum selection selection = 0; parts && selection < SELECTION_COUNT; selection++) {
		parts_for_each(key, parts) {
			if (selects(value_text(key), selection, name, number)) {
				take_fields(part, value_next(key), true);
			}
		}
	}
}

void part_add_fallback(struct part *part, const struct value *parts, const char *key) {
	const struct value *record = parts_find(parts, key);
	if (record) {
		take_fields(part, record, false);
	}
}

const struct value *part_find(const struct part *part, enum field_id field) {
	for (int i = 0; i < part->count; i++) {
		if (part->given[i]->field == field) {
			return part->given[i];
		}
	}
	return part->base ? record_find(part->base, field) : NULL;
}

const struct value *part_get(const struct part *part, enum field_id field) {
	const struct value *value = part_find(part, field);
	return value ? value : &fields[field].initial;
}
