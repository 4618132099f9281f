#pragma once

#include "protocol/record.h"

/* Writes JSON that decodes to the same thing. `key` is as in json_writer.h. */
void record_encode(struct buffer *out, const char *key, const struct record *record);

/* The members alone, for a caller that opens the object itself and adds to it. */
void record_encode_members(struct buffer *out, const struct record *record);

/* A value of that field, or an item of it, or its `initial`. */
void value_encode(struct buffer *out, const char *key, enum field_id field,
                  const struct value *value);
