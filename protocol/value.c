#include "protocol/value.h"

#include <math.h>
#include <string.h>

bool value_equal(const struct value *a, const struct value *b) {
	return a && b ? a->bytes == b->bytes && memcmp((const char *)a, b, a->bytes) == 0 : a == b;
}

double value_reading(const struct value *value) {
	return value && (value->kind == VALUE_NUMBER || value->kind == VALUE_PERCENT) ? value->number
	                                                                              : NAN;
}

/* Every byte is defined, which is what lets memcmp compare values. */
static void put(struct buffer *out, enum value_kind kind, int field, const void *scalar,
                size_t bytes) {
	struct value *value = (struct value *)buffer_reserve(out, sizeof *value);
	if (value) {
		*value = (struct value){.bytes = sizeof *value, .kind = kind, .field = field, .number = 0};
		memcpy(&value->number, scalar, bytes);
		out->length += sizeof *value;
	}
}

void value_put_empty(struct buffer *out, enum value_kind kind, int field) {
	put(out, kind, field, "", 0);
}

void value_put_boolean(struct buffer *out, int field, bool boolean) {
	put(out, VALUE_BOOLEAN, field, &boolean, sizeof boolean);
}

void value_put_number(struct buffer *out, enum value_kind kind, int field, double number) {
	put(out, kind, field, &number, sizeof number);
}

void value_put_keyword(struct buffer *out, int field, int keyword) {
	put(out, VALUE_KEYWORD, field, &keyword, sizeof keyword);
}

void value_put_color(struct buffer *out, int field, uint32_t color) {
	put(out, VALUE_COLOR, field, &color, sizeof color);
}

void value_put_data(struct buffer *out, enum value_kind kind, int field, const void *data,
                    size_t length) {
	size_t offset = value_open(out, kind, field);
	buffer_append(out, data, length);
	value_close(out, offset);
}

void value_put_copy(struct buffer *out, const struct value *value) {
	buffer_append(out, value, value->bytes);
}

size_t value_open(struct buffer *out, enum value_kind kind, int field) {
	size_t offset = out->length;
	value_put_empty(out, kind, field);
	return offset;
}

size_t value_open_record(struct buffer *out, int op, int field) {
	size_t offset = out->length;
	put(out, VALUE_RECORD, field, &op, sizeof op);
	return offset;
}

void value_close(struct buffer *out, size_t offset) {
	if (out->failed) {
		return;
	}
	struct value *value = (struct value *)(out->data + offset);
	if (value->kind != VALUE_LIST && value->kind != VALUE_RECORD) {
		static const char zeros[alignof(struct value)];
		value->length = out->length - offset - sizeof *value;
		buffer_append(out, zeros, sizeof zeros - value->length % sizeof zeros);
		value = (struct value *)(out->data + offset);
	}
	value->bytes = out->length - offset;
	if (value->kind == VALUE_LIST) {
		value_for_each(item, value) {
			value->count++;
		}
	}
}
