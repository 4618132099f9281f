#pragma once

#include "model/node_type.h"

/* The type of an op that draws. NULL for any other op. */
const struct node_type *node_type_of(enum op_id op);
