#pragma once

#include "client/command/command.h"

/* Reads a whole file. One that can be converted may be longer than the protocol's longest line. */
bool picture_read(const char *path, struct buffer *out, struct fault *fault);

/*
 * Adds a picture as the command's `data`. One that the daemon cannot decode is first converted by
 * vipsthumbnail, at the size that it will be shown.
 */
bool picture_put(struct command *command, const char *data, size_t bytes, struct fault *fault);
