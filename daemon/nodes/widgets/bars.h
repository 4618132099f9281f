#pragma once

#include "model/node_type.h"

/* A bar or a gauge that is given several values shows them through this type. */
extern const struct node_type bars_type;
