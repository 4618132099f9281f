#include "raster/kernels.h"

#include <strings.h>
#include <sys/auxv.h>

#include "raster/kernels/set.h"

/* The kernel calls it HWCAP_NEON, and C libraries differ in their names for it. */
#define ARM_HAS_NEON (1 << 12)

const struct kernel_set *kernels = &kernels_scalar;

bool kernels_select(const char *name) {
	const struct kernel_set *const best_first[] = {
#if defined(__x86_64__)
		/* Processors too old for VBMI2 lower their clock a lot for 512-bit vectors. */
		__builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw") &&
				__builtin_cpu_supports("avx512dq")
			? &kernels_avx512
			: NULL,
		__builtin_cpu_supports("avx2") ? &kernels_avx2 : NULL,
		&kernels_sse2,
#elif defined(__AARCH64EL__)
		&kernels_neon,
#elif defined(HAVE_NEON_KERNELS)
		getauxval(AT_HWCAP) & ARM_HAS_NEON ? &kernels_neon : NULL,
#endif
		&kernels_scalar,
	};
	for (size_t i = 0; i < ARRAY_LENGTH(best_first); i++) {
		if (best_first[i] && (!name || strcasecmp(name, best_first[i]->name) == 0)) {
			kernels = best_first[i];
			return true;
		}
	}
	return false;
}

const char *kernels_name(void) {
	return kernels->name;
}
