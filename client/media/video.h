#pragma once

#include "client/command/command.h"

/* How long a video may go without a frame before it shows as stale. */
#define VIDEO_TTL "5"

struct video_request {
	const char *source; /* A path or a URL for ffmpeg, or "-" for raw frames on standard input. */
	int width, height;  /* Of raw frames. */
	const char *id;
	struct buffer command; /* The JSON that makes the object. It is still open. */
	bool once;             /* It stops after the first frame. */
};

/* Plays until the process is stopped, or the source fails for good. Reports its own failure. */
enum status video_play(struct link *link, const struct video_request *request);

bool video_source_is_url(const char *source);
