#pragma once

#include "protocol/ops.h"

/* The table of ops and fields in words, for help and the manual alike. */

struct description {
	char text[160];
};

/* The values that it takes, such as "length from 0" or "butt|round|square". */
struct description describe_type(enum field_id id);

/* "required", its default, or "" where its help tells. */
struct description describe_default(const struct op *op, enum field_id field);

/* Both, in brackets. */
struct description describe_field(const struct op *op, enum field_id field);

/* Fields that many ops share are listed once, under a heading. */
enum field_group {
	GROUP_OWN,
	GROUP_PAINT,
	GROUP_WIDGET,
	GROUP_TILE,
	GROUP_PLACING,
	GROUP_OBJECT,
	GROUP_COUNT,
};

const char *describe_group(enum field_group group);

/* An op that has all of a shared group. */
const struct op *describe_group_op(enum field_group group);

/* The op's fields of that group. Returns how many. */
int describe_fields(const struct op *op, enum field_group group, enum field_id list[OP_MAX_FIELDS]);

/* The heading of the family of ops that starts at this one, or NULL. */
const char *describe_family(const struct op *op);
