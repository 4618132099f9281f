#pragma once

/*
 * Each line of the scene ends with a checksum of its own, so that a damaged file still gives the
 * lines that are sound.
 */

#include "protocol/buffer.h"

/* Ends the JSON object that starts at `start`, and its line. */
void line_sum_close(struct buffer *lines, size_t start);

/* Takes a line without its newline. */
bool line_sum_matches(const char *line, size_t length);
