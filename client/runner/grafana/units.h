#pragma once

#include "client/runner/grafana/line.h"

/* Sets the fields that show a value in one of Grafana's units. */
void unit_write(struct line *line, const char *key, const char *unit);

/* Whether its values are times in milliseconds, which must be divided by 1000. */
bool unit_is_time(const char *unit);

/* The word that a unit shows for 0 and the one for any other value, or NULL. */
const char *const *unit_words(const char *unit);
