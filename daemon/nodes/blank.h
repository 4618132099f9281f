#pragma once

#include "model/node_type.h"

/* The type of any object that lacks a required field, for as long as its `source` has not sent it.
 */
extern const struct node_type blank_type;
