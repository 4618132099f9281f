#include "client/command/describe.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "protocol/color.h"

PRINTF_LIKE(2, 3) static void add(struct description *description, const char *format, ...) {
	size_t used = strlen(description->text);
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(description->text + used, sizeof description->text - used, format, arguments);
	va_end(arguments);
}

static void add_range(struct description *description, const struct field *field) {
	if (field->max <= field->min || field->type == TYPE_STOP || field->type == TYPE_PARTS) {
		return;
	}
	if (!isinf(field->max)) {
		add(description, field->positive ? " above %.15g, to %.15g" : " %.15g to %.15g", field->min,
		    field->max);
	} else {
		add(description, field->positive ? " above %.15g" : " from %.15g", field->min);
	}
}

struct description describe_type(enum field_id id) {
	const struct field *field = &fields[id];
	struct description description = {""};
	if (field->max_items && field->min_items == field->max_items) {
		add(&description, "%u x ", field->max_items);
	} else if (field->max_items) {
		add(&description, "list of ");
	}
	for (int i = 0; field->keywords && field->keywords[i]; i++) {
		add(&description, "%s%s",
		    !i                        ? ""
		    : field->type == TYPE_ROW ? ","
		                              : "|",
		    field->keywords[i]);
	}
	if (!field->keywords) {
		add(&description, "%s", field_type_name(field->type));
	}
	add_range(&description, field);
	add(&description, "%s", field->flags & FIELD_OR_BOOLEAN ? "|true|false" : "");
	return description;
}

struct description describe_default(const struct op *op, enum field_id field) {
	const struct value *initial = &fields[field].initial;
	struct description description = {""};
	if (op_requires(op, field)) {
		add(&description, "required");
	} else if (initial->kind == VALUE_NUMBER) {
		add(&description, "%.15g", initial->number);
	} else if (initial->kind == VALUE_BOOLEAN) {
		add(&description, "%s", initial->boolean ? "true" : "false");
	} else if (initial->kind == VALUE_KEYWORD) {
		add(&description, "%s", fields[field].keywords[initial->keyword]);
	} else if (initial->kind == VALUE_COLOR) {
		color_format(description.text, initial->color);
	}
	return description;
}

struct description describe_field(const struct op *op, enum field_id field) {
	struct description description = {""}, initial = describe_default(op, field);
	add(&description, "[%s", describe_type(field).text);
	if (*initial.text) {
		add(&description, "; %s%s", op_requires(op, field) ? "" : "default ", initial.text);
	}
	add(&description, "]");
	return description;
}

const char *describe_group(enum field_group group) {
	static const char *const names[GROUP_COUNT] = {
		[GROUP_OWN] = "own",   [GROUP_PAINT] = "paint",     [GROUP_WIDGET] = "widget",
		[GROUP_TILE] = "tile", [GROUP_PLACING] = "placing", [GROUP_OBJECT] = "object",
	};
	return names[group];
}

const struct op *describe_group_op(enum field_group group) {
	return &ops[group == GROUP_WIDGET || group == GROUP_TILE ? OP_STAT : OP_RECT];
}

/* An op with no fields of its own has just those that its flags bring. */
static bool comes_with(unsigned flags, enum field_id field) {
	return op_has_field(&(struct op){.flags = flags}, field);
}

static enum field_group group_of(const struct op *op, enum field_id field) {
	if (op_requires(op, field) || !comes_with(op->flags, field)) {
		return GROUP_OWN;
	}
	if (comes_with(OP_IS_OBJECT, field)) {
		return GROUP_OBJECT;
	}
	if (comes_with(OP_CAN_TILE, field)) {
		return GROUP_TILE;
	}
	if (!comes_with(OP_IS_WIDGET, field)) {
		return GROUP_PAINT;
	}
	return comes_with(OP_DRAWS | OP_IS_OBJECT, field) ? GROUP_PLACING : GROUP_WIDGET;
}

int describe_fields(const struct op *op, enum field_group group,
                    enum field_id list[OP_MAX_FIELDS]) {
	int all = op_list_fields(op, list), count = 0;
	for (int i = 0; i < all; i++) {
		if (group_of(op, list[i]) == group) {
			list[count++] = list[i];
		}
	}
	return count;
}

const char *describe_family(const struct op *op) {
	static const char *const headings[OP_AND_PART_COUNT] = {
		[OP_FILL] = "Drawing",
		[OP_GROUP] = "Widgets",
		[OP_BUTTON] = "Controls",
		[OP_SET] = "Objects",
		[OP_PING] = "Queries and control",
		[PART_LINEAR] = "Paints and mesh polygons",
	};
	return headings[op - ops];
}
