#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Where a buffer's memory comes from. `resize` is realloc, except that 0 bytes frees. */
struct allocator {
	void *(*resize)(struct allocator *allocator, void *block, size_t bytes);
};

/*
 * Bytes that grow. Once growing fails, `failed` stays set and nothing more is added, so a writer
 * checks once, at its end. All zeros is an empty buffer that uses malloc.
 */
struct buffer {
	struct allocator *allocator;
	char *data;
	size_t length, capacity;
	bool failed;
};

/* Frees the memory, and leaves it empty and usable. */
void buffer_finish(struct buffer *buffer);

/* Goes back to an earlier length, and forgets a failure. */
void buffer_truncate(struct buffer *buffer, size_t length);

/* Empties it, and keeps its memory unless that is more than `keep_bytes`. */
void buffer_reset(struct buffer *buffer, size_t keep_bytes);

/* Room for `bytes` past the end, or NULL. The length stays. */
char *buffer_reserve(struct buffer *buffer, size_t bytes);

void buffer_append(struct buffer *buffer, const void *data, size_t bytes);
void buffer_append_text(struct buffer *buffer, const char *text);

void buffer_prepend(struct buffer *buffer, const void *data, size_t bytes);

/* Drops bytes from the start. */
void buffer_consume(struct buffer *buffer, size_t bytes);
