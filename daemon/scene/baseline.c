#include "scene/baseline.h"

#include <stdio.h>
#include <string.h>

#include "protocol/encode.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

#define KEY_BYTES (LIMIT_NAME_BYTES + 16)
#define CANVAS_KEY "canvas"

struct checksum {
	char name[16];
	uint32_t sum;
	bool edited;
	bool deleted; /* Only the earlier file had it. */
};

/* An object, a named image, the canvas, or all the commands of an op such as `theme`. */
struct subject {
	const struct op *op; /* NULL if the file has only `set` for it. */
	bool deleted;
	struct buffer checksums;
	char key[];
};

#define for_each_checksum(item, subject)                                                     \
	for (struct checksum * (item) = (struct checksum *)(subject)->checksums.data;            \
	     (item) && (char *)(item) < (subject)->checksums.data + (subject)->checksums.length; \
	     (item)++)

void baseline_finish(struct baseline *baseline) {
	for (size_t i = 0; i < baseline->subjects.count; i++) {
		struct subject *subject = baseline->subjects.entries[i].item;
		buffer_finish(&subject->checksums);
		budget_free(subject);
	}
	index_finish(&baseline->subjects);
}

static const char *make_key(char key[KEY_BYTES], const char *kind, const char *name) {
	snprintf(key, KEY_BYTES, "%s%s%s", kind, name ? " " : "", name ? name : "");
	return key;
}

static struct subject *find_or_add(struct baseline *baseline, struct budget *budget,
                                   const char *key) {
	struct subject *subject = index_find(&baseline->subjects, key);
	if (subject || !(subject = budget_calloc(budget, 1, sizeof *subject + strlen(key) + 1))) {
		return subject;
	}
	subject->checksums = budget_buffer(budget);
	if (!index_add(&baseline->subjects, budget, memcpy(subject->key, key, strlen(key)), subject)) {
		budget_free(subject);
		return NULL;
	}
	return subject;
}

/* One that is new counts as edited. NULL when out of memory. */
static struct checksum *checksum_of(struct subject *subject, const char *name, bool deleted) {
	for_each_checksum(checksum, subject) {
		if (strcmp(checksum->name, name) == 0) {
			return checksum;
		}
	}
	struct checksum fresh = {.edited = true, .deleted = deleted};
	snprintf(fresh.name, sizeof fresh.name, "%s", name);
	buffer_append(&subject->checksums, &fresh, sizeof fresh);
	return subject->checksums.failed
	           ? NULL
	           : (struct checksum *)(subject->checksums.data + subject->checksums.length) - 1;
}

/* FNV-1a, of JSON and not of the record's bytes, which differ from one release to the next. */
static bool add_text(struct subject *subject, const char *name, const char *text, size_t bytes) {
	struct checksum *checksum = checksum_of(subject, name, false);
	for (size_t i = 0; checksum && i < bytes; i++) {
		checksum->sum = (checksum->sum ^ (unsigned char)text[i]) * 16777619 + 1;
	}
	return checksum;
}

static bool add_fields(struct subject *subject, const struct record *command, struct buffer *json) {
	const struct op *op = &ops[record_op(command)];
	bool added = op == &ops[OP_SET] ||
	             (subject->op = op, add_text(subject, "op", op->name, strlen(op->name)));
	value_for_each(value, &command->head) {
		if (value->kind != VALUE_FAULT && value->field != F_ID && value->field != F_SEQ) {
			json->length = 0;
			value_encode(json, NULL, value->field, value);
			added = added && !json->failed &&
			        add_text(subject, fields[value->field].name, json->data, json->length);
		}
	}
	return added;
}

