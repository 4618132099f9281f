#pragma once

#include <stddef.h>

/*
 * A progress meter redraws its line after a carriage return, or after a code that erases the line
 * or moves to its start. This cuts a line down, in place, to the last step that shows any text.
 * That step keeps its colours. Returns the new length.
 */
size_t progress_keep_last_step(char *line);
