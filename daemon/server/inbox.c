#include "server/inbox.h"

#include <ctype.h>
#include <errno.h>
#include <stdalign.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"

/* Most clients send one short line. Reads grow for those that keep the socket full. */
#define SHORTEST_READ 512
#define LONGEST_READ (64 << 10)

/* Kept from clients, for fonts, saved state and a display that is plugged in later. */
#define SPARE_DESCRIPTORS 8

bool descriptor_leaves_room(int descriptor) {
	struct rlimit files;
	return getrlimit(RLIMIT_NOFILE, &files) < 0 ||
	       (rlim_t)descriptor + SPARE_DESCRIPTORS < files.rlim_cur;
}

/* There is always room for the shortest read, so a line can be skipped with no memory to be had. */
bool inbox_init(struct inbox *inbox, struct budget *budget) {
	*inbox = (struct inbox){.buffer = budget_buffer_with_reserve(budget),
	                        .read_bytes = SHORTEST_READ,
	                        .descriptor = -1};
	return buffer_reserve(&inbox->buffer, SHORTEST_READ);
}

static void keep_descriptor(struct inbox *inbox, int descriptor) {
	if (inbox->descriptor >= 0) {
		close(inbox->descriptor);
	}
	inbox->descriptor = descriptor;
}

void inbox_finish(struct inbox *inbox) {
	keep_descriptor(inbox, -1);
	buffer_finish(&inbox->buffer);
}

/* Forgets the lines that are done with, and gives back the room that a long one took. */
static void compact(struct inbox *inbox) {
	struct buffer *buffer = &inbox->buffer;
	buffer_consume(buffer, inbox->start);
	inbox->scanned -= inbox->start;
	inbox->start = 0;
	if (buffer->capacity > 2 * (buffer->length + inbox->read_bytes)) {
		struct buffer smaller = {.allocator = buffer->allocator};
		buffer_reserve(&smaller, buffer->length + SHORTEST_READ);
		buffer_append(&smaller, buffer->data, buffer->length);
		if (!smaller.failed) {
			buffer_finish(buffer);
			*buffer = smaller;
		}
	}
}

static char *make_room(struct inbox *inbox) {
	for (;; inbox->read_bytes = SHORTEST_READ) {
		char *room = buffer_reserve(&inbox->buffer, inbox->read_bytes);
		buffer_truncate(&inbox->buffer, inbox->buffer.length);
		if (room || inbox->read_bytes == SHORTEST_READ) {
			return room;
		}
	}
}

/* There is room for one descriptor, and the kernel closes any more. */
static ssize_t receive(struct inbox *inbox, int fd, char *room) {
	alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	struct msghdr message = {.msg_iov = &(struct iovec){room, inbox->read_bytes},
	                         .msg_iovlen = 1,
	                         .msg_control = control,
	                         .msg_controllen = CMSG_LEN(sizeof(int))};
	ssize_t count = recvmsg(fd, &message, MSG_CMSG_CLOEXEC);
	const struct cmsghdr *header = count > 0 ? CMSG_FIRSTHDR(&message) : NULL;
	if (header && header->cmsg_type == SCM_RIGHTS && header->cmsg_len == CMSG_LEN(sizeof(int))) {
		int descriptor;
		memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
		keep_descriptor(inbox, descriptor);
		if (!descriptor_leaves_room(descriptor)) {
			keep_descriptor(inbox, -1);
		}
	}
	return count;
}

bool inbox_fill(struct inbox *inbox, int fd) {
	char *room = make_room(inbox);
	if (!room) {
		inbox->starved = true;
		return true;
	}
	ssize_t count = receive(inbox, fd, room);
	bool full = count == (ssize_t)inbox->read_bytes;
	inbox->read_bytes = full ? MIN(inbox->read_bytes * 4, LONGEST_READ) : SHORTEST_READ;
	if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
		compact(inbox);
		return false;
	}
	inbox->buffer.length += MAX(count, 0);
	inbox->ended = count <= 0;
	return true;
}

bool inbox_expects_more(const struct inbox *inbox) {
	return inbox->read_bytes > SHORTEST_READ;
}

/* Moves `scanned` to the line's end. False if that has not arrived. */
static bool find_end(struct inbox *inbox) {
	const struct buffer *buffer = &inbox->buffer;
	size_t left = buffer->length - inbox->scanned;
	const char *end = left ? memchr(buffer->data + inbox->scanned, '\n', left) : NULL;
	inbox->scanned = end ? (size_t)(end - buffer->data) : buffer->length;
	return end || (inbox->ended && inbox->start < buffer->length);
}

static enum inbox_status refuse(struct inbox *inbox, struct error *error) {
	if (inbox->starved) {
		error_no_memory(error);
	} else {
		error_set(error, ERROR_LIMIT, NULL, "past the limit of %d MiB for one line",
		          LIMIT_LINE_BYTES >> 20);
	}
	inbox->starved = false;
	inbox->skipping = true;
	return INBOX_REFUSED;
}

static bool trim(const char **line, size_t *length) {
	size_t skipped = utf8_bom_bytes(*line, *length);
	while (skipped < *length && isspace((unsigned char)(*line)[skipped])) {
		skipped++;
	}
	*line += skipped;
	*length -= skipped;
	return *length;
}

enum inbox_status inbox_peek(struct inbox *inbox, const char **line, size_t *length,
                             struct error *error) {
	for (;; inbox_drop(inbox)) {
		bool whole = find_end(inbox);
		*length = inbox->scanned - inbox->start;
		if (!inbox->skipping && *length && (*length > LIMIT_LINE_BYTES || inbox->starved)) {
			return refuse(inbox, error);
		}
		if (!whole) {
			inbox->start = inbox->skipping ? inbox->scanned : inbox->start;
			inbox->starved = false;
			compact(inbox);
			return inbox->ended ? INBOX_ENDED : INBOX_EMPTY;
		}
		*line = inbox->buffer.data + inbox->start;
		if (!inbox->skipping && trim(line, length)) {
			return INBOX_LINE;
		}
		inbox->skipping = false;
	}
}

void inbox_drop(struct inbox *inbox) {
	bool was_long = inbox->scanned - inbox->start > LONGEST_READ;
	inbox->start = inbox->scanned = MIN(inbox->scanned + 1, inbox->buffer.length);
	if (was_long) {
		compact(inbox);
	}
}
