#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/buffer.h"

#define MANIFEST_NAME "manifest.json"

/*
 * The files of the state folder. A part is named after the checksum of its bytes, so one that has
 * not changed is not written again, and one that is damaged gives itself away.
 * `folder` is a descriptor. Whatever fails sets errno.
 */
struct part {
	char name[32]; /* Empty for none. */
	bool new;      /* This save wrote it. */
};

/*
 * Makes the folder if need be, and locks it. Logs why it fails. A read-only file system is no
 * failure, and if the folder is missing there, `*folder` is -1.
 */
bool folder_open(const char *path, int *folder, bool *read_only);

/* Whether the path still leads to the folder, which may have been moved or deleted. */
bool folder_is_at(int folder, const char *path);

/* A part that is too large to hold in memory, while it is written. */
struct part_stream {
	bool open;
	int fd;
	uint32_t crc, adler;
};

bool folder_stream_add(int folder, struct part_stream *stream, const void *bytes, size_t length);

/* Names the part, and writes it through to the disk. With a NULL part, it is dropped. */
bool folder_stream_end(int folder, struct part_stream *stream, struct part *part,
                       const char *extension);

/* Names the part, and unless it is there already, writes it through to the disk. */
bool folder_put_part(int folder, struct part *part, const char *extension, const void *bytes,
                     size_t length);

/* The step that makes a save count: before it the old state stands, and after it the new one. */
bool folder_put_manifest(int folder, const struct buffer *manifest);

/* Deletes every part that the manifest does not name. */
void folder_tidy(int folder, const struct buffer *manifest);

/* Appends a whole file to `out`. A part that is not what its name says fails with EBADMSG. */
bool folder_read(int folder, const char *name, struct buffer *out);
bool folder_read_part(int folder, const char *name, struct buffer *out);

bool folder_has_parts(int folder);

/*
 * Moves the manifest and the parts into a new folder inside, and gives its name. With
 * `keeps_sound`, the manifest and the sound parts stay as well, where the file system has hard
 * links.
 */
bool folder_set_aside(int folder, char name[48], bool keeps_sound);
