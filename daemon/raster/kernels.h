#pragma once

#include <stdbool.h>

/*
 * Chooses the set of inner loops: "scalar", "sse2", "avx2", "avx512" or "neon". NULL is the best.
 * False if this machine cannot run it. All sets give the same bytes. Call it before drawing starts.
 */
bool kernels_select(const char *name);
const char *kernels_name(void);
