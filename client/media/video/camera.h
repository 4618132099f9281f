#pragma once

#include "client/media/video/ffmpeg.h"

/*
 * The connection to a stream that its other side sends as it happens. Decoding can start only at a
 * key frame, and cameras send one every few seconds. So the connection is kept while the video is
 * hidden, with all that came since the last key frame, and a decoder can start at any moment.
 * All zeros is closed.
 */
struct camera {
	struct ffmpeg receiver; /* It writes Matroska, with a cluster for each frame. */
	struct buffer input;    /* What is not yet a whole element. */
	struct buffer header;   /* All before the first frame. */
	struct buffer frames;   /* From the last key frame on. */
	int frame_count;
	double heard_at; /* When it opened, or last got a frame. */
	bool feeding;
	struct buffer unsent; /* What a decoder has yet to take... */
	size_t unsent_frames; /* ...before it takes this many bytes from the end of `frames`. */
};

/* Returns NULL, or the cause of a failure. */
const char *camera_open(struct camera *camera, const struct address *address);

/* Returns as ffmpeg_stop does. */
const char *camera_close(struct camera *camera);

/* Reads once from the receiver's output. False at its end. */
bool camera_receive(struct camera *camera);

/* Appends a whole file, of the frames that it holds. */
void camera_write_file(const struct camera *camera, struct buffer *out);

/* Starts a stream for a new decoder, or drops it. Frames that are past have the time 0. */
void camera_set_feeding(struct camera *camera, bool feeding);

static inline bool camera_has_unsent(const struct camera *camera) {
	return camera->unsent.length || camera->unsent_frames;
}

/* Sends what the decoder's socket takes without waiting. */
void camera_feed(struct camera *camera, int socket);
