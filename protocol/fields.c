#include "protocol/fields.h"

#include <math.h>

#include "protocol/limits.h"
#include "protocol/ops.h"

#define INITIAL(value_kind, ...) \
	.initial = {.bytes = sizeof(struct value), .kind = (value_kind), __VA_ARGS__}
#define NUMBER(value) INITIAL(VALUE_NUMBER, .number = (value))
#define BOOLEAN(value) TYPE_BOOLEAN, INITIAL(VALUE_BOOLEAN, .boolean = (value))
#define COLOR(value) INITIAL(VALUE_COLOR, .color = (value))
#define ONE_OF(...)                                   \
	TYPE_KEYWORD, .keywords = (const char *const[]) { \
		__VA_ARGS__, NULL                             \
	}
#define KEYWORD(index) INITIAL(VALUE_KEYWORD, .keyword = (index))
#define RANGE(low, high) .min = (low), .max = (high)
#define NOT_NEGATIVE RANGE(0, INFINITY)
#define POSITIVE NOT_NEGATIVE, .positive = true
#define LIST(fewest, most) .min_items = (fewest), .max_items = (most)

#define ORIGINS ONE_OF("top-left", "bottom-left", "center")
#define RULES ONE_OF("evenodd", "nonzero")
#define MAX_COLUMNS 64

const struct field fields[FIELD_COUNT] = {
#define FIELD(id, ...) [id] = {__VA_ARGS__},
#include "protocol/table/table.h"
};

const char *field_type_name(enum field_type type) {
	static const char *const names[TYPE_COUNT] = {
		[TYPE_BOOLEAN] = "boolean",
		[TYPE_NUMBER] = "number",
		[TYPE_INTEGER] = "integer",
		[TYPE_LENGTH] = "length",
		[TYPE_DURATION] = "duration",
		[TYPE_ANGLE] = "angle",
		[TYPE_KEYWORD] = "keyword",
		[TYPE_WEIGHT] = "weight",
		[TYPE_TEXT] = "text",
		[TYPE_NAME] = "name",
		[TYPE_SEQ] = "string or integer",
		[TYPE_BASE64] = "base64",
		[TYPE_PATH] = "path",
		[TYPE_COLOR] = "colour",
		[TYPE_PAINT] = "paint",
		[TYPE_STOP] = "stop",
		[TYPE_POINT] = "point",
		[TYPE_VERTEX] = "3D point",
		[TYPE_FACE] = "polygon",
		[TYPE_READING] = "reading",
		[TYPE_SAMPLE] = "sample",
		[TYPE_CELL] = "text or number",
		[TYPE_ROW] = "row",
		[TYPE_LOOK] = "look",
		[TYPE_MAPPING] = "mapping",
		[TYPE_PARTS] = "object",
		[TYPE_RECORD] = "object",
		[TYPE_COMMAND] = "command",
	};
	return names[type];
}
