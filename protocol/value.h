#pragma once

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>

#include "protocol/buffer.h"

enum value_kind {
	VALUE_DEFAULT, /* null: the field goes back to its default. */
	VALUE_MISSING, /* No reading, an empty cell, a list's item left out. */
	VALUE_BOOLEAN,
	VALUE_NUMBER, /* Durations are in seconds, and angles in degrees. */
	VALUE_PERCENT,
	VALUE_KEYWORD,
	VALUE_COLOR,
	VALUE_NO_PAINT,
	VALUE_TEXT, /* UTF-8. Paths and CSS gradients too, once their syntax is known to be good. */
	VALUE_BYTES,
	VALUE_LIST,
	VALUE_RECORD,
	VALUE_FAULT, /* In a `set` alone: the error to give if the object's op takes this field. */
};

/*
 * A checked value. What it holds (text, bytes, items or fields) follows it in memory, so a value
 * of any depth is one block with no pointers: memcpy copies it, and memcmp compares it.
 */
struct value {
	uint32_t bytes; /* Of this and all that it holds. */
	uint16_t kind;
	uint16_t field; /* The enum field_id that it is, or is an item of. */
	union {
		alignas(8) double number;
		bool boolean;
		int keyword;     /* An index into the field's keywords. */
		uint32_t color;  /* 0xAARRGGBB, not premultiplied. */
		uint32_t length; /* Of text or bytes. */
		uint32_t count;  /* Of a list's items. */
		int op;          /* A record's enum op_id. */
	};
};

static inline const char *value_text(const struct value *value) {
	return (const char *)(value + 1);
}

static inline const struct value *value_first(const struct value *list) {
	return list + 1;
}

static inline const struct value *value_next(const struct value *value) {
	return (const struct value *)((const char *)value + value->bytes);
}

/* Declares `item`, and visits a list's items or a record's fields. */
#define value_for_each(item, parent)                                                    \
	for (const struct value *(item) = value_first(parent); (item) < value_next(parent); \
	     (item) = value_next(item))

/* Either may be NULL. */
bool value_equal(const struct value *a, const struct value *b);

/* The number of a VALUE_NUMBER or VALUE_PERCENT. NAN for any other kind, and for NULL. */
double value_reading(const struct value *value);

/* A number of pixels, or a percentage of `whole`. */
static inline double value_length(const struct value *value, double whole) {
	return value->kind == VALUE_PERCENT ? value->number * whole / 100 : value->number;
}

/*
 * Values are built at the end of a buffer that holds values alone. value_open starts one, and
 * returns its offset. Whatever is appended until value_close is what it holds.
 */
size_t value_open(struct buffer *out, enum value_kind kind, int field);
void value_close(struct buffer *out, size_t offset);
size_t value_open_record(struct buffer *out, int op, int field);

void value_put_empty(struct buffer *out, enum value_kind kind, int field);
void value_put_boolean(struct buffer *out, int field, bool boolean);
void value_put_number(struct buffer *out, enum value_kind kind, int field, double number);
void value_put_keyword(struct buffer *out, int field, int keyword);
void value_put_color(struct buffer *out, int field, uint32_t color);
/* Text or bytes. A NUL follows them. */
void value_put_data(struct buffer *out, enum value_kind kind, int field, const void *data,
                    size_t length);
void value_put_copy(struct buffer *out, const struct value *value);

static inline bool value_is_opaque_color(const struct value *value) {
	return value->kind == VALUE_COLOR && value->color >> 24 == 0xff;
}
