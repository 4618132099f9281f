#pragma once

#include "client/command/command.h"

/* The pixels that a command's picture needs on the screen. */
struct picture_size {
	int w, h;
	bool cover, stretch; /* Otherwise it fits inside, and keeps its shape. */
	bool natural;        /* The command leaves the size to the picture, so w and h only bound it. */
};

/*
 * Follows the command's w, h and fit, and those of the object that it updates. It asks the daemon
 * for the screen's size, on a connection of its own, and without an answer assumes 1920x1080.
 */
struct picture_size picture_size_for(const struct command *command);
