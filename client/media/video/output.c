#include "client/media/video/output.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client/connection/reply.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"
#include "protocol/ops.h"

#define RENEWALS_IN_TTL 3
#define DEFAULT_SIDE 1920
/* Frames are made no more than this much larger than they show, past which scaling turns rough. */
#define HEADROOM 1.5

static size_t bytes_of(const struct video_buffer *buffer) {
	return sizeof *buffer->pixels * buffer->width * buffer->height;
}

static void finish_buffer(struct video_buffer *buffer) {
	if (buffer->pixels) {
		munmap(buffer->pixels, bytes_of(buffer));
		close(buffer->fd);
	}
	*buffer = (struct video_buffer){0};
}

void video_output_finish(struct video_output *output) {
	finish_buffer(&output->buffers[0]);
	finish_buffer(&output->buffers[1]);
	output->has_frame = false;
}

uint32_t *video_output_begin(struct video_output *output, int width, int height) {
	struct video_buffer *buffer = &output->buffers[output->next];
	if (buffer->pixels && buffer->width == width && buffer->height == height) {
		return buffer->pixels;
	}
	finish_buffer(buffer);
	*buffer = (struct video_buffer){memfd_create("scanout-video", MFD_CLOEXEC | MFD_ALLOW_SEALING),
	                                NULL, width, height};
	void *pixels = MAP_FAILED;
	if (buffer->fd >= 0 && ftruncate(buffer->fd, (off_t)bytes_of(buffer)) == 0 &&
	    fcntl(buffer->fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0) {
		pixels = mmap(NULL, bytes_of(buffer), PROT_READ | PROT_WRITE, MAP_SHARED, buffer->fd, 0);
	}
	if (pixels == MAP_FAILED) {
		fault_at(output->fault, 0, "cannot make memory for a frame of %dx%d: %s", width, height,
		         strerror(errno));
		close(buffer->fd);
		return NULL;
	}
	return buffer->pixels = pixels;
}

static void disconnect(struct video_output *output) {
	link_close(output->link);
	output->ready = output->in_sight = false;
	output->buffers[0].attached = output->buffers[1].attached = false;
}

/* Returns the line if it is a reply, which the caller deletes. */
static cJSON *take_line(struct video_output *output, const char *line) {
	cJSON *json = cJSON_Parse(line);
	if (!json_member(json, "event")) {
		return json;
	}
	if (strcmp(json_string(json, "id") ?: "", output->request->id) == 0) {
		output->in_sight = cJSON_IsTrue(json_member(json, "value"));
	}
	cJSON_Delete(json);
	return NULL;
}

static void take_events(struct video_output *output) {
	for (const char *line; (line = link_take_line(output->link));) {
		cJSON_Delete(take_line(output, line));
	}
}

/* The reply, which the caller deletes. NULL if the daemon went away. */
static cJSON *ask(struct video_output *output, const char *json, size_t bytes) {
	cJSON *reply = NULL;
	const char *line = output->link->fd >= 0 ? reply_await(output->link, json, bytes) : NULL;
	while (line && !(reply = take_line(output, line))) {
		line = link_read_line(output->link);
	}
	if (!reply) {
		disconnect(output);
	}
	return reply;
}

static struct buffer open_command(const struct video_output *output, const char *op) {
	struct buffer json = {0};
	json_open(&json, NULL, '{');
	json_put_string(&json, "op", op);
	json_put_string(&json, "id", output->request->id);
	return json;
}

/* Uses up the command, and returns as `ask` does. */
static cJSON *ask_command(struct video_output *output, struct buffer *json) {
	json_close(json, '}');
	cJSON *reply = json->failed ? NULL : ask(output, json->data, json->length);
	buffer_finish(json);
	return reply;
}

/* An object or a buffer that is gone is treated like a daemon that is, and so comes back. */
static bool send_update(struct video_output *output, struct buffer *json) {
	cJSON *reply = ask_command(output, json);
	const char *code = json_string(json_member(reply, "error"), "code");
	bool gone = code && strcmp(code, "not_found") == 0;
	bool accepted = !code || gone || fault_at(output->fault, 0, "%s", reply_error(reply));
	cJSON_Delete(reply);
	if (gone) {
		disconnect(output);
	}
	take_events(output);
	output->sent_at = link_clock_seconds();
	return accepted;
}

static bool send_note(struct video_output *output) {
	if (output->request->tell_state) {
		return true;
	}
	const char *note = output->trouble ?: json_string(output->request->command, "note");
	struct buffer json = open_command(output, "set");
	if (note) {
		json_put_string(&json, "note", note);
	} else {
		json_put_null(&json, "note");
	}
	if (output->trouble) {
		json_put_boolean(&json, "stale", true);
	}
	return send_update(output, &json);
}

static bool send_frame(struct video_output *output) {
	struct video_buffer *buffer = &output->buffers[!output->next];
	if (!buffer->attached && !link_send_descriptor(output->link, buffer->fd)) {
		disconnect(output);
		return true;
	}
	struct buffer json = open_command(output, "set");
	json_put_number(&json, "buffer", !output->next);
	if (!buffer->attached) {
		json_open(&json, "pixels", '[');
		json_put_number(&json, NULL, buffer->width);
		json_put_number(&json, NULL, buffer->height);
		json_close(&json, ']');
	}
	if (output->trouble) {
		json_put_boolean(&json, "stale", true);
	}
	buffer->attached = true;
	return send_update(output, &json);
}

/* The reply to `get`, which the caller deletes. NULL unless the object is there. */
static cJSON *look(struct video_output *output) {
	struct buffer json = open_command(output, "get");
	cJSON *reply = ask_command(output, &json);
	const cJSON *object = json_member(reply, "object");
	if (!object) {
		cJSON_Delete(reply);
		return NULL;
	}
	double ttl = json_number(object, "ttl");
	output->ttl = ttl > 0 ? ttl : VIDEO_TTL_SECONDS;
	output->in_sight = !cJSON_IsFalse(json_member(reply, "in_sight"));
	take_events(output);
	return reply;
}

static bool connect_to_object(struct video_output *output) {
	static const char subscribe[] = "{\"op\":\"subscribe\",\"events\":[\"sight\"]}";
	output->sent_at = link_clock_seconds();
	if (!link_try(output->link)) {
		return true;
	}
	cJSON_Delete(ask(output, subscribe, strlen(subscribe)));
	cJSON *found = look(output);
	char *command = found ? NULL : cJSON_PrintUnformatted(output->request->command);
	if (command) {
		cJSON_Delete(ask(output, command, strlen(command)));
		found = look(output);
	}
	output->ready = found;
	free(command);
	cJSON_Delete(found);
	if (!output->ready) {
		disconnect(output);
		return true;
	}
	return (!output->trouble || send_note(output)) && (!output->has_frame || send_frame(output));
}

bool video_output_show(struct video_output *output) {
	output->next = !output->next;
	output->has_frame = true;
	return output->ready ? send_frame(output) : connect_to_object(output);
}

bool video_output_clear(struct video_output *output) {
	video_output_finish(output);
	struct buffer json = open_command(output, "set");
	json_put_null(&json, "buffer");
	return send_update(output, &json);
}

bool video_output_set_trouble(struct video_output *output, const char *cause) {
	output->trouble = cause;
	return send_note(output);
}

bool video_output_end(struct video_output *output) {
	struct buffer json = open_command(output, "set");
	json_put_boolean(&json, "ended", true);
	return send_update(output, &json);
}

double video_output_due(const struct video_output *output, bool healthy) {
	return output->sent_at + (!output->ready ? LINK_RETRY_MILLISECONDS / 1e3
	                          : healthy      ? output->ttl / RENEWALS_IN_TTL
	                                         : INFINITY);
}

bool video_output_renew(struct video_output *output) {
	if (!output->ready) {
		return connect_to_object(output);
	}
	struct buffer json = open_command(output, "set");
	json_put_number(&json, "age", 0);
	return send_update(output, &json);
}

void video_output_receive(struct video_output *output) {
	if (link_receive(output->link)) {
		take_events(output);
	} else {
		disconnect(output);
	}
}

void video_output_measure(struct video_output *output, int *width, int *height) {
	static const char query[] = "{\"op\":\"info\"}";
	cJSON *info = ask(output, query, strlen(query)), *found = look(output);
	int *sides[] = {width, height};
	for (int i = 0; i < 2; i++) {
		double screen = json_number(info, i ? "height" : "width");
		double own = cJSON_GetNumberValue(cJSON_GetArrayItem(json_member(found, "bounds"), 2 + i));
		screen = screen > 0 ? screen : DEFAULT_SIDE;
		*sides[i] = (int)(own > 0 ? MIN(HEADROOM * own, screen) : screen);
	}
	cJSON_Delete(info);
	cJSON_Delete(found);
}
