#pragma once

#include <stddef.h>

/*
 * Copies a line of UTF-8 as a terminal would leave it, without the colours: escape sequences and
 * control characters go, tabs become spaces, and a carriage return starts the line again.
 * Whatever does not fit in `bytes` is left off.
 */
void plain_text(char *out, size_t bytes, const char *line);
