#include "protocol/record.h"

#include <string.h>

#include "protocol/parts.h"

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
			parts_merge(out, base ? record_find(base, field) : NULL, index[field]);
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
		enum field_id field =
			fields[value->field].type == TYPE_PARTS ? op_parts_field(&ops[op]) : FIELD_NONE;
		field = field ? field : op_find_field(&ops[op], fields[value->field].name, error);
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
