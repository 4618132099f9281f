#include "protocol/ops.h"

#include <stdio.h>
#include <string.h>

#include "protocol/words.h"

/* The fields that ops share. An op has a list if it has all of that list's flags. */
static const struct {
	unsigned flags;
	const uint16_t *fields;
} shared[] = {
	{OP_DRAWS, FIELDS(F_COLOR, F_STROKE, F_THICKNESS, F_CAP, F_JOIN, F_DASH, F_OPACITY, F_AA,
                      F_TRANSFORM, F_ORIGIN, F_CLIP)},
	{OP_IS_WIDGET,
     FIELDS(F_WIDGET_COLOR, F_WIDGET_SIZE, F_WIDGET_WEIGHT, F_WIDGET_ALIGN, F_X, F_Y, F_W, F_H)},
	{OP_CAN_TILE, FIELDS(F_LABEL, F_ICON, F_ICON_COLOR, F_ORDER, F_SPAN, F_GROW, F_PLATE)},
	{OP_IS_WIDGET, FIELDS(F_OPACITY, F_AA, F_TRANSFORM, F_ORIGIN, F_CLIP, F_SPIN)},
	{OP_DRAWS | OP_IS_OBJECT, FIELDS(F_SPIN)},
	{OP_IS_OBJECT, FIELDS(F_ID, F_GROUP, F_Z, F_VISIBLE, F_PAGE, F_TTL, F_EXPIRE, F_AGE, F_ANIMATE,
                          F_OWNER, F_NOTE)},
};

#define OWN_LISTS 3
#define FIELD_LISTS (OWN_LISTS + (int)ARRAY_LENGTH(shared))

/* The lists of fields that an op has, its own first. Any of them may be empty. */
static const uint16_t *field_list(const struct op *op, int index) {
	static const uint16_t none[] = {FIELD_NONE};
	if (index < OWN_LISTS) {
		const uint16_t *own = index == 0 ? op->required : index == 1 ? op->optional : op->ignored;
		return own ? own : none;
	}
	unsigned flags = shared[index - OWN_LISTS].flags;
	return (op->flags & flags) == flags ? shared[index - OWN_LISTS].fields : none;
}

/* Names are short, and most differ at once, so this beats a call to strcmp. */
static bool is_named(enum field_id field, const char *name) {
	const char *own = fields[field].name;
	while (*own && *own == *name) {
		own++;
		name++;
	}
	return *own == *name;
}

static enum field_id find_field(const struct op *op, const char *name) {
	for (int i = 0; i < FIELD_LISTS; i++) {
		for (const uint16_t *field = field_list(op, i); *field; field++) {
			if (is_named(*field, name)) {
				return *field;
			}
		}
	}
	return FIELD_NONE;
}

const struct op *op_find(const char *name, struct error *error) {
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (op->name[0] == (name[0] | 0x20) && strcasecmp(op->name, name) == 0) {
			return op;
		}
	}
	struct suggestion suggestion = {.typed = name};
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		suggestion_offer(&suggestion, op->name);
	}
	error_set(error, ERROR_UNKNOWN_OP, "op", "unknown op \"%.40s\"%s", name,
	          suggestion_text(&suggestion, "; scanout help lists them"));
	return NULL;
}

bool op_has_field(const struct op *op, enum field_id field) {
	return find_field(op, fields[field].name) == field;
}

static bool list_has(const uint16_t *list, enum field_id field) {
	while (list && *list && *list != field) {
		list++;
	}
	return list && *list;
}

bool op_requires(const struct op *op, enum field_id field) {
	return list_has(op->required, field);
}

bool op_ignores(const struct op *op, enum field_id field) {
	return list_has(op->ignored, field);
}

bool field_is_settable(enum field_id field) {
	for (const struct op *op = ops; op < ops + OP_COUNT; op++) {
		if (op->flags & OP_IS_OBJECT && op_has_field(op, field)) {
			return true;
		}
	}
	return false;
}

static enum field_id find_settable(const char *name) {
	for (enum field_id field = FIELD_NONE + 1; field < FIELD_COUNT; field++) {
		if (is_named(field, name) && field_is_settable(field)) {
			return field;
		}
	}
	return FIELD_NONE;
}

static void refuse_field(const struct op *op, const char *name, struct error *error) {
	/* SVG's name for it is too far from ours to be found by its spelling. */
	struct suggestion suggestion = {.typed = strcmp(name, "fill") == 0 ? "color" : name};
	for (enum field_id field = FIELD_NONE + 1; field < FIELD_COUNT; field++) {
		if (op == &ops[OP_SET] ? field_is_settable(field) : op_has_field(op, field)) {
			suggestion_offer(&suggestion, fields[field].name);
		}
	}
	char advice[64] = "";
	if (op < ops + OP_COUNT) {
		snprintf(advice, sizeof advice, "; see scanout help %s", op->name);
	}
	error_set(error, ERROR_UNKNOWN_FIELD, name, "%s has no field \"%.40s\"%s", op->name, name,
	          suggestion_text(&suggestion, advice));
}

enum field_id op_find_field(const struct op *op, const char *name, struct error *error) {
	enum field_id field = op == &ops[OP_SET] ? find_settable(name) : find_field(op, name);
	if (!field && op < ops + OP_COUNT && is_named(F_SEQ, name)) {
		field = F_SEQ;
	}
	if (!field) {
		refuse_field(op, name, error);
	}
	return field;
}

int op_list_fields(const struct op *op, enum field_id list[OP_MAX_FIELDS]) {
	bool listed[FIELD_COUNT] = {0};
	int count = 0;
	for (int i = 0; i < FIELD_LISTS; i++) {
		for (const uint16_t *field = field_list(op, i); *field; field++) {
			if (!listed[*field] && op_has_field(op, *field)) {
				listed[*field] = true;
				list[count++] = *field;
			}
		}
	}
	return count;
}
