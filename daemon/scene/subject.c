#include "scene/subject.h"

#include <stdio.h>
#include <string.h>

#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "protocol/parts.h"

const char *subject_key(char key[SUBJECT_KEY_BYTES], const char *kind, const char *name) {
	snprintf(key, SUBJECT_KEY_BYTES, "%s%s%s", kind, name ? " " : "", name ? name : "");
	return key;
}

struct subject *subject_create(struct budget *budget, const char *key) {
	size_t bytes = strlen(key) + 1;
	struct subject *subject = budget_alloc(budget, sizeof *subject + bytes);
	if (subject) {
		subject->checksums = subject->sorted = budget_buffer(budget);
		memcpy(subject->key, key, bytes);
	}
	return subject;
}

void subject_clear(struct subject *subject) {
	buffer_finish(&subject->checksums);
	buffer_finish(&subject->sorted);
}

bool subject_copy(struct subject *to, const struct subject *from) {
	if (from->checksums.length) {
		buffer_append(&to->checksums, from->checksums.data, from->checksums.length);
		buffer_append(&to->sorted, from->sorted.data, from->sorted.length);
	}
	bool failed = to->checksums.failed || to->sorted.failed;
	if (failed) {
		subject_clear(to);
	}
	return !failed;
}

void subject_destroy(struct subject *subject) {
	if (subject) {
		subject_clear(subject);
		budget_free(subject);
	}
}

const char *subject_name(const struct subject *subject, const char *kind) {
	size_t length = strcspn(subject->key, " ");
	bool is_of_kind = length == strlen(kind) && strncmp(subject->key, kind, length) == 0;
	return is_of_kind ? subject->key + length + (subject->key[length] == ' ') : NULL;
}

const char *subject_next(const struct subject *subject, const char *name) {
	const struct buffer *checksums = &subject->checksums;
	size_t offset = name ? name - checksums->data + strlen(name) + 1 + sizeof(uint32_t) : 0;
	return offset < checksums->length ? checksums->data + offset : NULL;
}

static char *sorted_name(const struct subject *subject, size_t position) {
	return subject->checksums.data + ((const uint32_t *)subject->sorted.data)[position];
}

/* Where the name is among the sorted ones, or would go. */
static size_t locate(const struct subject *subject, const char *name) {
	size_t low = 0, high = subject->sorted.length / sizeof(uint32_t);
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (strcmp(sorted_name(subject, middle), name) < 0) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

/* Where the field's checksum is, or NULL. */
static char *find_sum(const struct subject *subject, const char *name) {
	size_t position = subject ? locate(subject, name) : 0;
	if (!subject || position * sizeof(uint32_t) == subject->sorted.length) {
		return NULL;
	}
	char *found = sorted_name(subject, position);
	return strcmp(found, name) == 0 ? found + strlen(name) + 1 : NULL;
}

static bool append_sum(struct subject *subject, const char *name, uint32_t sum) {
	size_t bytes = strlen(name) + 1;
	uint32_t offset = (uint32_t)subject->checksums.length;
	if (!buffer_reserve(&subject->checksums, bytes + sizeof sum) ||
	    !buffer_reserve(&subject->sorted, sizeof offset)) {
		return false;
	}
	size_t before = locate(subject, name) * sizeof offset;
	char *place = subject->sorted.data + before;
	memmove(place + sizeof offset, place, subject->sorted.length - before);
	memcpy(place, &offset, sizeof offset);
	subject->sorted.length += sizeof offset;
	buffer_append(&subject->checksums, name, bytes);
	buffer_append(&subject->checksums, &sum, sizeof sum);
	return true;
}

/* A variant of FNV-1a, which saved state depends on. */
static bool add_text(struct subject *subject, const char *name, const char *text, size_t bytes) {
	char *place = find_sum(subject, name);
	uint32_t sum = 0;
	if (place) {
		memcpy(&sum, place, sizeof sum);
	}
	for (size_t i = 0; i < bytes; i++) {
		sum = (sum ^ (unsigned char)text[i]) * 16777619 + 1;
	}
	if (place) {
		memcpy(place, &sum, sizeof sum);
	}
	return place || append_sum(subject, name, sum);
}

/* The checksum is of the value's JSON, since a record's bytes differ from release to release. */
static bool add_value(struct subject *subject, const char *name, const struct value *value) {
	struct buffer json = {.allocator = subject->checksums.allocator};
	value_encode(&json, NULL, value->field, value);
	bool added = !json.failed && add_text(subject, name, json.data, json.length);
	buffer_finish(&json);
	return added;
}

const char *subject_part_name(struct buffer *out, const struct value *key,
                              const struct value *value) {
	const char *words[] = {fields[key->field].name, ".", value_text(key), ".",
	                       fields[value->field].name};
	buffer_truncate(out, 0);
	for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
		buffer_append_text(out, words[i]);
	}
	buffer_append(out, "", 1);
	return out->failed ? NULL : out->data;
}

static bool add_parts(struct subject *subject, const struct value *parts) {
	struct buffer name = {.allocator = subject->checksums.allocator};
	bool added = true;
	parts_for_each(key, parts) {
		value_for_each(value, value_next(key)) {
			added = added && subject_part_name(&name, key, value) &&
			        add_value(subject, name.data, value);
		}
	}
	buffer_finish(&name);
	return added;
}

bool subject_add(struct subject *subject, const struct record *command, unsigned omit) {
	value_for_each(value, &command->head) {
		const struct field *field = &fields[value->field];
		bool says_nothing = value->field == F_ID || value->field == F_SEQ || field->flags & omit;
		if (!says_nothing && !(add_value(subject, field->name, value) &&
		                       (field->type != TYPE_PARTS || add_parts(subject, value)))) {
			return false;
		}
	}
	return true;
}

bool subject_add_painting(struct subject *subject, const struct record *command) {
	const char *op = ops[record_op(command)].name;
	return add_text(subject, "op", op, strlen(op)) && subject_add(subject, command, 0);
}

bool subject_has(const struct subject *subject, const char *name) {
	return find_sum(subject, name);
}

bool subjects_agree(const struct subject *old, const struct subject *new, const char *name) {
	const char *before = find_sum(old, name), *after = find_sum(new, name);
	return before && after && memcmp(before, after, sizeof(uint32_t)) == 0;
}

bool subjects_equal(const struct subject *a, const struct subject *b) {
	if (!a || !b || a->checksums.length != b->checksums.length) {
		return a == b;
	}
	if (!a->checksums.length ||
	    !memcmp(a->checksums.data, b->checksums.data, a->checksums.length)) {
		return true;
	}
	const char *name = NULL;
	while ((name = subject_next(a, name)) && subjects_agree(a, b, name)) {
	}
	return !name;
}

void subject_encode(struct buffer *out, const char *key, const struct subject *subject) {
	json_open(out, key, '{');
	for (const char *name = NULL; (name = subject_next(subject, name));) {
		uint32_t sum;
		memcpy(&sum, name + strlen(name) + 1, sizeof sum);
		json_put_number(out, name, sum);
	}
	json_close(out, '}');
}

bool subject_decode(struct subject *subject, const cJSON *checksums) {
	const cJSON *member;
	cJSON_ArrayForEach(member, checksums) {
		double sum = member->valuedouble;
		if (member->string && sum >= 0 && sum <= UINT32_MAX &&
		    !append_sum(subject, member->string, (uint32_t)sum)) {
			return false;
		}
	}
	return true;
}
