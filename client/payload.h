#pragma once

#include "client/command.h"
#include "client/mesh.h"

/* Reads the file that file= names, if there is one, into the op's payload field. */
bool payload_attach(struct command *command, struct fault *fault);

/* The two halves of that for a mesh, which --step takes a polygon at a time. */
bool payload_read_mesh(const struct command *command, struct mesh *mesh, struct fault *fault);
void payload_put_mesh(struct command *command, const struct mesh *mesh, size_t polygons);
