#include "protocol/decoder.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "protocol/number.h"
#include "protocol/words.h"

static const char *outermost_name(const struct decoder *decoder) {
	while (decoder->outer && decoder->outer->field) {
		decoder = decoder->outer;
	}
	return fields[decoder->field].name;
}

bool decoder_fail(const struct decoder *decoder, enum error_code code, const char *format, ...) {
	char rest[sizeof decoder->error->message];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(rest, sizeof rest, format, arguments);
	va_end(arguments);
	const char *outer = outermost_name(decoder), *name = fields[decoder->field].name;
	bool nested = decoder->outer && decoder->outer->field;
	return error_set(decoder->error, code, outer, "%s%s%s %s", nested ? outer : "",
	                 nested ? ": " : "", name, rest);
}

static const char *describe(char text[64], const cJSON *json) {
	if (cJSON_IsString(json)) {
		snprintf(text, 64, "\"%.48s%s\"", json->valuestring,
		         strnlen(json->valuestring, 49) > 48 ? "..." : "");
		return text;
	}
	if (cJSON_IsNumber(json)) {
		return isfinite(json->valuedouble) ? number_format(text, json->valuedouble)
		                                   : "one too large";
	}
	if (cJSON_IsBool(json)) {
		return cJSON_IsTrue(json) ? "true" : "false";
	}
	return cJSON_IsArray(json) ? "an array" : cJSON_IsObject(json) ? "an object" : "null";
}

bool decoder_expected(const struct decoder *decoder, const char *expected, const cJSON *json,
                      const char *advice) {
	char text[64];
	return decoder_fail(decoder, ERROR_BAD_VALUE, "must be %s, got %s%s", expected,
	                    describe(text, json), advice);
}

bool decoder_syntax(const struct decoder *decoder, const char *text, struct syntax_error error) {
	const char *at = words_skip_space(error.at);
	if (!*at) {
		return decoder_fail(decoder, ERROR_BAD_VALUE, "ends too soon: expected %s", error.expected);
	}
	return decoder_fail(decoder, ERROR_BAD_VALUE, "needs %s at character %td: \"%.24s\"",
	                    error.expected, at - text + 1, at);
}

static decode_fn decode_command;

bool decode_item(const struct decoder *decoder, const cJSON *json) {
	static decode_fn *const decoders[TYPE_COUNT] = {
		[TYPE_BOOLEAN] = decode_boolean,   [TYPE_NUMBER] = decode_number,
		[TYPE_INTEGER] = decode_integer,   [TYPE_LENGTH] = decode_length,
		[TYPE_DURATION] = decode_duration, [TYPE_ANGLE] = decode_angle,
		[TYPE_KEYWORD] = decode_keyword,   [TYPE_WEIGHT] = decode_weight,
		[TYPE_TEXT] = decode_text,         [TYPE_NAME] = decode_name,
		[TYPE_SEQ] = decode_seq,           [TYPE_BASE64] = decode_base64,
		[TYPE_PATH] = decode_path,         [TYPE_COLOR] = decode_color,
		[TYPE_PAINT] = decode_paint,       [TYPE_STOP] = decode_stop,
		[TYPE_POINT] = decode_point,       [TYPE_VERTEX] = decode_vertex,
		[TYPE_FACE] = decode_face,         [TYPE_READING] = decode_reading,
		[TYPE_SAMPLE] = decode_sample,     [TYPE_CELL] = decode_cell,
		[TYPE_ROW] = decode_row,           [TYPE_LOOK] = decode_look,
		[TYPE_MAPPING] = decode_mapping,   [TYPE_PARTS] = decode_parts,
		[TYPE_RECORD] = decode_part,       [TYPE_COMMAND] = decode_command,
	};
	return decoders[fields[decoder->field].type](decoder, json);
}

/* For a field whose own type has refused the value. What that wrote past `length` goes. */
static bool decode_as_boolean(const struct decoder *decoder, const cJSON *json, size_t length) {
	if (decoder->out->failed) {
		return false;
	}
	struct error own = *decoder->error;
	buffer_truncate(decoder->out, length);
	*decoder->error = (struct error){0};
	return decode_boolean(decoder, json) ||
	       error_set(decoder->error, own.code, own.field, "%s (it also takes true or false)",
	                 own.message);
}

static bool decode_field(const struct decoder *decoder, const cJSON *json) {
	const struct field *field = &fields[decoder->field];
	/* For a widget's value, null is a missing reading. */
	if (cJSON_IsNull(json) && strcmp(field->name, "value") != 0) {
		value_put_empty(decoder->out, VALUE_DEFAULT, decoder->field);
		return true;
	}
	size_t length = decoder->out->length;
	if (field->max_items ? decode_list(decoder, json) : decode_item(decoder, json)) {
		return true;
	}
	return field->flags & FIELD_OR_BOOLEAN && decode_as_boolean(decoder, json, length);
}

