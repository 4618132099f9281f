#include <stdio.h>
#include <string.h>

#include "client/command/describe.h"
#include "client/manual/manual.h"

#define LINE_COLUMNS 100

/* A method's parameters, as they are printed. */
struct signature {
	int indent, column;
};

/* The names are those of client/python/scanout/_values.py. */
static const char *type_name(const struct field *field) {
	if (field->max_items) {
		return "Items";
	}
	switch (field->type) {
	case TYPE_BOOLEAN:
		return "Boolean";
	case TYPE_NUMBER:
	case TYPE_INTEGER:
	case TYPE_LENGTH:
	case TYPE_ANGLE:
	case TYPE_WEIGHT:
		return "Number";
	case TYPE_DURATION:
		return "Duration";
	case TYPE_NAME:
	case TYPE_PATH:
	case TYPE_COLOR:
		return "Text";
	case TYPE_TEXT:
	case TYPE_KEYWORD:
	case TYPE_READING:
	case TYPE_CELL:
		return "Cell";
	case TYPE_BASE64:
		return "Data";
	default:
		return "Value";
	}
}

static bool is_python_keyword(const char *name) {
	static const char *const keywords[] = {"as", "from", "in", "is", "for", "if", "class", "with"};
	for (size_t i = 0; i < ARRAY_LENGTH(keywords); i++) {
		if (strcmp(name, keywords[i]) == 0) {
			return true;
		}
	}
	return false;
}

/* Prints a comma and the text, on a new line if need be. */
static void put_parameter(struct signature *signature, const char *text) {
	if (signature->column + strlen(text) + 3 <= LINE_COLUMNS) {
		signature->column += printf(", %s", text);
	} else {
		signature->column = printf(",\n%*s%s", signature->indent, "", text) - 2;
	}
}

static void put_field(struct signature *signature, enum field_id id, bool required) {
	const struct field *field = &fields[id];
	char text[LINE_COLUMNS];
	snprintf(text, sizeof text, "%s%s: %s%s%s", field->name,
	         is_python_keyword(field->name) ? "_" : "", required ? "" : "v.",
	         required ? "str" : type_name(field), required ? "" : " = OMITTED");
	put_parameter(signature, text);
}

/* As on the command line, the id and then the value may be given without their names. */
static void print_method(const struct op *op) {
	struct signature signature = {.indent = printf("\n    def %s(", op->name) - 1};
	signature.column = signature.indent + printf("self");
	if (op_has_field(op, F_ID)) {
		put_field(&signature, F_ID, op_requires(op, F_ID));
	}
	enum field_id value = op_find_field(op, "value", &(struct error){0});
	if (value && op == &ops[OP_SET]) {
		put_parameter(&signature, "value: v.Value = OMITTED");
	} else if (value) {
		put_field(&signature, value, false);
	}
	enum field_id list[OP_MAX_FIELDS];
	int count = describe_fields(op, GROUP_OWN, list), named = 0;
	for (int i = 0; i < count; i++) {
		if (list[i] != F_ID && list[i] != value) {
			if (!named++) {
				put_parameter(&signature, "*");
			}
			put_field(&signature, list[i], false);
		}
	}
	put_parameter(&signature, "**fields: v.Value) -> Reply:");
	printf("\n        \"\"\"%s.\"\"\"%s\n        return self._call(\"%s\", locals())\n", op->help,
	       strlen(op->help) + 15 > LINE_COLUMNS ? "  # noqa: E501" : "", op->name);
}

void python_print_ops(void) {
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		/* These change what comes back on a connection, which the module manages. */
		if (op != &ops[OP_QUIET] && op != &ops[OP_SUBSCRIBE] && op != &ops[OP_ASK]) {
			print_method(op);
		}
	}
}
