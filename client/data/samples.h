#pragma once

#include "client/command/report.h"
#include "protocol/buffer.h"

/* A chart's samples as plain text: a line for each, with a number for each series. */

/*
 * Appends the line as a C string. White space only separates numbers, so a cell that is empty
 * before or between tabs becomes a dash, which is a gap.
 */
void samples_mark_gaps(struct buffer *out, const char *line);

/* Writes the warning for a file of more samples than a chart can keep. */
void samples_warn_of_limit(char *warning, size_t bytes, size_t count);

/*
 * Adds `values` to an open JSON object. A text of one line is several samples of one series, unless
 * there are `several_series`. `first_line` is the text's line number. The text is overwritten.
 */
bool samples_put(struct buffer *out, char *text, unsigned long first_line, bool several_series,
                 struct fault *fault);
