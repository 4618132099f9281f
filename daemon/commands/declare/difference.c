#include "commands/declare/difference.h"

#include <stdio.h>
#include <string.h>

#include "model/node.h"
#include "protocol/parts.h"

static bool has_changed(const struct difference *difference, const char *name) {
	return !subjects_agree(difference->old, difference->new, name);
}

bool difference_has_field(const struct difference *difference, enum field_id field) {
	const char *name = fields[field].name;
	return (subject_has(difference->old, name) || subject_has(difference->new, name)) &&
	       has_changed(difference, name);
}

static bool is_history(enum field_id field) {
	return fields[field].flags & FIELD_TRANSIENT && field != F_AGE && field != F_ANIMATE &&
	       field != F_STALE && field != F_SEQ;
}

static enum field_id find_field(enum op_id op, const char *name) {
	return op_find_field(&ops[op], name, &(struct error){0});
}

static bool changes_history(const struct difference *difference, const struct subject *subject) {
	for (const char *name = NULL; subject && (name = subject_next(subject, name));) {
		if (has_changed(difference, name) && !strchr(name, '.') &&
		    is_history(find_field(difference->op, name))) {
			return true;
		}
	}
	return false;
}

bool difference_has_history(const struct difference *difference) {
	return changes_history(difference, difference->old) ||
	       changes_history(difference, difference->new);
}

static bool has_parts(const struct subject *subject, const char *field) {
	size_t length = strlen(field);
	for (const char *name = NULL; (name = subject_next(subject, name));) {
		if (strncmp(name, field, length) == 0 && name[length] == '.') {
			return true;
		}
	}
	return false;
}

static bool put_field_reset(struct buffer *out, const struct difference *difference,
                            const char *name) {
	enum field_id field = find_field(difference->op, name);
	/* Keyed parts leave one by one, unless the old subject knows them only as a whole. */
	bool has_left = fields[field].type == TYPE_PARTS
	                    ? has_changed(difference, name) && !has_parts(difference->old, name)
	                    : !subject_has(difference->new, name);
	if (field && has_left) {
		size_t command = value_open_record(out, difference->op, FIELD_NONE);
		value_put_empty(out, VALUE_DEFAULT, field);
		value_close(out, command);
	}
	return field && has_left;
}

/* Whether a name is that of a field of the part whose FIELD.KEY. are the first bytes of `other`. */
static bool is_of_part(const char *name, const char *other, size_t bytes) {
	return name && strncmp(name, other, bytes) == 0 && !strchr(name + bytes, '.');
}

/* A key may hold dots, and the names of fields have none. */
static bool put_part_reset(struct buffer *out, const struct difference *difference,
                           const char **name) {
	const char *first = *name, *key = strchr(first, '.') + 1, *key_end = strrchr(first, '.');
	char outer_name[32];
	snprintf(outer_name, sizeof outer_name, "%.*s", (int)(key - 1 - first), first);
	enum field_id outer = find_field(difference->op, outer_name);
	if (fields[outer].type != TYPE_PARTS || key_end < key) {
		return false;
	}
	size_t command = value_open_record(out, difference->op, FIELD_NONE);
	size_t parts = value_open(out, VALUE_LIST, outer);
	value_put_data(out, VALUE_TEXT, outer, key, key_end - key);
	size_t part = value_open_record(out, fields[outer].part, outer), bytes = key_end + 1 - first;
	for (const char *next = first; is_of_part(next, first, bytes);
	     next = subject_next(difference->old, next)) {
		enum field_id inner = find_field(fields[outer].part, next + bytes);
		if (inner && !subject_has(difference->new, next)) {
			value_put_empty(out, VALUE_DEFAULT, inner);
		}
		*name = next;
	}
	value_close(out, part);
	value_close(out, parts);
	value_close(out, command);
	return true;
}

bool difference_put_reset(struct buffer *out, const struct difference *difference,
                          const char **name) {
	if (!has_changed(difference, *name)) {
		return false;
	}
	return strchr(*name, '.')
	           ? !subject_has(difference->new, *name) && put_part_reset(out, difference, name)
	           : put_field_reset(out, difference, *name);
}

static void put_changed_parts(struct buffer *out, const struct difference *difference,
                              const struct value *parts) {
	struct buffer name = budget_buffer(difference->budget);
	size_t list = value_open(out, VALUE_LIST, parts->field);
	parts_for_each(key, parts) {
		value_put_copy(out, key);
		size_t part = value_open_record(out, fields[parts->field].part, parts->field);
		value_for_each(value, value_next(key)) {
			if (!subject_part_name(&name, key, value) || has_changed(difference, name.data)) {
				value_put_copy(out, value);
			}
		}
		value_close(out, part);
	}
	value_close(out, list);
	buffer_finish(&name);
}

/* To a command, `value: null` is a missing reading. To a declaration it is no reading at all. */
static bool is_null(const struct value *value) {
	if (fields[value->field].type == TYPE_SAMPLE && !fields[value->field].max_items &&
	    value->kind == VALUE_LIST && value->count == 1) {
		value = value_first(value);
	}
	return value->kind == VALUE_DEFAULT || value->kind == VALUE_MISSING;
}

static bool is_due(const struct difference *difference, enum field_id field) {
	return has_changed(difference, fields[field].name) ||
	       (difference->repeats_data && field_is_data(difference->op, field));
}

/* An age belongs to the value beside it, so it is due again when that is. */
static bool brings_value(const struct difference *difference, const struct record *command) {
	value_for_each(value, &command->head) {
		if (fields[value->field].flags & FIELD_RENEWS && is_due(difference, value->field)) {
			return true;
		}
	}
	return false;
}

bool difference_put_command(struct buffer *out, const struct difference *difference,
                            const struct record *command) {
	bool any = false, renews = brings_value(difference, command);
	size_t offset = value_open_record(out, difference->op, FIELD_NONE);
	value_for_each(value, &command->head) {
		enum field_id field = value->field;
		if (field == F_ID || field == F_ANIMATE ||
		    (op_requires(&ops[difference->op], field) && !record_is(command, OP_IS_OBJECT))) {
			value_put_copy(out, value);
			continue;
		}
		if (field == F_SEQ || field == F_SCREEN ||
		    !(is_due(difference, field) || (renews && (field == F_AGE || field == F_STALE)))) {
			continue;
		}
		any = true;
		if (is_null(value)) {
			value_put_empty(out, VALUE_DEFAULT, field);
		} else if (fields[field].type == TYPE_PARTS) {
			put_changed_parts(out, difference, value);
		} else {
			value_put_copy(out, value);
		}
	}
	value_close(out, offset);
	return any;
}
