#pragma once

#include <libical/ical.h>

/*
 * Has libical parse the lines from `start` to before `end` as the contents of a component of that
 * kind, such as VEVENT. The caller frees the result, which may be NULL.
 */
icalcomponent *component_parse(const char *kind, const char *start, const char *end);
