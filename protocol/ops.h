#pragma once

#include "protocol/error.h"
#include "protocol/fields.h"

#define PROTOCOL_VERSION 1
#define OP_MAX_FIELDS FIELD_COUNT

/* A list of fields, which ends with FIELD_NONE. */
#define FIELDS(...) ((const uint16_t[]){__VA_ARGS__, FIELD_NONE})

enum op_id {
#define OP(id, ...) id,
#include "protocol/table/table.h"
	OP_COUNT,
	BEFORE_PARTS = OP_COUNT - 1,
/* The paints come first. From PART_FACE on, a part has no member that names its type. */
#define PART(id, ...) id,
#include "protocol/table/table.h"
	OP_AND_PART_COUNT
};

/* What an op is. Some also bring the fields that all such ops share. */
enum op_flags {
	OP_DRAWS = 1 << 0,
	OP_IS_OBJECT = 1 << 1, /* With an id. */
	OP_IS_WIDGET = 1 << 2,
	OP_IS_QUERY = 1 << 3,  /* Its reply has results. */
	OP_HAS_VALUE = 1 << 4, /* Only a field with FIELD_RENEWS renews it, and not any update. */
	OP_CAN_TILE = 1 << 5,
	OP_HOLDS_MEMBERS = 1 << 6,
	OP_IS_OVERLAY = 1 << 7,   /* It stands over the objects for a while, and is none of them. */
	OP_IS_CONTROL = 1 << 8,   /* A person works it, unless it has enabled=false. */
	OP_SENDS_CHANGE = 1 << 9, /* Working it sends the event `change`, and not `tap`. */
};

struct op {
	const char *name, *help;
	const char *example; /* In the CLI's syntax, after "scanout". */
	unsigned flags;
	/* Each is FIELDS(...) or NULL. A field here hides a shared one of the same name. */
	const uint16_t *required, *optional;
	enum field_id payload;   /* What the CLI's file= supplies. */
	const uint16_t *without; /* Shared fields that would do nothing here, and so are refused. */
};

extern const struct op ops[OP_AND_PART_COUNT];

/* Fields that an op has if it has all of these flags. The last of the list has no fields. */
struct shared_fields {
	unsigned flags;
	const uint16_t *fields;
};

extern const struct shared_fields shared_fields[];

/* In any letter case. NULL, with a "did you mean", for an unknown name. */
const struct op *op_find(const char *name, struct error *error);

/* The same for a field. `set` answers with the first field of that name that any object has. */
enum field_id op_find_field(const struct op *op, const char *name, struct error *error);

bool op_has_field(const struct op *op, enum field_id field);
bool op_requires(const struct op *op, enum field_id field);

/* Its field of TYPE_PARTS, which KEY.FIELD= sets, or FIELD_NONE. */
enum field_id op_parts_field(const struct op *op);

/* Its own fields and then the shared ones, as help shows them. Returns how many. */
int op_list_fields(const struct op *op, enum field_id list[OP_MAX_FIELDS]);

/* Whether some kind of object has this field, which lets `set` take it. */
bool field_is_settable(enum field_id field);
