#pragma once

#include "base/cache.h"

/* Thai has no spaces between its words, so finding where a line may break takes a dictionary. */

/* The cache holds the dictionary from the first Thai text on, until the budget needs the room. */
void thai_dictionary_finish(void *entry);

/* Corrects `may_break_after` within each run of Thai characters. False when out of memory. */
bool thai_find_breaks(struct cache *dictionaries, const uint32_t *codes, size_t count,
                      bool *may_break_after);
