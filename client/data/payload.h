#pragma once

#include "client/command/command.h"
#include "client/media/mesh.h"

/* What file= does: bytes become data and are bound, or are a picture or a mesh. */

/* Whether reading its file takes a parser that only the runner has. It opens no file. */
bool payload_needs_runner(const struct command *command);

/* Reads the file that file= names, if there is one, into the op's payload field. */
bool payload_attach(struct command *command, struct fault *fault);

/*
 * The same for bytes that are in memory, such as a program's output. The command's `file` only
 * gives the ending, and may be NULL. A fault has their line.
 */
bool payload_put(struct command *command, const char *bytes, size_t length, struct fault *fault);

/* Reading and adding a mesh apart, since --step adds it a polygon at a time. */
bool payload_read_mesh(const struct command *command, struct mesh *mesh, struct fault *fault);
bool payload_put_mesh(struct command *command, const struct mesh *mesh, size_t polygons,
                      struct fault *fault);
