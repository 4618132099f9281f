#pragma once

#include <cJSON.h>
#include <stddef.h>

#include "protocol/json.h"
#include "protocol/macros.h"

/*
 * The runner limits all that it reads, so running out of memory is not the fault of any one line.
 * It then exits, the daemon marks the screen, and the service is started again. None of these
 * returns NULL for lack of memory, and after memory_take_over_json neither does cJSON.
 */

void memory_take_over_json(void);

/* Passes on what an allocating call of a library returned. */
void *memory_check(void *block) __attribute__((returns_nonnull));

/* Filled with zeros. */
void *memory_allocate(size_t bytes) __attribute__((returns_nonnull));

/* Call after work that takes much memory for a moment, since glibc would keep those pages. */
void memory_return_free(void);

/* NULL gives NULL. */
char *text_copy(const char *text);

char *text_format(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* Frees what `slot` held, and gives it a copy of `text`, which may be NULL. */
void text_replace(char **slot, const char *text);

/* Sets or replaces a member, and takes over `value`. */
void json_set(cJSON *object, const char *name, cJSON *value);
void json_set_string(cJSON *object, const char *name, const char *text);
void json_set_number(cJSON *object, const char *name, double number);

/* Sets a copy of each of the members of `from`, which may be NULL. */
void json_set_all(cJSON *object, const cJSON *from);

#define HASH_START 2166136261u

/* FNV-1a, continued over `text`, which may be NULL. */
unsigned text_hash(unsigned hash, const char *text);

/* An object as text with its members in the order of their names, to compare. The caller frees it.
 */
char *json_canonical(const cJSON *object);
