#include "client/cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "protocol/macros.h"

#define UPPER_HALF_BLOCK "\xe2\x96\x80"
#define TERMINAL_COLOR UINT32_MAX
#define LARGEST_SIDE 10000

static int from_environment(const char *name, int otherwise) {
	const char *text = getenv(name);
	long number = text ? strtol(text, NULL, 10) : 0;
	return number > 0 && number <= LARGEST_SIDE ? (int)number : otherwise;
}

struct terminal_size terminal_size(void) {
	struct winsize window;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col && window.ws_row) {
		return (struct terminal_size){window.ws_col, window.ws_row};
	}
	return (struct terminal_size){from_environment("COLUMNS", 80), from_environment("LINES", 24)};
}

/* The mean of what falls on pixel x, y when the picture is shrunk to `width` by `height`. */
static uint32_t average(const struct picture *picture, int64_t x, int64_t y, int width,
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

void terminal_draw(struct buffer *out, const struct picture *picture, struct terminal_size size) {
	/* The last row is left for the prompt, so that nothing scrolls. */
	double across = (double)size.columns / picture->width;
	double down = 2.0 * MAX(size.rows - 1, 1) / picture->height;
	double scale = MIN(MIN(across, down), 1);
	int width = MAX((int)(picture->width * scale + 0.5), 1);
	int height = MAX((int)(picture->height * scale + 0.5), 1);
	for (int y = 0; y < height; y += 2) {
		uint32_t upper = TERMINAL_COLOR, lower = TERMINAL_COLOR;
		for (int x = 0; x < width; x++) {
			set_color(out, 38, average(picture, x, y, width, height), &upper);
			if (y + 1 < height) {
				set_color(out, 48, average(picture, x, y + 1, width, height), &lower);
			}
			buffer_append_text(out, UPPER_HALF_BLOCK);
		}
		buffer_append_text(out, "\033[0m\n");
	}
}
