#include "client/media/video/camera.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/connection/link.h"
#include "protocol/macros.h"

#define READ_BYTES (64 << 10)
/* Frames are kept up to this size, which only a stream with no key frames reaches. */
#define MAX_KEPT_BYTES (32 << 20)

#define ID_SEGMENT 0x18538067
#define ID_CLUSTER 0x1f43b675
#define ID_TIMESTAMP 0xe7
#define ID_SIMPLE_BLOCK 0xa3

struct element {
	uint32_t id;
	size_t head_bytes, body_bytes;
};

const char *camera_open(struct camera *camera, const struct address *address) {
	struct ffmpeg_call call;
	ffmpeg_call_init(&call, "ffmpeg");
	/* The picture's size may be known only from the first key frame. */
	ffmpeg_call_read(&call, address,
	                 "option analyzeduration 20000000\noption probesize 20000000\n");
	/* Frames show as they come, so they are simply numbered: a camera's own times are often wrong.
	 */
	ffmpeg_call_add(&call, "-map", "0:V:0", "-c", "copy", "-bsf:v", "setts=ts=N/25/TB", "-f",
	                "matroska", "-live", "1", "-cluster_size_limit", "0", "-write_crc32", "0",
	                "-flush_packets", "1", "pipe:1");
	*camera = (struct camera){.heard_at = link_clock_seconds()};
	return ffmpeg_start(&camera->receiver, &call);
}

const char *camera_close(struct camera *camera) {
	const char *cause = ffmpeg_stop(&camera->receiver);
	buffer_finish(&camera->input);
	buffer_finish(&camera->header);
	buffer_finish(&camera->frames);
	buffer_finish(&camera->unsent);
	*camera = (struct camera){0};
	return cause;
}

/* An EBML number's length is told by the leading zeros of its first byte. 0 if it is not whole. */
static size_t read_number(const uint8_t *data, size_t bytes, uint64_t *number) {
	size_t length = bytes && *data ? __builtin_clz(*data) - 23 : 0;
	*number = 0;
	for (size_t i = 0; i < length && length <= bytes; i++) {
		*number = *number << 8 | data[i];
	}
	return length <= bytes ? length : 0;
}

/* False unless it is whole. The segment holds all the others, so it is taken to have no body. */
static bool read_element(const uint8_t *data, size_t bytes, struct element *element) {
	uint64_t id, size;
	size_t id_bytes = read_number(data, bytes, &id);
	size_t size_bytes = id_bytes ? read_number(data + id_bytes, bytes - id_bytes, &size) : 0;
	if (!size_bytes) {
		return false;
	}
	size = id == ID_SEGMENT ? 0 : size ^ 1ULL << 7 * size_bytes;
	*element = (struct element){(uint32_t)id, id_bytes + size_bytes, (size_t)size};
	return size <= bytes - element->head_bytes;
}

/* A block starts with a byte for its track, two for its time, and its flags. */
static bool holds_key_frame(const uint8_t *data, size_t bytes) {
	struct element child;
	for (size_t at = 0; read_element(data + at, bytes - at, &child);
	     at += child.head_bytes + child.body_bytes) {
		if (child.id == ID_SIMPLE_BLOCK) {
			return child.body_bytes > 3 && data[at + child.head_bytes + 3] & 0x80;
		}
	}
	return false;
}

/* A decoder that has fallen behind skips to each new key frame, and so never lags for long. */
static void take_cluster(struct camera *camera, const uint8_t *data,
                         const struct element *cluster) {
	size_t bytes = cluster->head_bytes + cluster->body_bytes;
	if (holds_key_frame(data + cluster->head_bytes, cluster->body_bytes) ||
	    camera->frames.length + bytes > MAX_KEPT_BYTES) {
		buffer_truncate(&camera->frames, 0);
		camera->frame_count = 0;
		camera->unsent_frames = 0;
	}
	buffer_append(&camera->frames, data, bytes);
	camera->frame_count++;
	camera->unsent_frames += camera->feeding && !camera->frames.failed ? bytes : 0;
	camera->heard_at = link_clock_seconds();
}

bool camera_receive(struct camera *camera) {
	struct buffer *input = &camera->input;
	char *room = buffer_reserve(input, READ_BYTES);
	ssize_t count = room ? read(camera->receiver.output, room, READ_BYTES) : -1;
	if (count <= 0) {
		return false;
	}
	input->length += count;
	const uint8_t *data = (const uint8_t *)input->data;
	size_t at = 0;
	for (struct element element; read_element(data + at, input->length - at, &element);
	     at += element.head_bytes + element.body_bytes) {
		if (element.id == ID_CLUSTER) {
			take_cluster(camera, data + at, &element);
		} else if (!camera->frame_count) {
			buffer_append(&camera->header, data + at, element.head_bytes + element.body_bytes);
		}
	}
	buffer_consume(input, at);
	return input->length < MAX_KEPT_BYTES && !camera->header.failed && !camera->frames.failed;
}

void camera_write_file(const struct camera *camera, struct buffer *out) {
	buffer_append(out, camera->header.data, camera->header.length);
	buffer_append(out, camera->frames.data, camera->frames.length);
}

/* Gives the time 0 to each cluster but the last. A cluster starts with its time. */
static void mark_as_past(uint8_t *data, size_t bytes) {
	struct element cluster, time;
	while (read_element(data, bytes, &cluster) && cluster.head_bytes + cluster.body_bytes < bytes) {
		uint8_t *body = data + cluster.head_bytes;
		if (read_element(body, cluster.body_bytes, &time) && time.id == ID_TIMESTAMP) {
			memset(body + time.head_bytes, 0, time.body_bytes);
		}
		data = body + cluster.body_bytes;
		bytes -= cluster.head_bytes + cluster.body_bytes;
	}
}

void camera_set_feeding(struct camera *camera, bool feeding) {
	camera->feeding = feeding;
	camera->unsent_frames = 0;
	buffer_finish(&camera->unsent);
	if (feeding) {
		mark_as_past((uint8_t *)camera->frames.data, camera->frames.length);
		camera_write_file(camera, &camera->unsent);
	}
}

void camera_feed(struct camera *camera, int socket) {
	struct buffer *unsent = &camera->unsent;
	if (!unsent->length) {
		buffer_append(unsent, camera->frames.data + camera->frames.length - camera->unsent_frames,
		              camera->unsent_frames);
		camera->unsent_frames = 0;
	}
	ssize_t count = send(socket, unsent->data, unsent->length, MSG_DONTWAIT | MSG_NOSIGNAL);
	if (count >= 0) {
		buffer_consume(unsent, count);
	} else if (errno != EAGAIN) {
		camera_set_feeding(camera, false);
	}
}
