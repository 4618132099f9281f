#pragma once

#include <stdalign.h>

#include "base/budget.h"

/*
 * The memory of one cJSON tree, which is freed all at once. An ordinary line fits in the arena
 * itself, on the caller's stack; more comes from the budget.
 */
struct json_arena {
	struct budget *budget;
	char *next, *end;
	void *chunks;
	bool exhausted; /* cJSON reports this as a syntax error. */
	alignas(8) char first[16384];
};

/* Once, before any thread uses cJSON. */
void json_arena_install(void);

/* Between these two, this thread's cJSON allocates from the arena. */
void json_arena_open(struct json_arena *arena, struct budget *budget);
void json_arena_close(struct json_arena *arena);
