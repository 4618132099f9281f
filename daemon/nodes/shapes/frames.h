#pragma once

#include "model/node_type.h"

/* The state of an `image` or a `video`: the buffers of shared memory that a client plays into. */
struct frames;

bool frames_update(void **state, const struct node_change *change);
void frames_destroy(void *state);

/* The frame on show, or NULL. Takes NULL. */
struct bitmap *frames_shown(const struct frames *frames);
