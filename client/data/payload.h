#pragma once

#include "client/command/command.h"
#include "client/media/mesh.h"

/* Reads the file that file= names, if there is one, into the op's payload field. */
bool payload_attach(struct command *command, struct fault *fault);

/* The same for bytes that are in memory, such as a program's output. A fault has their line. */
bool payload_put(struct command *command, const char *data, size_t bytes, struct fault *fault);

/* Reading and adding a mesh apart, since --step adds it a polygon at a time. */
bool payload_read_mesh(const struct command *command, struct mesh *mesh, struct fault *fault);
void payload_put_mesh(struct command *command, const struct mesh *mesh, size_t polygons);
