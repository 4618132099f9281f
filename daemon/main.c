#include <malloc.h>
#include <signal.h>
#include <stdlib.h>

#include "base/json_arena.h"
#include "base/log.h"
#include "daemon.h"
#include "input/input.h"
#include "raster/kernels.h"

/*
 * Left alone, glibc raises its mmap threshold after each large free and gives each thread a heap,
 * and then memory that the budget has refunded is still resident.
 */
static void tame_malloc(void) {
#ifdef M_MMAP_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, 512 << 10);
	mallopt(M_TRIM_THRESHOLD, 2 << 20);
	mallopt(M_ARENA_MAX, 1);
#endif
}

int main(int argc, char **argv) {
	struct options options;
	int status;
	if (!options_parse(&options, argc, argv, &status)) {
		return status;
	}
	if (options.probe) {
		status = display_probe();
		input_probe();
		return status;
	}
	const char *simd = getenv("SCANOUT_SIMD");
	if (!kernels_select(simd && *simd ? simd : NULL)) {
		log_error("SCANOUT_SIMD=%s names no kernels that this machine can run; the sets are "
		          "scalar, sse2, avx2, avx512 and neon",
		          simd);
		return EXIT_USAGE;
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	tame_malloc();
	json_arena_install();
	return daemon_run(&options);
}
