#pragma once

/*
 * What a declaration says of one thing, such as an object or the theme, as a checksum for each
 * field. That is enough to find what the next declaration changes, and holds no picture twice.
 */

#include <cJSON.h>

#include "base/budget.h"
#include "protocol/limits.h"
#include "protocol/record.h"

#define SUBJECT_KEY_BYTES (LIMIT_NAME_BYTES + 16)

/* The kinds that are not the name of an op. */
#define SUBJECT_OBJECT "object"
#define SUBJECT_GROUP "group" /* Members name it. Owners may share it. */
#define SUBJECT_CANVAS "canvas"

struct subject {
	struct buffer checksums; /* Names, each followed by its NUL and a uint32_t. */
	struct buffer sorted;    /* The offsets of those names, as uint32_t, in their order. */
	char key[];              /* Its kind, and after a space any name, as in "object cpu". */
};

/* `name` may be NULL. Returns `key`. */
const char *subject_key(char key[SUBJECT_KEY_BYTES], const char *kind, const char *name);

/* NULL when out of memory. */
struct subject *subject_create(struct budget *budget, const char *key);

/* Takes NULL. */
void subject_destroy(struct subject *subject);

/* Makes it say nothing. */
void subject_clear(struct subject *subject);

/* `to` must say nothing yet. False when out of memory. */
bool subject_copy(struct subject *to, const struct subject *from);

/* What follows the kind in its key, which may be empty. NULL if it is of another kind. */
const char *subject_name(const struct subject *subject, const char *kind);

/* Adds a command's fields, but for those that have a flag in `omit`. False when out of memory. */
bool subject_add(struct subject *subject, const struct record *command, unsigned omit);

/* The same with its op too, for the canvas, where commands of many ops add up. */
bool subject_add_painting(struct subject *subject, const struct record *command);

/*
 * Visits the names of its fields: pass NULL for the first. A field of keyed parts has its own name,
 * and also FIELD.KEY.FIELD for each field of each part. NULL after the last.
 */
const char *subject_next(const struct subject *subject, const char *name);

/* These two take NULL for a subject that says nothing. */
bool subject_has(const struct subject *subject, const char *name);
bool subjects_equal(const struct subject *a, const struct subject *b);

/* Whether both have this field, with one value. `old` may be NULL. */
bool subjects_agree(const struct subject *old, const struct subject *new, const char *name);

/* The name of a field of one keyed part, in `out`. NULL when out of memory. */
const char *subject_part_name(struct buffer *out, const struct value *key,
                              const struct value *value);

/* Its checksums as a JSON object, and back. */
void subject_encode(struct buffer *out, const char *key, const struct subject *subject);
bool subject_decode(struct subject *subject, const cJSON *checksums);
