#include "client/data/payload.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/command/input.h"
#include "client/command/json_text.h"
#include "client/data/fill.h"
#include "client/data/progress.h"
#include "client/data/samples.h"
#include "client/media/picture.h"
#include "protocol/decode.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "protocol/words.h"

static bool refuse_empty(struct fault *fault) {
	return fault_at(fault, 0, "it is empty: did the command before this one fail?");
}

static bool check_takes_file(const struct command *command, struct fault *fault) {
	enum field_id field = command->op->payload;
	if (command->op == &ops[OP_SET]) {
		return fault_usage(fault, "set takes no file: use the object's own op, with its id");
	}
	if (!field) {
		return fault_usage(fault, "%s takes no file%s", command->op->name,
		                   command->op == &ops[OP_SCREENSHOT] ? "=: write scanout screenshot FILE"
		                                                      : "");
	}
	return !command->given[field] ||
	       fault_usage(fault, "file supplies %s, so give only one of them", fields[field].name);
}

static bool read_file(const struct command *command, struct buffer *data, struct fault *fault) {
	return check_takes_file(command, fault) &&
	       (command->op->payload == F_DATA ? picture_read : input_read_all)(command->file, data,
	                                                                        fault);
}

/* The start of as many lines as a widget can keep. */
static char *last_lines(char *start, char *end) {
	for (int count = 0; count < LIMIT_HISTORY; count++) {
		if (!(end = memrchr(start, '\n', end - start))) {
			return start;
		}
	}
	return end + 1;
}

static void put_lines(struct buffer *out, const char *key, char *text) {
	json_open(out, key, '[');
	for (char *line; (line = strsep(&text, "\n"));) {
		progress_keep_last_step(line);
		json_put_string(out, NULL, line);
	}
	json_close(out, ']');
}

/* Leaves `value` empty if the command so far lacks the field, or the daemon will refuse it. */
static void decode_given(struct command *command, enum field_id field, struct buffer *value) {
	size_t length = command->json.length;
	json_close(&command->json, '}');
	cJSON *json = cJSON_ParseWithLength(command->json.data, command->json.length);
	const cJSON *member = json_member(json, fields[field].name);
	if (member && !cJSON_IsNull(member)) {
		value_decode(value, field, member, &(struct error){0});
	}
	cJSON_Delete(json);
	command->json.length = length;
}

static size_t count_given(struct command *command, enum field_id field) {
	struct buffer list = {0};
	decode_given(command, field, &list);
	size_t count = list.length ? ((const struct value *)list.data)->count : 0;
	buffer_finish(&list);
	return count;
}

static bool put_text(struct command *command, struct buffer *text, struct fault *fault) {
	enum field_id field = command->op->payload;
	if (!*words_skip_space(text->data)) {
		return refuse_empty(fault);
	}
	char *end = text->data + text->length;
	while (words_skip_space(end - 1) == end) {
		*--end = '\0';
	}
	char *start = fields[field].max_items ? last_lines(text->data, end) : text->data;
	if (field == F_SAMPLES) {
		if (start != text->data) {
			samples_warn_of_limit(command->warning, sizeof command->warning,
			                      input_line_at(text->data, end));
		}
		return samples_put(&command->json, start, input_line_at(text->data, start),
		                   count_given(command, F_SERIES) > 1, fault);
	}
	if (field == F_LINES) {
		put_lines(&command->json, fields[field].name, start);
	} else {
		json_put_string(&command->json, fields[field].name, start);
	}
	return true;
}

static void list_names(struct table_names *names, const struct buffer *list) {
	if (!list->length || list->failed) {
		return;
	}
	value_for_each(name, (const struct value *)list->data) {
		names->items[names->count++] = name->kind == VALUE_TEXT ? value_text(name) : "";
	}
}

static enum table_use table_use_of(enum field_id payload) {
	return payload == F_ROWS || payload == F_LINES ? USE_ROWS
	       : payload == F_STATES                   ? USE_STATES
	       : payload == F_SAMPLES                  ? USE_SERIES
	                                               : USE_VALUE;
}

static bool fill(struct command *command, struct table *table, bool has_names,
                 struct fault *fault) {
	struct buffer *out = &command->json;
	enum field_id field = command->op->payload;
	switch (field) {
	case F_ROWS:
		return fill_table(out, table, has_names, fault);
	case F_STATES:
		return fill_status(out, table, fault);
	case F_SAMPLES:
		return fill_chart(out, table, has_names, fault);
	case F_LINES:
		fill_log(out, table);
		return true;
	default:
		return fill_value(out, table, fields[field].name, field == F_TEXT, fault);
	}
}

