#pragma once

#include "protocol/value.h"

enum field_id {
	FIELD_NONE,
#define FIELD(id, ...) id,
#include "protocol/table/table.h"
	FIELD_COUNT
};

/* What a field takes, and after the colon, what the record then holds. */
enum field_type {
	TYPE_BOOLEAN,
	TYPE_NUMBER,
	TYPE_INTEGER,
	TYPE_LENGTH, /* NUMBER or PERCENT */
	TYPE_DURATION,
	TYPE_ANGLE,
	TYPE_KEYWORD,
	TYPE_WEIGHT,  /* 1 to 1000, or a name such as bold: NUMBER */
	TYPE_TEXT,    /* Up to LIMIT_TEXT_BYTES */
	TYPE_NAME,    /* Not empty, and up to LIMIT_NAME_BYTES: TEXT */
	TYPE_SEQ,     /* TEXT or NUMBER */
	TYPE_BASE64,  /* BYTES */
	TYPE_PATH,    /* TEXT */
	TYPE_COLOR,   /* COLOR or NO_PAINT */
	TYPE_PAINT,   /* Those, TEXT for a CSS gradient, or a RECORD */
	TYPE_STOP,    /* COLOR, or a LIST of a NUMBER and a COLOR */
	TYPE_POINT,   /* A LIST of two lengths */
	TYPE_VERTEX,  /* A LIST of three lengths */
	TYPE_FACE,    /* RECORD */
	TYPE_READING, /* NUMBER, PERCENT, MISSING, or TEXT for infinity or a number with a unit */
	TYPE_SAMPLE,  /* A LIST of readings, one for each series */
	TYPE_CELL,    /* TEXT as it was given, NUMBER, or MISSING for null */
	TYPE_ROW,     /* A LIST of cells */
	TYPE_LOOK,    /* KEYWORD or COLOR */
	TYPE_MAPPING, /* RECORD */
	TYPE_PARTS,   /* A LIST in which each TEXT key is followed by a RECORD, or by DEFAULT */
	TYPE_RECORD,  /* RECORD, of the field's `part` */
	TYPE_COMMAND, /* RECORD, of any op */
	TYPE_COUNT
};

/* What a length's percentage is of. In lists, x and y take turns. */
enum axis {
	AXIS_SHORTER,
	AXIS_X,
	AXIS_Y,
};

/* How an update of an object treats a field. */
enum field_flags {
	FIELD_NEEDS_ID = 1 << 0,    /* It means nothing on the canvas. */
	FIELD_TRANSIENT = 1 << 1,   /* It acts once, and the object's record does not keep it. */
	FIELD_RENEWS = 1 << 2,      /* It brings a new value, so the object's ttl starts again. */
	FIELD_ANNOTATES = 1 << 3,   /* It is about the object, so by itself it renews nothing. */
	FIELD_LAYOUT = 1 << 4,      /* A change to it can move, restack, show or hide nodes. */
	FIELD_JUMPS = 1 << 5,       /* `animate` never eases it. */
	FIELD_BOX = 1 << 6,         /* It is a side or a corner of a widget's or a tile's box. */
	FIELD_NAMES_IMAGE = 1 << 7, /* It is the name of a loaded image. */
	FIELD_OR_BOOLEAN = 1 << 8,  /* Besides its own type, it takes true or false: BOOLEAN */
	FIELD_KEEPS_WORD = 1 << 9,  /* A word for no value, such as "unavailable", stays as TEXT. */
	FIELD_NAMES_DATA = 1 << 10, /* It names the parts of the data, so a source may bring it. */
};

struct field {
	const char *name, *help;
	enum field_type type;
	enum axis axis;
	double min, max;               /* The range, when max is above min. */
	bool positive;                 /* 0 is refused too. */
	const char *const *keywords;   /* NULL-terminated. */
	uint32_t min_items, max_items; /* With max_items, the field is a LIST of `type`. */
	struct value initial;          /* The default, unless it is VALUE_DEFAULT: then `help` tells. */
	unsigned flags;
	enum field_id replaces; /* An update that gives this field clears that one. */
	uint16_t part;          /* The enum op_id of a TYPE_RECORD, or of each of `max` TYPE_PARTS. */
};

extern const struct field fields[FIELD_COUNT];

/* A type as the manual calls it, such as "length". */
const char *field_type_name(enum field_type type);

#define KEYWORDS(name, ...) \
	enum name {             \
		__VA_ARGS__         \
	};
#include "protocol/table/table.h"
