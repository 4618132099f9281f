#pragma once

#include "protocol/buffer.h"

void base64_encode(struct buffer *out, const void *data, size_t bytes);

/* Takes both alphabets, with or without padding and line breaks. Returns NULL, or the first
 * character that is none of these. */
const char *base64_decode(struct buffer *out, const char *text);
