#pragma once

#include "protocol/ops.h"

/* A checked command: a value of kind VALUE_RECORD, whose fields follow it in memory. */
struct record {
	struct value head;
};

static inline const struct record *record_from_value(const struct value *value) {
	return (const struct record *)value;
}

/* The record that a buffer starts with. */
static inline const struct record *record_in(const struct buffer *buffer) {
	return (const struct record *)buffer->data;
}

static inline enum op_id record_op(const struct record *record) {
	return record->head.op;
}

static inline bool record_is(const struct record *record, enum op_flags flag) {
	return ops[record_op(record)].flags & flag;
}

/* The field as it was given. NULL when it was not, or was null. */
const struct value *record_find(const struct record *record, enum field_id field);

/* Whether it was given at all, if only as null. */
bool record_mentions(const struct record *record, enum field_id field);

/* The same for any field that has one of these enum field_flags. */
bool record_mentions_any(const struct record *record, unsigned flags);

/* The field, or else its default, which is of kind VALUE_DEFAULT and all zeros if it has none. */
const struct value *record_get(const struct record *record, enum field_id field);

static inline double record_number(const struct record *record, enum field_id field) {
	return record_get(record, field)->number;
}

static inline bool record_boolean(const struct record *record, enum field_id field) {
	return record_get(record, field)->boolean;
}

static inline int record_keyword(const struct record *record, enum field_id field) {
	return record_get(record, field)->keyword;
}

/* NULL unless the field holds text. */
const char *record_text(const struct record *record, enum field_id field);

/* Fails with missing_field unless every required field is there. */
bool record_check_required(const struct record *record, struct error *error);

/*
 * Appends `base` as changed by `update`, which has the same op, with fields in a fixed order and
 * nulls gone. `base` may be NULL. Fields that have one of the flags in `omit` are left out.
 */
void record_merge(struct buffer *out, const struct record *base, const struct record *update,
                  unsigned omit);

/* Appends a `set` as the command that it means for an object of this op. */
bool record_from_set(struct buffer *out, const struct record *set, enum op_id op,
                     struct error *error);
