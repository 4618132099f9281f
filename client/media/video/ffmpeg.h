#pragma once

#include <sys/types.h>

#include "client/media/video/address.h"

/* The arguments of ffmpeg or ffprobe, and what it is given on standard input. */
struct ffmpeg_call {
	const char *words[64];
	int count;
	struct buffer input; /* Unless it is empty, standard input is a file of these bytes. */
	bool streamed;       /* Standard input is a socket instead. */
	bool hangs_up;       /* It has a session to close, so it is never killed at once. */
	char *file;
	char protocols[128];
};

void ffmpeg_call_init(struct ffmpeg_call *call, const char *program);

/* The words must last until the call is started. */
#define ffmpeg_call_add(call, ...) ffmpeg_call_add_all(call, (const char *[]){__VA_ARGS__, NULL})
void ffmpeg_call_add_all(struct ffmpeg_call *call, const char *const *words);

/* Adds -i and what goes with it. `directives` are as for address_write_list. */
void ffmpeg_call_read(struct ffmpeg_call *call, const struct address *address,
                      const char *directives);

/* A running program. All zeros is none. */
struct ffmpeg {
	pid_t pid;
	int input;  /* Its standard input if that is streamed, or else -1. */
	int output; /* Its standard output. */
	int side;   /* What it writes to descriptor 3. */
	int messages;
	bool hangs_up;
};

/* Causes that callers treat in their own way. Compare them by address. */
extern const char ffmpeg_missing[], ffmpeg_login_refused[];

/* Uses up the call. Returns NULL, or the cause of a failure. */
const char *ffmpeg_start(struct ffmpeg *ffmpeg, struct ffmpeg_call *call);

/*
 * Ends it, if it runs. Returns why it had failed, or NULL if it gave no reason that we know. Its
 * own messages quote the address, and so go nowhere else.
 */
const char *ffmpeg_stop(struct ffmpeg *ffmpeg);
