/* Preloaded into scanoutd, this ends it in the middle of restoring the canvas. */

#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int png_image_finish_read(png_imagep image, png_const_colorp background, void *buffer,
                          png_int_32 row_stride, void *colormap) {
	const char *ending = getenv("ENDING"), *number = getenv("SIGNAL");
	if (!ending || !number || strcmp(ending, "abort") == 0) {
		abort();
	}
	if (strcmp(ending, "crash") == 0) {
		__builtin_trap();
	}
	if (fork() == 0) {
		_exit(kill(getppid(), (int)strtol(number, NULL, 10)));
	}
	return pause();
}
