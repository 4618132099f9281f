#pragma once

#include "output/display.h"

#define EXIT_USAGE 2

/* The command line. Strings point into argv, and are NULL when not given. */
struct options {
	struct display_options screens[MAX_SCREENS];
	int screen_count;
	const char *socket, *scene, *state, *screenshot;
	double autosave_seconds;
	size_t memory_bytes;
	int threads;
	bool keys, probe;
	bool manual_clock;
	double clock_wall; /* Where a manual clock starts, in seconds since the epoch. */
	char **command;
};

/* False when the daemon should exit with `status`: after --help, or a fault, which is reported. */
bool options_parse(struct options *options, int argc, char **argv, int *status);
