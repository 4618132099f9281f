#pragma once

#include "format/format.h"

/*
 * The entry of a `map` for a value, which is a PART_MAPPING, or NULL. Either argument may be NULL.
 * Words match in any letter case, and numbers by their size. An exact entry wins, then the first
 * that matches by its stars, and then `*` alone, which matches all but an empty value.
 */
const struct record *map_find(const struct value *map, const struct value *value);

/* The same for a format's map, in which a range such as 0..10 ranks with the entries with stars. */
const struct record *map_find_read(const struct format *format, const struct value *value);

/* Whether an entry has the look `ok`, so that a value with no entry is not known to be healthy. */
bool map_lists_healthy(const struct value *map);
