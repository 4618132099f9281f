#include "protocol/ops.h"

#include <stdio.h>
#include <string.h>

#include "protocol/words.h"

#define MAX_LISTS 8

static const uint16_t paint_fields[] = {F_COLOR, F_STROKE, F_THICKNESS, F_CAP,
                                        F_JOIN,  F_DASH,   FIELD_NONE};
static const uint16_t widget_fields[] = {
	F_LABEL,        F_UNIT,  F_MIN,  F_MAX, F_WARN, F_CRIT, F_DECIMALS, F_SI,
	F_WIDGET_COLOR, F_ORDER, F_SPAN, F_X,   F_Y,    F_W,    F_H,        FIELD_NONE};
static const uint16_t placing_fields[] = {F_OPACITY, F_AA,   F_TRANSFORM,
                                          F_ORIGIN,  F_CLIP, FIELD_NONE};
static const uint16_t object_fields[] = {F_ID,     F_Z,   F_VISIBLE, F_PAGE, F_TTL,
                                         F_EXPIRE, F_AGE, F_ANIMATE, F_SPIN, FIELD_NONE};

/* Steps through all the lists of fields that an op has. */
struct walk {
	const uint16_t *lists[MAX_LISTS];
	int list;
};

static struct walk walk_start(const struct op *op) {
	struct walk walk = {.lists = {op->required, op->optional}};
	int count = 2;
	if (op->flags & (OP_DRAWS | OP_IS_WIDGET)) {
		walk.lists[count++] = op->flags & OP_DRAWS ? paint_fields : widget_fields;
		walk.lists[count++] = placing_fields;
	}
	if (op->flags & OP_IS_OBJECT) {
		walk.lists[count] = object_fields;
	}
	return walk;
}

static enum field_id walk_next(struct walk *walk) {
	while (walk->lists[walk->list] && *walk->lists[walk->list] == FIELD_NONE) {
		walk->list++;
	}
	return walk->lists[walk->list] ? *walk->lists[walk->list]++ : FIELD_NONE;
}

static bool is_named(enum field_id field, const char *name) {
	return fields[field].name[0] == name[0] && strcmp(fields[field].name, name) == 0;
}

static enum field_id find_field(const struct op *op, const char *name) {
	struct walk walk = walk_start(op);
	enum field_id field;
	while ((field = walk_next(&walk)) && !is_named(field, name)) {
	}
	return field;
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

bool op_requires(const struct op *op, enum field_id field) {
	for (const uint16_t *required = op->required; *required; required++) {
		if (*required == field) {
			return true;
		}
	}
	return false;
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
	struct suggestion suggestion = {.typed = name};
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
	struct walk walk = walk_start(op);
	bool listed[FIELD_COUNT] = {0};
	int count = 0;
	for (enum field_id field; (field = walk_next(&walk));) {
		if (!listed[field] && op_has_field(op, field)) {
			listed[field] = true;
			list[count++] = field;
		}
	}
	return count;
}
