#pragma once

#include <stdint.h>

#include "client/media/video/format.h"

struct decoder_options {
	const struct address *address;
	const struct video_format *format;
	int width, height; /* The box that frames should cover. */
	double start;      /* Seconds into a recording. */
	bool loop;         /* A file starts over with no pause. */
};

/*
 * Frames of RGB triples, from ffmpeg or from standard input. It is ffmpeg's full pipe that keeps it
 * from running ahead, so the caller sets the speed.
 */
struct decoder {
	struct ffmpeg ffmpeg;
	int fd;
	bool is_raw;       /* Frames are the pixels alone. Otherwise each is a PPM file. */
	int width, height; /* 0 until the next frame's header is whole. */
	char header[32];
	size_t filled;   /* The bytes that have come of the header, and then of the pixels. */
	char times[256]; /* What has come of ffmpeg's lines about each frame. */
};

/* Returns NULL, or the cause of a failure. A camera's stream is to be sent to `ffmpeg.input`. */
const char *decoder_start(struct decoder *decoder, const struct decoder_options *options);
void decoder_init_raw(struct decoder *decoder, int width, int height);

enum decoder_progress {
	DECODER_MORE,
	DECODER_FRAME,
	DECODER_END
};

/* Reads once from `fd`. `pixels` has room for the frame, and is unused while `width` is 0. */
enum decoder_progress decoder_read(struct decoder *decoder, uint32_t *pixels);

/* Call it once for each frame. Gives its seconds from where decoding started, or NAN. */
double decoder_take_time(struct decoder *decoder);
