#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A cluster is what must come from one font: a letter with its marks, or an emoji sequence. */

/* The number of characters in the text's first cluster. `length` must be at least 1. */
size_t cluster_length(const uint32_t *text, size_t length);

/* Whether Unicode would have it shown in colour. */
bool cluster_is_emoji(const uint32_t *cluster, size_t length);

bool character_is_mark(uint32_t character);

/* Joiners, selectors and the like: they steer shaping, and need no glyph. */
bool character_is_invisible(uint32_t character);

/* Two of these regional indicators make a flag. */
bool character_is_flag_letter(uint32_t character);
