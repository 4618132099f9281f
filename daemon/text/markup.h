#pragma once

#include "text/styled_text.h"
#include "text/text.h"

/* Appends UTF-8 that is written in `markup`. A terminal's escape codes never become characters. */
bool markup_read(struct styled_text *text, const char *source, enum text_markup markup,
                 struct error *error);
