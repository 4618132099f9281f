#pragma once

#include "protocol/error.h"
#include "protocol/fields.h"

#define PROTOCOL_VERSION 1
#define OP_MAX_FIELDS FIELD_COUNT

/* A list of fields, which ends with FIELD_NONE. */
#define FIELDS(...) ((const uint16_t[]){__VA_ARGS__, FIELD_NONE})

enum op_id {
	OP_FILL,
	OP_CLEAR,
	OP_PIXEL,
	OP_RECT,
	OP_CIRCLE,
	OP_ELLIPSE,
	OP_ARC,
	OP_LINE,
	OP_POLYGON,
	OP_PATH,
	OP_FLOOD,
	OP_MESH,
	OP_TEXT,
	OP_IMAGE,
	OP_QR,
	OP_ICON,
	OP_VIDEO,
	OP_LOAD,
	OP_UNLOAD,

	OP_STAT,
	OP_BAR,
	OP_GAUGE,
	OP_CHART,
	OP_LOG,
	OP_TABLE,
	OP_STATUS,
	OP_CLOCK,
	OP_GROUP,

	OP_BUTTON,
	OP_TOGGLE,
	OP_SLIDER,
	OP_STEPPER,
	OP_CHOICE,
	OP_TABS,
	OP_ASK,
	OP_TOAST,
	OP_TAP,

	OP_SET,
	OP_REMOVE,
	OP_GET,
	OP_LIST,
	OP_DUMP,
	OP_SHOW,
	OP_THEME,

	OP_PING,
	OP_SYNC,
	OP_QUIET,
	OP_INFO,
	OP_READ,
	OP_SCREENSHOT,
	OP_MEASURE,
	OP_DISPLAY,
	OP_SUBSCRIBE,
	OP_SAVE,
	OP_QUIT,
	OP_ADVANCE,

	OP_COUNT,

	/* Not commands, but the JSON objects inside them, which are described and checked alike. */
	PART_LINEAR = OP_COUNT,
	PART_RADIAL,
	PART_CONIC,
	PART_PATTERN,
	PART_FACE, /* From here on, they have no member that names their type. */
	PART_MAPPING,
	PART_COLUMN,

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
	OP_IS_OVERLAY = 1 << 7, /* It stands over the objects for a while, and is none of them. */
};

struct op {
	const char *name, *help;
	const char *example; /* In the CLI's syntax, after "scanout". */
	unsigned flags;
	/* Each is FIELDS(...) or NULL. A field here hides a shared one of the same name. */
	const uint16_t *required, *optional;
	enum field_id payload; /* What the CLI's file= supplies. */
	/* Fields that do nothing here. They are accepted for the sake of old scripts, and help omits
	 * them. */
	const uint16_t *ignored;
};

extern const struct op ops[OP_AND_PART_COUNT];

/* In any letter case. NULL, with a "did you mean", for an unknown name. */
const struct op *op_find(const char *name, struct error *error);

/* The same for a field. `set` answers with the first field of that name that any object has. */
enum field_id op_find_field(const struct op *op, const char *name, struct error *error);

bool op_has_field(const struct op *op, enum field_id field);
bool op_requires(const struct op *op, enum field_id field);
bool op_ignores(const struct op *op, enum field_id field);

/* Its own fields and then the shared ones, as help shows them. Returns how many. */
int op_list_fields(const struct op *op, enum field_id list[OP_MAX_FIELDS]);

/* Whether some kind of object has this field, which lets `set` take it. */
bool field_is_settable(enum field_id field);
