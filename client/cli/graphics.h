#pragma once

#include <stdint.h>

#include "client/cli/terminal.h"
#include "protocol/buffer.h"

/* A picture as what a terminal draws. Each is shrunk to fit, and ends with a newline. */

struct picture {
	int width, height;
	const uint8_t *rgb;
};

/* Lines of coloured half blocks, two pixels a character. */
void graphics_draw_blocks(struct buffer *out, const struct picture *picture,
                          const struct terminal *terminal);

void graphics_draw_sixels(struct buffer *out, const struct picture *picture,
                          const struct terminal *terminal);

/* The terminal itself decodes and shrinks the PNG. With `replaces`, the last such one goes. */
void graphics_draw_kitty(struct buffer *out, const char *png_base64, int width, int height,
                         bool replaces, const struct terminal *terminal);

/* The mean of what falls on pixel x, y when the picture is shrunk to `width` by `height`: 0xRRGGBB.
 */
uint32_t picture_average(const struct picture *picture, int64_t x, int64_t y, int width,
                         int height);
