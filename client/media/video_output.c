#include "client/media/video_output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "protocol/json_writer.h"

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
		report(STATUS_REFUSED, "cannot make memory for a frame of %dx%d: %s", width, height,
		       strerror(errno));
		close(buffer->fd);
		return NULL;
	}
	return buffer->pixels = pixels;
}

/* A new buffer goes with all the fields, so that an object that was removed comes back whole. */
static void write_command(struct buffer *json, const struct video_output *output) {
	const struct video_buffer *buffer = &output->buffers[output->next];
	if (buffer->attached) {
		json_open(json, NULL, '{');
		json_put_string(json, "op", ops[OP_VIDEO].name);
		json_put_string(json, "id", output->request->id);
	} else {
		buffer_append(json, output->request->command.data, output->request->command.length);
		json_open(json, fields[F_FRAME_SIZE].name, '[');
		json_put_number(json, NULL, buffer->width);
		json_put_number(json, NULL, buffer->height);
		json_close(json, ']');
	}
	json_put_number(json, fields[F_BUFFER].name, output->next);
	json_close(json, '}');
}

/* NULL if the daemon went away. */
static const char *send_frame(struct video_output *output) {
	const struct video_buffer *buffer = &output->buffers[output->next];
	struct buffer json = {0}, line = {0};
	write_command(&json, output);
	json_compact(&line, json.data, json.length);
	bool ready = !json.failed && !line.failed && link_try(output->link) &&
	             (buffer->attached || link_send_descriptor(output->link, buffer->fd));
	const char *answer = ready ? reply_await(output->link, line.data, line.length) : NULL;
	buffer_finish(&json);
	buffer_finish(&line);
	return answer;
}

enum status video_output_show(struct video_output *output) {
	struct video_buffer *buffer = &output->buffers[output->next];
	const char *answer = send_frame(output);
	cJSON *reply = answer ? reply_parse(answer) : NULL;
	enum status status = STATUS_DONE;
	if (reply && !reply_error(reply)) {
		buffer->attached = true;
		output->next = !output->next;
	} else if (reply && !buffer->attached) {
		status = report(STATUS_REFUSED, "%s", reply_error(reply));
	} else {
		output->buffers[0].attached = output->buffers[1].attached = false;
		link_close(output->link);
	}
	cJSON_Delete(reply);
	return status;
}
