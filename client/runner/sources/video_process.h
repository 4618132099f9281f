#pragma once

#include "client/runner/base/process.h"
#include "client/runner/sources/source.h"

/*
 * Shows a video or a picture in a source's object. That takes a process of its own, which has its
 * own connection to the daemon, so that neither frames nor conversions pass through the loop.
 */
struct video_process {
	struct process process;
	struct source *source;
	/* Unless NULL, it is told each time that a URL gives no picture for a new reason. */
	void (*troubled)(struct source *source, const char *cause);
	/* `cause` is NULL after a success. It quotes no URL, but may quote a file. */
	void (*ended)(struct source *source, const char *cause);
	char cause[200];
};

/* The source must be `for_one_object`. It is given an empty message when a picture is on show. */
void video_process_init(struct video_process *player, struct source *source,
                        void (*ended)(struct source *source, const char *cause));

/* With --once, it stops at the first frame. */
void video_process_play(struct video_process *player, const char *address, bool loop);

/* The object must be an image. */
void video_process_show_picture(struct video_process *player, const char *path);

/* After `ended`: whether it was the file's fault, and not the daemon's or this machine's. */
bool video_process_was_refused(const struct video_process *player);
