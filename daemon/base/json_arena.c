#include "base/json_arena.h"

#include <cJSON.h>

#define CHUNK_BYTES (96 << 10)

struct chunk {
	struct chunk *previous;
	alignas(8) char data[];
};

/* cJSON's hooks take no argument of ours. */
static _Thread_local struct json_arena *current;

static char *add_chunk(struct json_arena *arena, size_t bytes) {
	struct chunk *chunk = budget_alloc(arena->budget, sizeof *chunk + bytes);
	if (!chunk) {
		arena->exhausted = true;
		return NULL;
	}
	chunk->previous = arena->chunks;
	arena->chunks = chunk;
	return chunk->data;
}

static void *allocate(size_t bytes) {
	struct json_arena *arena = current;
	bytes = (bytes + 7) & ~(size_t)7;
	if (bytes > (size_t)(arena->end - arena->next)) {
		if (bytes > CHUNK_BYTES / 4) {
			return add_chunk(arena, bytes);
		}
		char *data = add_chunk(arena, CHUNK_BYTES);
		if (!data) {
			return NULL;
		}
		arena->next = data;
		arena->end = data + CHUNK_BYTES;
	}
	arena->next += bytes;
	return arena->next - bytes;
}

static void leave_for_later(void *block) {
}

void json_arena_install(void) {
	cJSON_InitHooks(&(cJSON_Hooks){allocate, leave_for_later});
}

void json_arena_open(struct json_arena *arena, struct budget *budget) {
	arena->budget = budget;
	arena->next = arena->first;
	arena->end = arena->first + sizeof arena->first;
	arena->chunks = NULL;
	arena->exhausted = false;
	current = arena;
}

void json_arena_close(struct json_arena *arena) {
	for (struct chunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
		previous = chunk->previous;
		budget_free(chunk);
	}
	current = NULL;
}
