#include "client/data/shape.h"

enum shape shape_of(const struct op *op) {
	const struct field *field = &fields[op->payload];
	if (!op->payload || field->type == TYPE_BASE64 || field->type == TYPE_FACE) {
		return SHAPE_NONE;
	}
	if (!field->max_items) {
		return SHAPE_VALUE;
	}
	if (field->keywords) {
		return SHAPE_RECORDS;
	}
	if (field->type == TYPE_ROW) {
		return op_has_field(op, F_HEADINGS) ? SHAPE_ROWS : SHAPE_PAIRS;
	}
	return field->type == TYPE_SAMPLE ? SHAPE_SERIES : SHAPE_LINES;
}
