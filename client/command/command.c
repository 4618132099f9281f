#include "client/command/command.h"

#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "protocol/base64.h"
#include "protocol/decode.h"
#include "protocol/limits.h"

/* A name taken apart. */
struct target {
	enum field_id field;
	enum field_id keyed; /* The field that holds the key's fields. FIELD_NONE without a key. */
	char key[LIMIT_NAME_BYTES + 1];
};

/* op_find_field takes long to fail, since it looks for the nearest name. */
enum field_id command_field(const struct op *op, const char *name) {
	for (enum field_id field = FIELD_NONE + 1; field < FIELD_COUNT; field++) {
		if (*fields[field].name == *name && strcmp(fields[field].name, name) == 0 &&
		    (op == &ops[OP_SET] ? field_is_settable(field) : op_has_field(op, field))) {
			return field;
		}
	}
	return FIELD_NONE;
}

enum field_id command_fed_field(const struct op *op) {
	bool takes_text = op->flags & OP_IS_OBJECT && (op->payload == F_TEXT || op->payload == F_D);
	return takes_text ? op->payload : command_field(op, "value");
}

bool command_takes_format(const struct op *op) {
	return op->flags & OP_IS_WIDGET ? op->payload
	                                : op->flags & OP_IS_OBJECT && op->payload == F_TEXT;
}

enum field_id command_keyed_field(const struct op *op) {
	/* The daemon takes any keyed field of a `set` for the one that the object has. */
	return op == &ops[OP_SET] ? F_COLUMN : op_parts_field(op);
}

/* The part that has the field. For `set`, which knows no op, that may be any keyed field's. */
static const struct op *find_part(const struct op *op, enum field_id keyed, const char *name) {
	for (enum field_id field = FIELD_NONE + 1; op == &ops[OP_SET] && field < FIELD_COUNT; field++) {
		if (fields[field].type == TYPE_PARTS && command_field(&ops[fields[field].part], name)) {
			return &ops[fields[field].part];
		}
	}
	return &ops[fields[keyed].part];
}

/* A key may have dots of its own, so the field's name is what follows the last. */
static bool find_target(struct target *target, const struct op *op, const char *name,
                        struct fault *fault) {
	const char *dot = strrchr(name, '.');
	*target = (struct target){.keyed = dot ? command_keyed_field(op) : FIELD_NONE};
	if (target->keyed) {
		if (dot - name > LIMIT_NAME_BYTES) {
			return fault_at(fault, 0, "%.40s... is past the limit of %d bytes for a name", name,
			                LIMIT_NAME_BYTES);
		}
		memcpy(target->key, name, dot - name);
		op = find_part(op, target->keyed, dot + 1);
		name = dot + 1;
	}
	struct error error;
	target->field = op_find_field(op, name, &error);
	return target->field || fault_at(fault, 0, "%s", error.message);
}

enum field_id command_find_name(const struct op *op, const char *name, struct fault *fault) {
	struct target target;
	return find_target(&target, op, name, fault) ? target.field : FIELD_NONE;
}

bool command_check_name(const struct op *op, const char *name, struct fault *fault) {
	return command_find_name(op, name, fault);
}

bool command_init(struct command *command, const struct op *op, cJSON *members) {
	*command = (struct command){op, members ? members : cJSON_CreateObject()};
	return command->fields && json_replace(command->fields, "op", cJSON_CreateString(op->name));
}

bool command_copy(struct command *copy, const struct command *command) {
	*copy = *command;
	copy->fields = cJSON_Duplicate(command->fields, true);
	return copy->fields;
}

void command_finish(struct command *command) {
	cJSON_Delete(command->fields);
	command->fields = NULL;
}

bool command_has(const struct command *command, const char *name) {
	const char *dot = strrchr(name, '.');
	struct target target;
	if (!dot || !find_target(&target, command->op, name, &(struct fault){0})) {
		return json_member(command->fields, name);
	}
	const cJSON *keys = json_member(command->fields, fields[target.keyed].name);
	return json_member(json_member(keys, target.key), dot + 1);
}

/* Makes the member an empty object unless it is an object. NULL when out of memory. */
static cJSON *open_member(cJSON *parent, const char *name) {
	bool is_there = cJSON_IsObject(json_member(parent, name));
	return is_there || (parent && json_replace(parent, name, cJSON_CreateObject()))
	           ? json_member(parent, name)
	           : NULL;
}

/* The object that the target's field belongs in. */
static cJSON *open_target(struct command *command, const struct target *target,
                          struct fault *fault) {
	if (!target->keyed) {
		return command->fields;
	}
	const struct field *keyed = &fields[target->keyed];
	double most = command->op == &ops[OP_SET] ? MAX(LIMIT_SERIES, keyed->max) : keyed->max;
	cJSON *keys = open_member(command->fields, keyed->name);
	if (!json_member(keys, target->key) && cJSON_GetArraySize(keys) >= most) {
		fault_at(fault, 0, "%.40s is past the limit of %g keys in %s", target->key, most,
		         keyed->name);
		return NULL;
	}
	cJSON *part = open_member(keys, target->key);
	if (!part) {
		fault_no_memory(fault);
	}
	return part;
}

bool command_put(struct command *command, const char *name, cJSON *value, struct fault *fault) {
	struct target target;
	cJSON *parent = find_target(&target, command->op, name, fault)
	                    ? open_target(command, &target, fault)
	                    : NULL;
	if (!parent) {
		cJSON_Delete(value);
		return false;
	}
	return json_replace(parent, fields[target.field].name, value) || fault_no_memory(fault);
}

/* The text is already JSON, which spares megabytes a copy and a search for what needs escaping. */
bool command_put_base64(struct command *command, const char *name, const void *data, size_t bytes,
                        struct fault *fault) {
	struct buffer text = {0};
	buffer_append_text(&text, "\"");
	base64_encode(&text, data, bytes);
	buffer_append(&text, "\"", 2);
	cJSON *value = text.failed ? NULL : cJSON_CreateRaw("");
	if (!value) {
		buffer_finish(&text);
		return fault_no_memory(fault);
	}
	free(value->valuestring);
	value->valuestring = text.data;
	return command_put(command, name, value, fault);
}

void command_decode(const struct command *command, enum field_id field, struct buffer *value) {
	const cJSON *member = json_member(command->fields, fields[field].name);
	size_t length = value->length;
	if (member && !cJSON_IsNull(member) &&
	    (!value_decode(value, field, member, &(struct error){0}) || value->failed)) {
		buffer_truncate(value, length);
	}
}

bool command_write(const struct command *command, struct buffer *line, struct fault *fault) {
	size_t start = line->length;
	json_write(line, NULL, command->fields);
	if (line->length - start >= LIMIT_LINE_BYTES) {
		fault_at(fault, 0,
		         "the command takes %zu MiB, past the limit of %d MiB for a line (base64 adds a "
		         "third to a file)",
		         (line->length - start) >> 20, LIMIT_LINE_BYTES >> 20);
		return fault_brief(fault, "too much data");
	}
	return !line->failed || fault_no_memory(fault);
}
