#pragma once

#include "client/runner/file/screen_file.h"

/* The fields that lines get by default, and the checks that need all of a line's fields. */

/* Gives a line that has an op its `key`, and a drawing with no id an id. `drawings` counts those.
 */
bool line_identify(struct line *line, const char *owner, int *drawings, struct fault *fault);

/* Call once the names are resolved. */
void lines_complete(struct screen_file *file);
