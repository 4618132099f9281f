#include "protocol/encode.h"

#include <string.h>

#include "protocol/color.h"
#include "protocol/json_writer.h"
#include "protocol/number.h"
#include "protocol/parts.h"

static void encode_list(struct buffer *out, const char *key, enum field_id field,
                        const struct value *list) {
	json_open(out, key, '[');
	value_for_each(item, list) {
		value_encode(out, NULL, field, item);
	}
	json_close(out, ']');
}

static void encode_parts(struct buffer *out, const char *key, enum field_id field,
                         const struct value *list) {
	json_open(out, key, '{');
	parts_for_each(name, list) {
		value_encode(out, value_text(name), field, value_next(name));
	}
	json_close(out, '}');
}

void value_encode(struct buffer *out, const char *key, enum field_id field,
                  const struct value *value) {
	char text[NUMBER_TEXT_BYTES + 1];
	switch ((enum value_kind)value->kind) {
	case VALUE_DEFAULT:
	case VALUE_MISSING:
	case VALUE_FAULT:
		json_put_null(out, key);
		break;
	case VALUE_BOOLEAN:
		json_put_boolean(out, key, value->boolean);
		break;
	case VALUE_NUMBER:
		json_put_number(out, key, value->number);
		break;
	case VALUE_PERCENT:
		json_put_string(out, key, strcat(number_format(text, value->number), "%"));
		break;
	case VALUE_KEYWORD:
		json_put_string(out, key, fields[field].keywords[value->keyword]);
		break;
	case VALUE_COLOR:
		json_put_string(out, key, color_format(text, value->color));
		break;
	case VALUE_NO_PAINT:
		json_put_string(out, key, "none");
		break;
	case VALUE_TEXT:
		json_put_string(out, key, value_text(value));
		break;
	case VALUE_BYTES:
		json_put_base64(out, key, value_text(value), value->length);
		break;
	case VALUE_LIST:
		if (fields[field].type == TYPE_PARTS) {
			encode_parts(out, key, field, value);
		} else {
			encode_list(out, key, field, value);
		}
		break;
	case VALUE_RECORD:
		record_encode(out, key, record_from_value(value));
		break;
	}
}

void record_encode_members(struct buffer *out, const struct record *record) {
	enum op_id op = record_op(record);
	if (op < PART_FACE) {
		json_put_string(out, op < OP_COUNT ? "op" : "type", ops[op].name);
	}
	value_for_each(value, &record->head) {
		value_encode(out, fields[value->field].name, value->field, value);
	}
}

void record_encode(struct buffer *out, const char *key, const struct record *record) {
	json_open(out, key, '{');
	record_encode_members(out, record);
	json_close(out, '}');
}
