#include "nodes/types.h"

#define NODE(id, name, ...) extern const struct node_type name##_type;
#include "protocol/table/table.h"

const struct node_type *node_type_of(enum op_id op) {
	static const struct node_type *const types[OP_COUNT] = {
#define NODE(id, name, ...) [id] = &name##_type,
#include "protocol/table/table.h"
	};
	return types[op];
}
