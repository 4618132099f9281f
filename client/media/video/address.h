#pragma once

#include "protocol/buffer.h"

enum address_kind {
	ADDRESS_FILE,
	ADDRESS_FETCHED, /* We pull it at our own speed, as with http://. */
	ADDRESS_CAMERA,  /* The other side sends it as it happens, as with rtsp://. */
};

/* Where a video comes from. */
struct address {
	enum address_kind kind;
	const char *path; /* A file's path, or what follows a URL's scheme, from "://" on. */
	char scheme[16];  /* In lower case. "" for a file. */
	char name[256];   /* For messages: a file's path, or a URL's scheme and host alone. */
};

/* The text must outlive the address. */
void address_init(struct address *address, const char *text);

bool address_is_rtsp(const struct address *address);

/*
 * Appends a URL as a list for ffmpeg's concat demuxer. On standard input, that keeps a password out
 * of the list of processes. `directives` are further lines for its entry.
 */
void address_write_list(struct buffer *out, const struct address *address, const char *directives);
