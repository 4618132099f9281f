#include "protocol/record.h"

#include <string.h>

const struct value *record_find(const struct record *record, enum field_id field) {
	value_for_each(value, &record->head) {
		if (value->field == field) {
			return value->kind == VALUE_DEFAULT ? NULL : value;
		}
	}
	return NULL;
}

bool record_mentions(const struct record *record, enum field_id field) {
	value_for_each(value, &record->head) {
		if (value->field == field) {
			return true;
		}
	}
	return false;
}

bool record_mentions_any(const struct record *record, unsigned flags) {
	value_for_each(value, &record->head) {
		if (fields[value->field].flags & flags) {
			return true;
		}
	}
	return false;
}

const struct value *record_get(const struct record *record, enum field_id field) {
	const struct value *value = record_find(record, field);
	return value ? value : &fields[field].initial;
}

const char *record_text(const struct record *record, enum field_id field) {
	const struct value *value = record_find(record, field);
	return value && value->kind == VALUE_TEXT ? value_text(value) : NULL;
}

bool record_check_required(const struct record *record, struct error *error) {
	const struct op *op = &ops[record_op(record)];
	for (const uint16_t *field = op->required; field && *field; field++) {
		if (!record_find(record, *field)) {
			const char *name = fields[*field].name;
			return error_set(error, ERROR_MISSING_FIELD, name, "%s needs %s", op->name, name);
		}
	}
	return true;
}

static void index_fields(const struct value *index[FIELD_COUNT], const struct record *record) {
	value_for_each(value, &record->head) {
		index[value->field] = value->kind == VALUE_DEFAULT ? NULL : value;
	}
}

const struct value *columns_find(const struct value *columns, const char *heading) {
	const struct value *name = columns ? value_first(columns) : NULL;
	for (; name && name < value_next(columns); name = value_next(value_next(name))) {
		if (strcasecmp(value_text(name), heading) == 0) {
			return value_next(name);
		}
	}
	return NULL;
}

/* A column that is left with no field is dropped. */
static void merge_column(struct buffer *out, const struct value *name, const struct value *base,
                         const struct value *update) {
	if (update->kind != VALUE_RECORD) {
		return;
	}
	size_t start = out->length;
	value_put_copy(out, name);
	size_t empty = out->length + sizeof(struct value);
	record_merge(out, record_from_value(base), record_from_value(update), 0);
	if (out->length == empty && !out->failed) {
		buffer_truncate(out, start);
	}
}

/* The fields of a table's columns merge one by one, as an object's own do. */
static void merge_columns(struct buffer *out, const struct value *base,
                          const struct value *update) {
	size_t offset = value_open(out, VALUE_LIST, update->field);
	const struct value *name = base ? value_first(base) : NULL;
	for (; name && name < value_next(base); name = value_next(value_next(name))) {
		const struct value *change = columns_find(update, value_text(name));
		merge_column(out, name, value_next(name), change ? change : value_next(name));
	}
	for (name = value_first(update); name < value_next(update);
	     name = value_next(value_next(name))) {
		if (!columns_find(base, value_text(name)) &&
		    columns_find(update, value_text(name)) == value_next(name)) {
			merge_column(out, name, NULL, value_next(name));
		}
	}
	value_close(out, offset);
}

void record_merge(struct buffer *out, const struct record *base, const struct record *update,
                  unsigned omit) {
	const struct value *index[FIELD_COUNT] = {0};
	if (base) {
		index_fields(index, base);
	}
	index_fields(index, update);
	value_for_each(value, &update->head) {
		if (value->kind != VALUE_DEFAULT) {
			index[fields[value->field].replaces] = NULL;
		}
	}
	size_t offset = value_open_record(out, record_op(update), FIELD_NONE);
	for (enum field_id field = 0; field < FIELD_COUNT; field++) {
		if (!index[field] || fields[field].flags & omit) {
			continue;
		}
		if (fields[field].type == TYPE_PARTS && record_find(update, field)) {
			merge_columns(out, base ? record_find(base, field) : NULL, index[field]);
		} else {
			value_put_copy(out, index[field]);
		}
	}
	value_close(out, offset);
}

/* A `set` holds each of its fields once for every meaning of that name. One is the op's. */
bool record_from_set(struct buffer *out, const struct record *set, enum op_id op,
                     struct error *error) {
	size_t offset = value_open_record(out, op, FIELD_NONE);
	value_for_each(value, &set->head) {
		enum field_id field = op_find_field(&ops[op], fields[value->field].name, error);
		if (!field) {
			return false;
		}
		if (field == value->field && value->kind == VALUE_FAULT) {
			memcpy(error, value_text(value), sizeof *error);
			return false;
		}
		if (field == value->field) {
			value_put_copy(out, value);
		}
	}
	value_close(out, offset);
	return !out->failed || error_no_memory(error);
}
