#pragma once

#include <stdint.h>

#include "protocol/buffer.h"

/* HTML as plain text. */

/* Reads a reference such as &eacute; or &#233; at `text`. Returns its size, or 0 if there is none.
 */
size_t html_read_reference(const char *text, uint32_t *codepoint);

/* Whether a tag of that name sets its text apart from what is around it, as p and br do. */
bool html_is_block(const char *name, size_t length);

/*
 * One line, with single spaces and no control characters, and cut with an ellipsis after
 * `most_bytes`. With `is_html`, tags are dropped and references are read. The caller frees it.
 */
char *html_plain_text(const char *text, bool is_html, size_t most_bytes);

void html_append_character(struct buffer *out, uint32_t codepoint);
