#pragma once

#include "layout/layout.h"

/* How many of the first tiles are legible in one row or column: at least 1, and `limit` at most. */
size_t line_layout_fill(const struct container *container, const struct tile *tiles, size_t count,
                        int limit);

/* Shares the row or column among tiles that line_layout_fill accepted. */
void line_layout_place(const struct container *container, struct tile *tiles, size_t count);
