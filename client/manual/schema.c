#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/manual/manual.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"

/* The definitions that these name are in schema.json.in. */
static const char *const type_definitions[TYPE_COUNT] = {
	[TYPE_BOOLEAN] = "boolean", [TYPE_NUMBER] = "quantity",   [TYPE_INTEGER] = "whole",
	[TYPE_LENGTH] = "quantity", [TYPE_DURATION] = "quantity", [TYPE_ANGLE] = "quantity",
	[TYPE_WEIGHT] = "scalar",   [TYPE_TEXT] = "scalar",       [TYPE_NAME] = "scalar",
	[TYPE_SEQ] = "tag",         [TYPE_BASE64] = "string",     [TYPE_PATH] = "string",
	[TYPE_COLOR] = "colour",    [TYPE_PAINT] = "paint",       [TYPE_STOP] = "stop",
	[TYPE_POINT] = "point",     [TYPE_VERTEX] = "vertex",     [TYPE_FACE] = "part-polygon",
	[TYPE_READING] = "reading", [TYPE_SAMPLE] = "cells",      [TYPE_CELL] = "cell",
	[TYPE_ROW] = "cells",       [TYPE_LOOK] = "string",       [TYPE_MAPPING] = "mapping",
	[TYPE_COMMAND] = "command",
};

static void put_raw(struct buffer *out, const char *json) {
	json_put_raw(out, NULL, json, strlen(json));
}

static void put_reference(struct buffer *out, const char *prefix, const char *name) {
	char pointer[64];
	snprintf(pointer, sizeof pointer, "#/$defs/%s%s", prefix, name);
	json_put_string(out, "$ref", pointer);
}

static void put_keywords(struct buffer *out, const char *const *keywords) {
	json_open(out, "enum", '[');
	for (; *keywords; keywords++) {
		json_put_string(out, NULL, *keywords);
		if (isdigit((unsigned char)**keywords)) {
			put_raw(out, *keywords);
		}
	}
	json_close(out, ']');
}

static void put_keyed_parts(struct buffer *out, const struct field *field) {
	json_put_string(out, "type", "object");
	json_put_number(out, "maxProperties", field->max);
	put_raw(out, "\"additionalProperties\":{\"anyOf\":[{\"type\":\"null\"},{");
	put_reference(out, "part-", ops[field->part].name);
	buffer_append_text(out, "}]}");
}

static void put_range(struct buffer *out, const struct field *field) {
	if (field->max > field->min) {
		json_put_number(out, field->positive ? "exclusiveMinimum" : "minimum", field->min);
	}
	if (field->max > field->min && isfinite(field->max)) {
		json_put_number(out, "maximum", field->max);
	}
}

static void put_item(struct buffer *out, const char *key, const struct field *field) {
	json_open(out, key, '{');
	if (field->type == TYPE_KEYWORD) {
		put_keywords(out, field->keywords);
	} else if (field->type == TYPE_PARTS) {
		put_keyed_parts(out, field);
	} else if (field->type == TYPE_RECORD) {
		put_reference(out, "part-", ops[field->part].name);
	} else {
		put_reference(out, "", type_definitions[field->type]);
		put_range(out, field);
	}
	json_close(out, '}');
}

static void put_list_forms(struct buffer *out, const struct field *field) {
	json_open(out, NULL, '{');
	json_put_string(out, "type", "array");
	json_put_number(out, "minItems", field->min_items);
	json_put_number(out, "maxItems", field->max_items);
	put_item(out, "items", field);
	json_close(out, '}');
	put_raw(out, "{\"type\":\"string\"}");
}

static void put_field(struct buffer *out, enum field_id id) {
	const struct field *field = &fields[id];
	json_open(out, field->name, '{');
	json_put_string(out, "description", field->help);
	if (field->initial.kind != VALUE_DEFAULT) {
		value_encode(out, "default", id, &field->initial);
	}
	json_open(out, "anyOf", '[');
	if (field->max_items) {
		put_list_forms(out, field);
	}
	/* One item may stand for a list of one. */
	if (field->min_items <= 1) {
		put_item(out, NULL, field);
	}
	put_raw(out, field->flags & FIELD_OR_BOOLEAN ? "{\"$ref\":\"#/$defs/boolean\"}" : "");
	put_raw(out, "{\"type\":\"null\"}");
	json_close(out, ']');
	json_close(out, '}');
}

/* What a field of `set` takes depends on the object, so only its name is checked. */
static void put_settable_names(struct buffer *out) {
	for (enum field_id id = FIELD_NONE + 1; id < FIELD_COUNT; id++) {
		struct error ignored;
		if (id != F_ID && id != F_SEQ &&
		    op_find_field(&ops[OP_SET], fields[id].name, &ignored) == id) {
			json_put_boolean(out, fields[id].name, true);
		}
	}
}

static void put_properties(struct buffer *out, const struct op *op) {
	json_open(out, "properties", '{');
	if (op < &ops[PART_FACE]) {
		json_open(out, op < ops + OP_COUNT ? "op" : "type", '{');
		json_put_string(out, "const", op->name);
		json_close(out, '}');
	}
	enum field_id list[OP_MAX_FIELDS];
	for (int i = 0, count = op_list_fields(op, list); i < count; i++) {
		put_field(out, list[i]);
	}
	if (op == &ops[OP_SET]) {
		put_settable_names(out);
	}
	if (op < ops + OP_COUNT) {
		put_field(out, F_SEQ);
	}
	json_close(out, '}');
}

/* An object may have its required fields already, so with an id they can be left out. */
static void put_required(struct buffer *out, const struct op *op) {
	json_open(out, "anyOf", '[');
	json_open(out, NULL, '{');
	json_open(out, "required", '[');
	for (const uint16_t *field = op->required; field && *field; field++) {
		json_put_string(out, NULL, fields[*field].name);
	}
	json_close(out, ']');
	json_close(out, '}');
	put_raw(out, op->flags & OP_IS_OBJECT ? "{\"required\":[\"id\"]}" : "");
	json_close(out, ']');
}

static void put_op(struct buffer *out, const struct op *op) {
	char name[32];
	snprintf(name, sizeof name, "%s-%s", op < ops + OP_COUNT ? "op" : "part", op->name);
	json_open(out, name, '{');
	json_put_string(out, "description", op->help);
	json_put_string(out, "type", "object");
	put_properties(out, op);
	put_required(out, op);
	json_put_boolean(out, "additionalProperties", false);
	json_close(out, '}');
}

/* With if and then, a validator blames the field at fault, and not every other op. */
static void put_command(struct buffer *out) {
	json_open(out, "command", '{');
	put_raw(out, "\"type\":\"object\",\"required\":[\"op\"],\"properties\":{\"op\":{\"enum\":[");
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		json_put_string(out, NULL, op->name);
	}
	buffer_append_text(out, "]}}");
	json_open(out, "allOf", '[');
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		put_raw(out, "{\"if\":{\"properties\":{\"op\":{");
		json_put_string(out, "const", op->name);
		buffer_append_text(out, "}}},\"then\":{");
		put_reference(out, "op-", op->name);
		buffer_append_text(out, "}}");
	}
	json_close(out, ']');
	json_close(out, '}');
}

void schema_print(void) {
	struct buffer out = {0};
	for (const struct op *op = ops; op < ops + OP_AND_PART_COUNT; op++) {
		put_op(&out, op);
		buffer_append_text(&out, ",\n");
	}
	put_command(&out);
	buffer_append_text(&out, "\n");
	if (out.failed) {
		fputs("out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	fwrite(out.data, 1, out.length, stdout);
	buffer_finish(&out);
}
