#pragma once

#include "text/typeface.h"

#define LIGATURE_MAX_BYTES 64

/*
 * Calls `visit` with the spelling of each of the face's ligatures that is made of small letters,
 * digits and underscores. The string lasts only for that call.
 */
void ligatures_list(const struct typeface *face, void (*visit)(const char *spelling, void *data),
                    void *data);
