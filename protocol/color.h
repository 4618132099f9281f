#pragma once

#include <stdbool.h>
#include <stdint.h>

struct suggestion;

/* Reads a CSS colour at `*text` as 0xAARRGGBB, not premultiplied, and moves past it. */
bool color_scan(const char **text, uint32_t *color);

/* Offers every colour's name. */
void color_suggest(struct suggestion *suggestion);

/* #rrggbb, or #rrggbbaa where it is translucent. Returns `text`. */
char *color_format(char text[10], uint32_t color);
