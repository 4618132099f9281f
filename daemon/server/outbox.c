#include "server/outbox.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define KEPT_BYTES 4096
#define FULL_BYTES (1 << 20)
#define USUAL_REPLY_BYTES 1024

void outbox_init(struct outbox *outbox, struct budget *budget) {
	*outbox = (struct outbox){.buffer = budget_buffer_with_reserve(budget)};
}

void outbox_finish(struct outbox *outbox) {
	buffer_finish(&outbox->buffer);
	outbox->sent = 0;
}

static bool make_room(struct outbox *outbox, size_t bytes) {
	struct buffer *buffer = &outbox->buffer;
	if (outbox->sent > buffer->length / 2) {
		buffer_consume(buffer, outbox->sent);
		outbox->sent = 0;
	}
	bool made = buffer_reserve(buffer, bytes);
	buffer_truncate(buffer, buffer->length);
	return made;
}

static bool append(struct outbox *outbox, const char *line, size_t length) {
	bool fits = make_room(outbox, length);
	if (fits) {
		buffer_append(&outbox->buffer, line, length);
	}
	return fits;
}

/* When memory is short, a pause is better than a reply that is lost. */
bool outbox_is_full(struct outbox *outbox) {
	size_t backlog = outbox_backlog(outbox);
	return !outbox->deaf && backlog &&
	       (backlog >= FULL_BYTES || !make_room(outbox, USUAL_REPLY_BYTES));
}

/* Tells of dropped lines. False while nothing can be queued. */
static bool catch_up(struct outbox *outbox) {
	if (outbox->deaf || outbox->gone) {
		return false;
	}
	if (outbox->dropped) {
		char notice[64];
		int length = snprintf(notice, sizeof notice, "{\"event\":\"dropped\",\"count\":%zu}\n",
		                      outbox->dropped);
		outbox->dropped = append(outbox, notice, length) ? 0 : outbox->dropped;
	}
	return !outbox->dropped;
}

void outbox_add(struct outbox *outbox, const char *line, size_t length) {
	if (outbox_is_full(outbox) || !catch_up(outbox) || !append(outbox, line, length)) {
		outbox->dropped++;
	}
}

void outbox_take(struct outbox *outbox, struct buffer *line) {
	if (line->failed || !catch_up(outbox)) {
		outbox->dropped++;
		return;
	}
	size_t backlog = outbox_backlog(outbox);
	if (line->length <= MAX(backlog, KEPT_BYTES) && append(outbox, line->data, line->length)) {
		return;
	}
	if (backlog) {
		buffer_prepend(line, outbox->buffer.data + outbox->sent, backlog);
	}
	if (line->failed) {
		outbox->dropped++;
		return;
	}
	struct buffer spare = outbox->buffer;
	outbox->buffer = *line;
	outbox->sent = 0;
	*line = spare;
}

bool outbox_flush(struct outbox *outbox, int fd) {
	bool progressed = false;
	while (outbox_backlog(outbox)) {
		ssize_t count =
			send(fd, outbox->buffer.data + outbox->sent, outbox_backlog(outbox), MSG_NOSIGNAL);
		if (count < 0 && (errno == EAGAIN || errno == ENOBUFS || errno == ENOMEM)) {
			break;
		}
		/* A failed write is no reason to stop reading: its commands still count. */
		outbox->gone = count < 0;
		outbox->sent = count < 0 ? outbox->buffer.length : outbox->sent + count;
		outbox->deaf = false;
		progressed = true;
		if (!outbox_backlog(outbox)) {
			buffer_reset(&outbox->buffer, KEPT_BYTES);
			outbox->sent = 0;
			catch_up(outbox);
		}
	}
	return progressed;
}

/* A notice that is dropped in its turn stands for all the lines that it told of. */
static size_t lines_meant(const char *line) {
	static const char start[] = "{\"event\":\"dropped\",\"count\":";
	return strncmp(line, start, sizeof start - 1) == 0 ? strtoul(line + sizeof start - 1, NULL, 10)
	                                                   : 1;
}

static const char *next_line(const char *line, const char *end) {
	const char *newline = memchr(line, '\n', end - line);
	return newline ? newline + 1 : end;
}

void outbox_give_up(struct outbox *outbox) {
	struct buffer *buffer = &outbox->buffer, kept = {.allocator = buffer->allocator};
	const char *first = buffer->data + outbox->sent, *end = buffer->data + buffer->length;
	const char *rest = next_line(first, end);
	for (const char *line = rest; line < end; line = next_line(line, end)) {
		outbox->dropped += lines_meant(line);
	}
	buffer_truncate(buffer, rest - buffer->data);
	if (rest - first <= KEPT_BYTES) {
		buffer_append(&kept, first, rest - first);
	}
	if (kept.length) {
		outbox_finish(outbox);
		*buffer = kept;
	}
	outbox->deaf = true;
}
