#pragma once

#include "protocol/json.h"
#include "protocol/record.h"

/*
 * Checks a command against the table, and appends it to `out` as a record. On failure `out` is as
 * it was. The required fields of an object are not asked for: it may have them already.
 * A `set` is good for record_from_set alone, and not for encoding.
 */
bool record_decode(struct buffer *out, const cJSON *json, struct error *error);

/* The same for one field's value. */
bool value_decode(struct buffer *out, enum field_id field, const cJSON *json, struct error *error);
