#include "client/data/payload.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#include "client/command/json_text.h"
#include "client/data/binding.h"
#include "client/data/parser.h"
#include "client/data/prometheus.h"
#include "client/media/picture.h"
#include "protocol/words.h"

/* Refuses an op that takes no file, and a command that has its payload already. */
static bool payload_check(const struct command *command, struct fault *fault) {
	enum field_id field = command->op->payload;
	if (command->op == &ops[OP_SET]) {
		return fault_usage(fault, "set takes no file: use the object's own op, with its id");
	}
	if (!field) {
		return fault_usage(fault, "%s takes no file%s", command->op->name,
		                   command->op == &ops[OP_SCREENSHOT] ? "=: write scanout screenshot FILE"
		                                                      : "");
	}
	return !command_has(command, fields[field].name) ||
	       fault_usage(fault, "file supplies %s, so give only one of them", fields[field].name);
}

static bool read_file(const struct command *command, struct buffer *bytes, struct fault *fault) {
	return payload_check(command, fault) && read_options_check(&command->reading, fault) &&
	       (command->op->payload == F_DATA ? picture_read : input_read_all)(command->file, bytes,
	                                                                        fault);
}

static bool has_letter_or_separator(const char *bytes, size_t length) {
	for (size_t i = 0; i < length; i++) {
		if (isalpha((unsigned char)bytes[i]) || strchr(",;:[", bytes[i])) {
			return true;
		}
	}
	return false;
}

/* Bare numbers are a chart's plain samples under any name, so that a blank line is still a gap. */
static bool is_table(const struct command *command, const char *bytes, size_t length) {
	const struct read_options *options = &command->reading;
	enum shape shape = shape_of(command->op);
	if (shape == SHAPE_ROWS || shape == SHAPE_PAIRS || shape == SHAPE_RECORDS || options->format ||
	    options->separator || options->skip || options->pick || options->by) {
		return true;
	}
	return shape == SHAPE_SERIES &&
	       parser_for_request(&(struct data_request){.path = command->file}) &&
	       has_letter_or_separator(bytes, length);
}

/* A warning of the server, such as that its answer is partial, belongs on the tile. */
static bool put_note(struct command *command, const cJSON *data, struct fault *fault) {
	return !prometheus_is_series(data) || !command_field(command->op, "note") ||
	       command_has(command, "note") ||
	       command_put(command, "note",
	                   *command->warning ? cJSON_CreateString(command->warning)
	                                     : cJSON_CreateNull(),
	                   fault);
}

static struct data_request request_for(const struct command *command, const char *bytes,
                                       size_t length) {
	struct data_request request = {command->reading, .fallback = FALLBACK_TEXT};
	if (is_table(command, bytes, length)) {
		request.path = command->file;
		bool may_be_list = shape_of(command->op) == SHAPE_RECORDS && !command->reading.pick;
		request.fallback =
			may_be_list ? FALLBACK_JSON_OR_TEXT : binding_table_fallback(command->op);
		binding_prepare(command, &request);
	}
	return request;
}

/* A calendar and a feed have letters, so any letter stands in for the file. */
bool payload_needs_runner(const struct command *command) {
	if (!command->file || shape_of(command->op) == SHAPE_NONE) {
		return false;
	}
	struct data_request request = request_for(command, "a", 1);
	const struct parser *parser = parser_for_request(&request);
	return parser && parser->needs_runner;
}

static bool put_data(struct command *command, const char *bytes, size_t length,
                     struct fault *fault) {
	struct data_request request = request_for(command, bytes, length);
	request.now = (double)time(NULL);
	request.warning = command->warning;
	request.warning_bytes = sizeof command->warning;
	cJSON *data = data_parse(&request, bytes, length, fault);
	bool is_blank = cJSON_IsString(data) && !*words_skip_space(data->valuestring);
	bool valid = data && (!is_blank || data_refuse_empty(fault)) &&
	             put_note(command, data, fault) && binding_apply(command, data, fault);
	cJSON_Delete(data);
	return valid;
}

bool payload_read_mesh(const struct command *command, struct mesh *mesh, struct fault *fault) {
	struct buffer bytes = {0};
	*mesh = (struct mesh){0};
	bool valid = read_file(command, &bytes, fault) &&
	             ((bytes.length ? mesh_read(mesh, bytes.data, bytes.length, fault)
	                            : data_refuse_empty(fault)) ||
	              fault_locate(fault, input_name(command->file)));
	buffer_finish(&bytes);
	return valid;
}

static bool is_wireframe(const struct command *command) {
	struct buffer value = {0};
	command_decode(command, F_WIREFRAME, &value);
	bool wireframe = value.length && ((const struct value *)value.data)->boolean;
	buffer_finish(&value);
	return wireframe;
}

static cJSON *make_polygons(const struct mesh *mesh, size_t count) {
	const struct mesh_polygon *polygon = (const struct mesh_polygon *)mesh->polygons.data;
	const struct mesh_vertex *vertices = (const struct mesh_vertex *)mesh->vertices.data;
	cJSON *polygons = cJSON_CreateArray();
	bool complete = true;
	for (; complete && count; count--, polygon++) {
		cJSON *face = cJSON_CreateObject();
		cJSON *points = json_append(polygons, face) ? cJSON_AddArrayToObject(face, "points") : NULL;
		complete = points;
		for (size_t i = 0; complete && i < polygon->vertex_count; i++) {
			const struct mesh_vertex *at = &vertices[polygon->first_vertex + i];
			complete =
				json_append(points, cJSON_CreateDoubleArray((double[]){at->x, at->y, at->z}, 3));
		}
	}
	return json_finish(polygons, complete);
}

/* A wireframe has boundaries anyway, and a stroke would take the place of their colours. */
bool payload_put_mesh(struct command *command, const struct mesh *mesh, size_t polygons,
                      struct fault *fault) {
	const char *stroke = fields[F_STROKE].name;
	return (command_has(command, stroke) || is_wireframe(command) ||
	        command_put(command, stroke, cJSON_CreateString("white"), fault)) &&
	       command_put(command, fields[F_POLYGONS].name, make_polygons(mesh, polygons), fault);
}

static bool put_mesh(struct command *command, const char *bytes, size_t length,
                     struct fault *fault) {
	struct mesh mesh = {0};
	bool valid = mesh_read(&mesh, bytes, length, fault) &&
	             payload_put_mesh(command, &mesh, mesh_count(&mesh), fault);
	mesh_finish(&mesh);
	return valid;
}

bool payload_put(struct command *command, const char *bytes, size_t length, struct fault *fault) {
	enum field_id field = command->op->payload;
	if (!payload_check(command, fault)) {
		return false;
	}
	if (!length) {
		return data_refuse_empty(fault);
	}
	return (field == F_DATA       ? picture_put
	        : field == F_POLYGONS ? put_mesh
	                              : put_data)(command, bytes, length, fault);
}

bool payload_attach(struct command *command, struct fault *fault) {
	const char *option = read_options_first(&command->reading);
	if (!command->file) {
		return !option ||
		       fault_usage(
				   fault,
				   "%s= says how to read a file: add file=PATH, or file=- for standard input",
				   option);
	}
	struct buffer bytes = {0};
	bool valid = read_file(command, &bytes, fault) &&
	             (payload_put(command, bytes.data, bytes.length, fault) ||
	              fault_locate(fault, input_name(command->file)));
	buffer_finish(&bytes);
	return valid;
}
