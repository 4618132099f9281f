#pragma once

#include "protocol/record.h"

/*
 * The entry of a `map` for a value, which is a PART_MAPPING, or NULL. Either argument may be NULL.
 * Words match in any letter case, and numbers by their size. `*` matches all but an empty value.
 */
const struct record *map_find(const struct value *map, const struct value *value);

/* Whether an entry has the look `ok`, so that a value with no entry is not known to be healthy. */
bool map_lists_healthy(const struct value *map);
