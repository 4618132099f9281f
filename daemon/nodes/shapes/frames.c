#include "nodes/shapes/frames.h"

#include <unistd.h>

#include "base/budget.h"
#include "images/shared_frame.h"
#include "protocol/limits.h"

struct frames {
	struct bitmap *buffers[LIMIT_VIDEO_BUFFERS];
	struct bitmap *shown; /* One of them, or NULL. */
	uint32_t count;
};

static void release_buffers(struct frames *frames) {
	for (int i = 0; i < LIMIT_VIDEO_BUFFERS; i++) {
		bitmap_unref(frames->buffers[i]);
		frames->buffers[i] = NULL;
	}
	frames->shown = NULL;
}

void frames_destroy(void *state) {
	release_buffers(state);
	budget_free(state);
}

static bool attach(struct bitmap **buffer, const struct node_change *change,
                   const struct value *size) {
	if (!change->descriptor || *change->descriptor < 0) {
		return error_set(change->error, ERROR_MISSING_FIELD, "pixels",
		                 "pixels needs a memfd, sent with the command as SCM_RIGHTS");
	}
	struct bitmap *frame =
		shared_frame_map(change->budget, *change->descriptor, (int)value_first(size)[0].number,
	                     (int)value_first(size)[1].number, change->error);
	close(*change->descriptor);
	*change->descriptor = -1;
	if (frame) {
		bitmap_unref(*buffer);
		*buffer = frame;
	}
	return frame;
}

static bool show_buffer(struct frames *frames, const struct node_change *change,
                        const struct value *size) {
	int index = (int)record_number(change->update, F_BUFFER);
	if (size && !attach(&frames->buffers[index], change, size)) {
		return false;
	}
	if (!frames->buffers[index]) {
		return error_set(change->error, ERROR_NOT_FOUND, "buffer",
		                 "the video has no buffer %d: send it with pixels and a memfd", index);
	}
	frames->shown = frames->buffers[index];
	frames->shown->revision = ++frames->count;
	return true;
}

/* A still picture takes the place of the frames, and so does `buffer: null`. */
static bool ends_frames(const struct record *update) {
	return record_mentions(update, F_BUFFER) || record_mentions(update, F_DATA) ||
	       record_find(update, F_NAME);
}

bool frames_update(void **state, const struct node_change *change) {
	const struct value *size = record_find(change->update, F_FRAME_SIZE);
	if (!size && !record_find(change->update, F_BUFFER)) {
		if (*state && ends_frames(change->update)) {
			release_buffers(*state);
		}
		return true;
	}
	struct frames *frames = *state ?: budget_calloc(change->budget, 1, sizeof *frames);
	if (!frames) {
		return error_no_memory(change->error);
	}
	if (!show_buffer(frames, change, size)) {
		budget_free(*state ? NULL : frames);
		return false;
	}
	*state = frames;
	return true;
}

struct bitmap *frames_shown(const struct frames *frames) {
	return frames ? frames->shown : NULL;
}
