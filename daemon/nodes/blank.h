#pragma once

#include "model/node_type.h"

/*
 * What stands in for a type while an object lacks a required field that its `source` is to send.
 * It judges only if that type does, since a node gets room for a verdict when it is made.
 */
const struct node_type *blank_type_for(const struct node_type *type);
