#pragma once

#include "protocol/error.h"
#include "text/styled_text.h"

/* Appends Markdown as styled characters. Any text is valid, so it fails only for lack of memory. */
bool markdown_read(struct styled_text *text, const char *source, size_t length,
                   struct error *error);