static bool put_table(struct command *command, const char *data, size_t bytes,
                      struct fault *fault) {
	enum field_id names_field = command->op->payload == F_SAMPLES ? F_SERIES : F_HEADINGS;
	struct table_request request = {command->table, command->file,
	                                table_use_of(command->op->payload),
	                                .has_names = command->given[names_field]};
	struct buffer names = {0};
	if (request.has_names) {
		decode_given(command, names_field, &names);
		list_names(&request.names, &names);
	}
	struct table table;
	bool valid = table_read(&table, data, bytes, &request, fault) &&
	             fill(command, &table, request.has_names, fault);
	snprintf(command->warning, sizeof command->warning, "%s", table.warning);
	table_finish(&table);
	buffer_finish(&names);
	return valid;
}

static bool has_letter_or_separator(const char *data, size_t bytes) {
	for (size_t i = 0; i < bytes; i++) {
		if (isalpha((unsigned char)data[i]) || strchr(",;:[", data[i])) {
			return true;
		}
	}
	return false;
}

/* Bare numbers are a chart's plain samples under any name, so that a blank line is still a gap. */
static bool is_table(const struct command *command, const char *data, size_t bytes) {
	enum field_id field = command->op->payload;
	return field == F_ROWS || field == F_STATES || table_has_options(&command->table) ||
	       (field == F_SAMPLES && table_path_has_format(command->file) &&
	        has_letter_or_separator(data, bytes));
}

bool payload_read_mesh(const struct command *command, struct mesh *mesh, struct fault *fault) {
	struct buffer data = {0};
	*mesh = (struct mesh){0};
	bool valid =
		read_file(command, &data, fault) &&
		((data.length ? mesh_read(mesh, data.data, data.length, fault) : refuse_empty(fault)) ||
	     fault_locate(fault, input_name(command->file)));
	buffer_finish(&data);
	return valid;
}

static bool is_wireframe(struct command *command) {
	struct buffer value = {0};
	decode_given(command, F_WIREFRAME, &value);
	bool wireframe = value.length && ((const struct value *)value.data)->boolean;
	buffer_finish(&value);
	return wireframe;
}

/* A wireframe has boundaries anyway, and a stroke would take the place of their colours. */
void payload_put_mesh(struct command *command, const struct mesh *mesh, size_t polygons) {
	if (!command->given[F_STROKE] && !is_wireframe(command)) {
		json_put_string(&command->json, fields[F_STROKE].name, "white");
	}
	mesh_encode(&command->json, mesh, polygons);
}

static bool put_mesh(struct command *command, const char *data, size_t bytes, struct fault *fault) {
	struct mesh mesh = {0};
	bool valid = mesh_read(&mesh, data, bytes, fault);
	if (valid) {
		payload_put_mesh(command, &mesh, mesh_count(&mesh));
	}
	mesh_finish(&mesh);
	return valid;
}

/* As in a fed log, returns end lines only in a text that has no newline and does not start so. */
static bool returns_overwrite(const struct command *command, const char *data, size_t bytes) {
	return command->op->payload == F_LINES && (*data == '\r' || memchr(data, '\n', bytes));
}

bool payload_put(struct command *command, const char *data, size_t bytes, struct fault *fault) {
	enum field_id field = command->op->payload;
	if (!check_takes_file(command, fault)) {
		return false;
	}
	if (!bytes) {
		return refuse_empty(fault);
	}
	if (field == F_DATA) {
		return picture_put(command, data, bytes, fault);
	}
	if (field == F_POLYGONS) {
		return put_mesh(command, data, bytes, fault);
	}
	if (is_table(command, data, bytes)) {
		return put_table(command, data, bytes, fault);
	}
	struct buffer text = {0};
	bool valid = (returns_overwrite(command, data, bytes) ? input_as_raw_text : input_as_text)(
					 &text, data, bytes, fault) &&
	             put_text(command, &text, fault);
	buffer_finish(&text);
	return valid;
}

bool payload_attach(struct command *command, struct fault *fault) {
	struct buffer data = {0};
	bool valid = !command->file || (read_file(command, &data, fault) &&
	                                (payload_put(command, data.data, data.length, fault) ||
	                                 fault_locate(fault, input_name(command->file))));
	buffer_finish(&data);
	return valid;
}
