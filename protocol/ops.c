#include "protocol/ops.h"

#include <stdio.h>
#include <string.h>

#include "protocol/words.h"

#define OWN_LISTS 2

/* The lists of fields that an op has, its own first. Any may be empty. NULL after the last. */
static const uint16_t *field_list(const struct op *op, int index) {
	static const uint16_t none[] = {FIELD_NONE};
	if (index < OWN_LISTS) {
		const uint16_t *own = index == 0 ? op->required : op->optional;
		return own ? own : none;
	}
	const struct shared_fields *shared = &shared_fields[index - OWN_LISTS];
	return (op->flags & shared->flags) == shared->flags ? shared->fields : none;
}

static bool list_has(const uint16_t *list, enum field_id field) {
	while (list && *list && *list != field) {
		list++;
	}
	return list && *list;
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
	const uint16_t *field;
	for (int i = 0; (field = field_list(op, i)); i++) {
		for (; *field; field++) {
			if (is_named(*field, name)) {
				return list_has(op->without, *field) ? FIELD_NONE : *field;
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

bool op_requires(const struct op *op, enum field_id field) {
	return list_has(op->required, field);
}

enum field_id op_parts_field(const struct op *op) {
	const uint16_t *field = op->optional;
	while (field && *field && fields[*field].type != TYPE_PARTS) {
		field++;
	}
	return field ? *field : FIELD_NONE;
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
	const uint16_t *field;
	for (int i = 0; (field = field_list(op, i)); i++) {
		for (; *field; field++) {
			if (!listed[*field] && op_has_field(op, *field)) {
				listed[*field] = true;
				list[count++] = *field;
			}
		}
	}
	return count;
}