/*
 * Which object a `set` is for is not known yet, so a field is decoded for each meaning that its
 * name has. It is refused here only if it is wrong for them all. Any field of keyed parts stands
 * for the one that the object has, since KEY.FIELD= does not say which that is.
 */
static bool decode_for_any_object(const struct decoder *first, const cJSON *json) {
	struct error fault = {0};
	struct buffer *out = first->out;
	bool any = false;
	bool is_keyed = fields[first->field].type == TYPE_PARTS;
	for (enum field_id field = is_keyed ? FIELD_NONE + 1 : first->field; field < FIELD_COUNT;
	     field++) {
		const char *name = fields[field].name;
		bool is_meant = is_keyed ? fields[field].type == TYPE_PARTS
		                         : name[0] == json->string[0] && strcmp(name, json->string) == 0;
		if (field != first->field && !(is_meant && field_is_settable(field))) {
			continue;
		}
		size_t length = out->length;
		if (decode_field(&(struct decoder){out, &fault, field, first->outer}, json)) {
			any = true;
		} else if (!out->failed) {
			buffer_truncate(out, length);
			value_put_data(out, VALUE_FAULT, field, &fault, sizeof fault);
		}
	}
	*first->error = fault;
	return any;
}

/* An error from inside a gradient or a mesh's polygon belongs to the field that holds it. */
static bool blame_holder(const struct decoder *decoder) {
	if (!decoder->field) {
		return false;
	}
	struct error inner = *decoder->error;
	const char *name = outermost_name(decoder);
	return error_set(decoder->error, inner.code, name, "%s: %s", name, inner.message);
}

static bool given_twice(const struct decoder *decoder, const char *name) {
	error_set(decoder->error, ERROR_BAD_VALUE, name, "%s is given twice", name);
	return blame_holder(decoder);
}

bool decode_record(const struct decoder *decoder, const struct op *op, const cJSON *json,
                   const cJSON *tag) {
	size_t offset = value_open_record(decoder->out, op - ops, decoder->field);
	bool seen[FIELD_COUNT] = {0};
	for (const cJSON *member = json->child; member; member = member->next) {
		if (member == tag) {
			continue;
		}
		struct decoder inner = {decoder->out, decoder->error,
		                        op_find_field(op, member->string, decoder->error), decoder};
		if (inner.field ? seen[inner.field] : tag && strcmp(tag->string, member->string) == 0) {
			return given_twice(decoder, member->string);
		}
		if (!inner.field) {
			return blame_holder(decoder);
		}
		seen[inner.field] = true;
		if (!(op == &ops[OP_SET] ? decode_for_any_object(&inner, member)
		                         : decode_field(&inner, member))) {
			return false;
		}
	}
	value_close(decoder->out, offset);
	if (decoder->out->failed) {
		return error_no_memory(decoder->error);
	}
	const struct record *record = (const struct record *)(decoder->out->data + offset);
	return (op->flags & OP_IS_OBJECT && record_find(record, F_ID)) ||
	       record_check_required(record, decoder->error) || blame_holder(decoder);
}

static bool decode_command(const struct decoder *decoder, const cJSON *json) {
	if (!cJSON_IsObject(json)) {
		char text[64];
		return error_set(decoder->error, ERROR_BAD_JSON, NULL,
		                 "a command is a JSON object, such as {\"op\":\"ping\"}, got %s",
		                 describe(text, json));
	}
	const cJSON *name = json_member(json, "op");
	if (!name) {
		return error_set(decoder->error, ERROR_MISSING_FIELD, "op",
		                 "a command needs op, as in {\"op\":\"ping\"}%s",
		                 cJSON_GetObjectItem(json, "op") ? "; fields are in lower case" : "");
	}
	if (!cJSON_IsString(name)) {
		return error_set(decoder->error, ERROR_BAD_VALUE, "op", "op must be a string");
	}
	const struct op *op = op_find(name->valuestring, decoder->error);
	return op && decode_record(decoder, op, json, name);
}

static bool decode_or_undo(decode_fn *decode, const struct decoder *decoder, const cJSON *json) {
	size_t length = decoder->out->length;
	bool valid = decode(decoder, json);
	if (decoder->out->failed) {
		valid = error_no_memory(decoder->error);
	}
	if (!valid) {
		buffer_truncate(decoder->out, length);
	}
	return valid;
}

bool record_decode(struct buffer *out, const cJSON *json, struct error *error) {
	return decode_or_undo(decode_command, &(struct decoder){out, error, FIELD_NONE, NULL}, json);
}

bool value_decode(struct buffer *out, enum field_id field, const cJSON *json, struct error *error) {
	return decode_or_undo(decode_field, &(struct decoder){out, error, field, NULL}, json);
}
