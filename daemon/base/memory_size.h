#pragma once

#include <stdint.h>

/* The bytes of RAM, or the tightest limit of this process's control groups if that is less. */
uint64_t memory_size_available(void);
