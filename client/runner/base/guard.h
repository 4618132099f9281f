#pragma once

#include "client/runner/base/process.h"

/*
 * The whole life of a guard process, which `parent` has just forked. `output` becomes the command's
 * standard output, unless it is -1. Returns the status to exit with.
 */
int guard_run(const struct process_options *options, int output, pid_t parent);
