#pragma once

#include <stdint.h>

#include "client/media/video.h"

/* Two frames in shared memory: the daemon shows one while the other is filled. */
struct video_output {
	struct link *link;
	const struct video_request *request;
	struct video_buffer {
		int fd;
		uint32_t *pixels; /* NULL until it has a size. */
		int width, height;
		bool attached; /* The daemon has it. */
	} buffers[2];
	int next;
};

void video_output_finish(struct video_output *output);

/* The pixels to fill with the next frame. NULL after a report. */
uint32_t *video_output_begin(struct video_output *output, int width, int height);

/* While the daemon is away, the frame is dropped. Reports a refusal. */
enum status video_output_show(struct video_output *output);
