#pragma once

#include "protocol/buffer.h"

/*
 * JSON straight into a buffer, with no tree in between, so that a large reply is held once.
 * Commas are implied: the buffer's last byte tells whether one is due. `key` is NULL for an item
 * of an array, and for the outermost value.
 */
void json_open(struct buffer *out, const char *key, char bracket);
void json_close(struct buffer *out, char bracket);

void json_put_null(struct buffer *out, const char *key);
void json_put_boolean(struct buffer *out, const char *key, bool value);
/* Reads back as the same double. One that is not finite is null. */
void json_put_number(struct buffer *out, const char *key, double value);
/* Control characters are escaped, for a terminal's sake. Invalid UTF-8 becomes U+FFFD. */
void json_put_string(struct buffer *out, const char *key, const char *text);
void json_put_base64(struct buffer *out, const char *key, const void *data, size_t bytes);
/* JSON that is already written: a value, or with no key, members or items. */
void json_put_raw(struct buffer *out, const char *key, const char *json, size_t bytes);
