#include "protocol/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/macros.h"

void buffer_finish(struct buffer *buffer) {
	if (buffer->allocator) {
		buffer->allocator->resize(buffer->allocator, buffer->data, 0);
	} else {
		free(buffer->data);
	}
	*buffer = (struct buffer){.allocator = buffer->allocator};
}

void buffer_truncate(struct buffer *buffer, size_t length) {
	buffer->length = length;
	buffer->failed = false;
}

void buffer_reset(struct buffer *buffer, size_t keep_bytes) {
	if (buffer->capacity > keep_bytes) {
		buffer_finish(buffer);
	}
	buffer_truncate(buffer, 0);
}

static bool grow(struct buffer *buffer, size_t bytes) {
	if (bytes > PTRDIFF_MAX / 2 - buffer->length) {
		return false;
	}
	/* A quarter at a time: what is spare counts against the daemon's memory limit too. */
	size_t capacity = MAX(buffer->length + bytes, buffer->capacity + buffer->capacity / 4) + 256;
	char *data = buffer->allocator
	                 ? buffer->allocator->resize(buffer->allocator, buffer->data, capacity)
	                 : realloc(buffer->data, capacity);
	if (data) {
		buffer->data = data;
		buffer->capacity = capacity;
	}
	return data;
}

char *buffer_reserve(struct buffer *buffer, size_t bytes) {
	if (!buffer->failed && (!buffer->data || bytes > buffer->capacity - buffer->length)) {
		buffer->failed = !grow(buffer, bytes);
	}
	return buffer->failed ? NULL : buffer->data + buffer->length;
}

void buffer_append(struct buffer *buffer, const void *data, size_t bytes) {
	char *end = bytes ? buffer_reserve(buffer, bytes) : NULL;
	if (end) {
		memcpy(end, data, bytes);
		buffer->length += bytes;
	}
}

void buffer_append_text(struct buffer *buffer, const char *text) {
	buffer_append(buffer, text, strlen(text));
}

void buffer_prepend(struct buffer *buffer, const void *data, size_t bytes) {
	if (buffer_reserve(buffer, bytes)) {
		memmove(buffer->data + bytes, buffer->data, buffer->length);
		memcpy(buffer->data, data, bytes);
		buffer->length += bytes;
	}
}

void buffer_consume(struct buffer *buffer, size_t bytes) {
	if (bytes) {
		buffer->length -= bytes;
		memmove(buffer->data, buffer->data + bytes, buffer->length);
	}
}
