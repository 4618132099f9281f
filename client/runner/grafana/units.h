#pragma once

#include "client/runner/grafana/line.h"

/* Sets the fields that show a value in one of Grafana's units. */
void unit_write(struct line *line, const char *key, const char *unit);

/* Whether its values are times in milliseconds, which must be divided by 1000. */
bool unit_is_time(const char *unit);

/* The `map` of a unit that shows a word for 0 and another for the rest, or NULL. */
const char *unit_words(const char *unit);