bool baseline_add(struct baseline *baseline, struct budget *budget, const struct record *command) {
	enum op_id op = record_op(command);
	const char *id = record_is(command, OP_IS_OBJECT) || op == OP_SET || op == OP_REMOVE
	                     ? record_text(command, F_ID)
	                     : NULL;
	char key[KEY_BYTES];
	if (id) {
		make_key(key, "object", id);
	} else if (record_is(command, OP_DRAWS) || op == OP_CLEAR) {
		make_key(key, CANVAS_KEY, NULL);
	} else if (op == OP_LOAD || op == OP_THEME || op == OP_SHOW || op == OP_DISPLAY) {
		make_key(key, ops[op].name, op == OP_LOAD ? record_text(command, F_NAME) : NULL);
	} else {
		return true;
	}
	struct subject *subject = find_or_add(baseline, budget, key);
	struct buffer json = budget_buffer(budget);
	bool added = subject && add_fields(subject, command, &json);
	buffer_finish(&json);
	return added;
}

void baseline_encode(struct buffer *out, const struct baseline *baseline) {
	for (size_t i = 0; i < baseline->subjects.count; i++) {
		const struct subject *subject = baseline->subjects.entries[i].item;
		if (subject->deleted) {
			continue;
		}
		json_open(out, NULL, '{');
		json_put_string(out, "baseline", subject->key);
		json_open(out, "fields", '{');
		for_each_checksum(checksum, subject) {
			if (!checksum->deleted) {
				json_put_number(out, checksum->name, checksum->sum);
			}
		}
		buffer_append_text(out, "}}\n");
	}
}

bool baseline_compare(struct baseline *baseline, struct budget *budget, const cJSON *line) {
	const char *key = json_string(line, "baseline");
	bool is_gone = !index_find(&baseline->subjects, key);
	struct subject *subject = find_or_add(baseline, budget, key);
	if (!subject) {
		return false;
	}
	subject->deleted |= is_gone;
	const cJSON *member;
	cJSON_ArrayForEach(member, json_member(line, "fields")) {
		struct checksum *checksum =
			member->string ? checksum_of(subject, member->string, true) : NULL;
		if (checksum && !checksum->deleted) {
			checksum->edited = checksum->sum != member->valuedouble;
		}
	}
	return !subject->checksums.failed;
}

static const char *key_of_line(char key[KEY_BYTES], const cJSON *line) {
	const cJSON *command = json_member(line, "command");
	const char *id = json_string(command, "id"), *op = json_string(command, "op");
	return id                          ? make_key(key, "object", id)
	       : op                        ? make_key(key, op, NULL)
	       : json_member(line, "name") ? make_key(key, ops[OP_LOAD].name, json_string(line, "name"))
	                                   : CANVAS_KEY;
}

static bool is_transient(const struct op *op, const char *name) {
	return fields[op_find_field(op, name, &(struct error){0})].flags & FIELD_TRANSIENT;
}

/* What the file appends to a history cannot be told from the rest, so an edit of it replaces all.
 */
static void drop_data(const struct op *op, cJSON *line, cJSON *command) {
	cJSON_DeleteItemFromObjectCaseSensitive(line, "image");
	for (cJSON *member = command->child, *next; member; member = next) {
		next = member->next;
		if (is_transient(op, member->string)) {
			cJSON_Delete(cJSON_DetachItemViaPointer(command, member));
		}
	}
}

bool baseline_filter(const struct baseline *baseline, cJSON *line) {
	char key[KEY_BYTES];
	const struct subject *subject = index_find(&baseline->subjects, key_of_line(key, line));
	if (!subject) {
		return true;
	}
	cJSON *command = json_member(line, "command");
	const char *name = json_string(command, "op");
	const struct op *op = name ? op_find(name, &(struct error){0}) : NULL;
	for_each_checksum(checksum, subject) {
		if (!checksum->edited) {
			continue;
		}
		if (!op || (subject->op && subject->op != op) ||
		    (subject->deleted && op->flags & OP_IS_OBJECT)) {
			return false;
		}
		if (is_transient(op, checksum->name) || strcmp(checksum->name, "name") == 0) {
			drop_data(op, line, command);
		}
		if (strcmp(checksum->name, "op") != 0) {
			cJSON_DeleteItemFromObjectCaseSensitive(command, checksum->name);
		}
	}
	return true;
}
