#pragma once

#include <stdint.h>

#include "client/media/video.h"

/*
 * The player's object in the daemon, with two frames in shared memory: the daemon shows one while
 * the other is filled. A daemon that is away gets the latest frame when it is back. Whatever
 * returns bool sets the fault when the daemon refuses for good.
 */
struct video_output {
	struct link *link;
	const struct video_request *request;
	struct fault *fault;
	struct video_buffer {
		int fd;
		uint32_t *pixels; /* NULL until it has a size. */
		int width, height;
		bool attached; /* The daemon has it. */
	} buffers[2];
	int next;
	bool has_frame;      /* The buffer that is not `next` holds the latest frame. */
	bool ready;          /* The link is open, and the object is there. */
	bool in_sight;       /* False while it is not ready. */
	double ttl;          /* Of the object. */
	double sent_at;      /* When it was last renewed, or the daemon last tried. */
	const char *trouble; /* The cause that its note gives, or NULL. */
};

void video_output_finish(struct video_output *output);

/* The pixels to fill with the next frame. NULL with the fault set. */
uint32_t *video_output_begin(struct video_output *output, int width, int height);
bool video_output_show(struct video_output *output);

/* Takes the picture off the screen, and frees its memory. */
bool video_output_clear(struct video_output *output);

/* With a cause, the object is stale and has that note. NULL ends that. The text must last. */
bool video_output_set_trouble(struct video_output *output, const char *cause);

/* Tells a page that waits for the video that it has played to its end. */
bool video_output_end(struct video_output *output);

/* When video_output_renew is next due. `healthy` is whether the picture on show is still right. */
double video_output_due(const struct video_output *output, bool healthy);

/* Keeps the object from turning stale, or finds a daemon that was away. */
bool video_output_renew(struct video_output *output);

/* Reads the events that have come on the link. */
void video_output_receive(struct video_output *output);

/* The box that frames should cover: somewhat more than the object's, within the screen's. */
void video_output_measure(struct video_output *output, int *width, int *height);
