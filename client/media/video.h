#pragma once

#include <cJSON.h>

#include "client/connection/link.h"

struct video_request {
	const char *source; /* A path or a URL for ffmpeg, or "-" for raw frames on standard input. */
	int width, height;  /* Of raw frames. */
	const char *id;     /* Of a `video` or an `image`. */
	/* The command that makes the object again if it is gone. With NULL, the player waits for it. */
	const cJSON *command;
	enum video_length {
		VIDEO_LOOP,
		VIDEO_TO_END,
		VIDEO_FIRST_FRAME
	} length;
	/*
	 * Is told NULL when a picture has come, and why a looping URL gives none, each time that this
	 * changes. A cause holds nothing of the URL. By default, causes are reported and become the
	 * object's note.
	 */
	void (*tell_state)(const char *cause);
};

/*
 * Plays for the length asked for, or until the source fails for good. A looping URL is tried again
 * for ever. On a refusal, the fault has the cause.
 */
bool video_play(struct link *link, const struct video_request *request, struct fault *fault);
