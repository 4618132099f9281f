#pragma once

#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

#include "protocol/list.h"

/*
 * Shared memory that can be taken away: a device is unplugged, or a file is cut short. Touching it
 * then would raise SIGBUS. Instead it turns into ordinary memory, and is marked as lost.
 */
struct mapping {
	uint8_t *start;
	size_t bytes;
	volatile sig_atomic_t lost;
	struct list link;
};

/* False, with errno set, on failure. The mapping must not move until it is closed. */
bool mapping_open(struct mapping *mapping, int fd, off_t offset, size_t bytes);

/* Safe when all zeros. */
void mapping_close(struct mapping *mapping);
