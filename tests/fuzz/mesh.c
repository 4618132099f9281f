/* A polygon file, through to its JSON. */

#include "client/data/payload.h"
#include "tests/fuzz/client_checks.h"

static void check_encoding(const struct mesh *mesh) {
	struct buffer out = {0};
	struct command command;
	struct fault fault;
	require(command_init(&command, &ops[OP_MESH], NULL) &&
	        payload_put_mesh(&command, mesh, mesh_count(mesh), &fault) &&
	        command_write(&command, &out, &fault));
	command_finish(&command);
	cJSON *json = require_json(&out);
	const struct mesh_vertex *vertex = (const struct mesh_vertex *)mesh->vertices.data;
	size_t count = 0;
	for (const cJSON *face = json_member(json, "polygons")->child; face; face = face->next) {
		for (const cJSON *point = json_member(face, "points")->child; point; point = point->next) {
			require(cJSON_GetArraySize(point) == 3);
			require(point->child->valuedouble == vertex[count++].x);
		}
	}
	require(count * sizeof *vertex == mesh->vertices.length);
	cJSON_Delete(json);
	buffer_finish(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	struct mesh mesh;
	struct fault fault;
	if (mesh_read(&mesh, (const char *)data, bytes, &fault)) {
		check_encoding(&mesh);
	} else {
		require(fault.line <= bytes + 1 && *fault.message);
	}
	mesh_finish(&mesh);
	return 0;
}
