#pragma once

#include "protocol/record.h"

/* Visits each name of a loaded image in a record, and stops when `visit` returns true. */
bool record_visit_image_names(const struct record *record,
                              bool (*visit)(const char *name, const void *data), const void *data);

/* Whether it uses the loaded image of this name; or, with NULL, any loaded image. */
bool record_names_image(const struct record *record, const char *name);
