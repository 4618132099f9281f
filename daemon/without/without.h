#pragma once

#include "protocol/error.h"

/*
 * Each file in this folder stands in for a part that a switch in mk/switches.mk has left out. It
 * keeps that part's header, so no caller knows the difference.
 */

/* Sets `unsupported`, and returns false. `field` may be NULL. */
static inline bool error_left_out(struct error *error, const char *field, const char *what,
                                  const char *make_switch) {
	return error_set(error, ERROR_UNSUPPORTED, field,
	                 "this scanoutd was built without %s: build it with %s=yes", what, make_switch);
}
