#include "protocol/ops.h"

#define SHAPE (OP_DRAWS | OP_IS_OBJECT)
#define TILE_SHAPE (SHAPE | OP_CAN_TILE)
#define WIDGET (OP_IS_WIDGET | OP_IS_OBJECT | OP_CAN_TILE | OP_HAS_VALUE)
#define BOX F_X, F_Y, F_W, F_H
#define NUMBERS F_UNIT, F_PREFIX, F_MIN, F_MAX, F_WARN, F_CRIT, F_DECIMALS, F_SI
#define VALUES F_AS, NUMBERS, F_MAP
#define VALUES_WITHOUT_SCALE F_AS, F_UNIT, F_PREFIX, F_WARN, F_CRIT, F_DECIMALS, F_SI, F_MAP
#define OUTLINE F_STROKE, F_THICKNESS, F_CAP, F_JOIN, F_DASH
#define TYPESET F_SIZE, F_FONT, F_WEIGHT, F_ITALIC, F_MARKUP, F_ALIGN, F_VALIGN, F_OVERFLOW

const struct op ops[OP_AND_PART_COUNT] = {
#define OP(id, ...) [id] = {__VA_ARGS__},
#define PART(id, ...) [id] = {__VA_ARGS__},
#include "protocol/table/table.h"
};

const struct shared_fields shared_fields[] = {
#define SHARED(flags, ...) {flags, FIELDS(__VA_ARGS__)},
#include "protocol/table/table.h"
	{0},
};
