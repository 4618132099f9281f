#include "client/cli/graphics.h"

#include <stdio.h>
#include <string.h>

#include "protocol/macros.h"

#define UPPER_HALF_BLOCK "\xe2\x96\x80"
#define TERMINAL_COLOR UINT32_MAX
#define KITTY_CHUNK_BYTES 4096

uint32_t picture_average(const struct picture *picture, int64_t x, int64_t y, int width,
                         int height) {
	int64_t left = x * picture->width / width, right = (x + 1) * picture->width / width;
	int64_t top = y * picture->height / height, bottom = (y + 1) * picture->height / height;
	uint64_t sums[3] = {0}, count = MAX((right - left) * (bottom - top), 1);
	for (int64_t row = top; row < bottom; row++) {
		const uint8_t *pixel = picture->rgb + (row * picture->width + left) * 3;
		for (int64_t column = left; column < right; column++, pixel += 3) {
			sums[0] += pixel[0];
			sums[1] += pixel[1];
			sums[2] += pixel[2];
		}
	}
	uint32_t color = 0;
	for (int channel = 0; channel < 3; channel++) {
		color = color << 8 | (sums[channel] + count / 2) / count;
	}
	return color;
}

/* `layer` is 38 for the character and 48 for its background. */
static void set_color(struct buffer *out, int layer, uint32_t color, uint32_t *current) {
	if (color != *current) {
		char escape[32];
		snprintf(escape, sizeof escape, "\033[%d;2;%u;%u;%um", layer, color >> 16, color >> 8 & 255,
		         color & 255);
		buffer_append_text(out, escape);
		*current = color;
	}
}

void graphics_draw_blocks(struct buffer *out, const struct picture *picture,
                          const struct terminal *terminal) {
	/* The last row is left for the prompt, so that nothing scrolls. */
	double across = (double)terminal->columns / picture->width;
	double down = 2.0 * MAX(terminal->rows - 1, 1) / picture->height;
	double scale = MIN(MIN(across, down), 1);
	int width = MAX((int)(picture->width * scale + 0.5), 1);
	int height = MAX((int)(picture->height * scale + 0.5), 1);
	for (int y = 0; y < height; y += 2) {
		uint32_t upper = TERMINAL_COLOR, lower = TERMINAL_COLOR;
		for (int x = 0; x < width; x++) {
			set_color(out, 38, picture_average(picture, x, y, width, height), &upper);
			if (y + 1 < height) {
				set_color(out, 48, picture_average(picture, x, y + 1, width, height), &lower);
			}
			buffer_append_text(out, UPPER_HALF_BLOCK);
		}
		buffer_append_text(out, "\033[0m\n");
	}
}

/* How many columns the picture is to take, or 0 if it fits as it is. */
static int kitty_columns(int width, int height, const struct terminal *terminal) {
	double cell_shape =
		terminal->cell_width ? (double)terminal->cell_height / terminal->cell_width : 2;
	double by_rows = MAX(terminal->rows - 1, 1) * cell_shape * width / height;
	int columns = MAX((int)MIN(by_rows, terminal->columns), 1);
	return width <= columns * terminal->cell_width ? 0 : columns;
}

/* q=2 keeps the terminal from answering, and a picture that has the id of another replaces it. */
void graphics_draw_kitty(struct buffer *out, const char *png_base64, int width, int height,
                         bool replaces, const struct terminal *terminal) {
	char keys[96], control[128];
	snprintf(keys, sizeof keys, "a=T,f=100,c=%d,%s", kitty_columns(width, height, terminal),
	         replaces ? "i=7363,p=1," : "");
	for (size_t left = strlen(png_base64), size; left;
	     left -= size, png_base64 += size, *keys = '\0') {
		size = MIN(left, KITTY_CHUNK_BYTES);
		snprintf(control, sizeof control, "\033_G%sq=2,m=%d;", keys, size < left);
		buffer_append_text(out, control);
		buffer_append(out, png_base64, size);
		buffer_append_text(out, "\033\\");
	}
	buffer_append_text(out, "\n");
}
