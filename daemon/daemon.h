#pragma once

#include "options.h"

/* Starts, serves until told to stop, and puts everything back. Returns the exit status. */
int daemon_run(const struct options *options);
