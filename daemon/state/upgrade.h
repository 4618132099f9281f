#pragma once

#include <cJSON.h>

/* Rewrites a line of the scene from an earlier format, so that it says the same in today's. */
void upgrade_line(cJSON *line, int format);
