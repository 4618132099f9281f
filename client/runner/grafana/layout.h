#pragma once

#include "client/runner/grafana/importer.h"

/*
 * Writes the panels in their places, with a group for each row, and with pages if they exceed a
 * screen. `rows` is NULL, or the titles of those to keep, with commas between them.
 */
bool layout_write(struct importer *importer, const char *rows, struct fault *fault);
