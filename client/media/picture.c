#include "client/media/picture.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/command/input.h"
#include "client/media/picture_kind.h"
#include "client/media/picture_size.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

#define CONVERTER "vipsthumbnail"
#define MAX_CONVERTED_BYTES (512 << 20)

/* The converter's standard input, output and error are files in memory, so it never blocks. */
#define STREAM_COUNT 3

struct conversion {
	const struct picture_kind *kind;
	int streams[STREAM_COUNT];
	char temporary[PATH_MAX]; /* The input's path, for a kind that needs one. Otherwise "". */
};

static size_t limit_for(const struct buffer *data) {
	bool convertible =
		data->length > LIMIT_LINE_BYTES && picture_kind_to_convert(data->data, data->length);
	return convertible ? MAX_CONVERTED_BYTES : LIMIT_LINE_BYTES;
}

bool picture_read(const char *path, struct buffer *out, struct fault *fault) {
	struct input input;
	if (!input_open(&input, path, fault)) {
		return false;
	}
	ssize_t count;
	while ((count = input_read(&input, out, fault)) > 0 && out->length <= limit_for(out)) {
	}
	input_close(&input);
	if (count > 0) {
		fault_at(fault, 0, "%.400s is past the limit of %zu MiB", input.name, limit_for(out) >> 20);
	}
	return count == 0;
}

static int open_temporary(char path[PATH_MAX]) {
	const char *folder = getenv("TMPDIR");
	snprintf(path, PATH_MAX, "%s/scanout-XXXXXX", folder && *folder == '/' ? folder : "/tmp");
	return mkostemp(path, O_CLOEXEC);
}

/* False with errno set. Finish it either way. */
static bool conversion_init(struct conversion *conversion, const struct picture_kind *kind,
                            const char *data, size_t bytes) {
	*conversion = (struct conversion){kind, {-1, -1, -1}};
	for (int i = 0; i < STREAM_COUNT; i++) {
		conversion->streams[i] = i == STDIN_FILENO && kind->needs_path
		                             ? open_temporary(conversion->temporary)
		                             : memfd_create("picture", MFD_CLOEXEC);
		if (conversion->streams[i] < 0) {
			return false;
		}
	}
	return pwrite(conversion->streams[STDIN_FILENO], data, bytes, 0) == (ssize_t)bytes;
}

static void conversion_finish(struct conversion *conversion) {
	if (*conversion->temporary && conversion->streams[STDIN_FILENO] >= 0) {
		unlink(conversion->temporary);
	}
	for (int i = 0; i < STREAM_COUNT && conversion->streams[i] >= 0; i++) {
		close(conversion->streams[i]);
	}
}

/* Returns an errno, or 0 with the wait status. */
static int run_converter(const char *const *arguments, const int streams[STREAM_COUNT],
                         int *status) {
	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	for (int i = STREAM_COUNT - 1; i >= 0; i--) {
		posix_spawn_file_actions_adddup2(&actions, streams[i], i);
	}
	pid_t child;
	int error = posix_spawnp(&child, CONVERTER, &actions, NULL, (char *const *)arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	while (!error && waitpid(child, status, 0) < 0 && errno == EINTR) {
	}
	return error;
}

static bool read_stream(int fd, struct buffer *out, struct fault *fault) {
	struct input input = {CONVERTER "'s output", fd};
	ssize_t count;
	lseek(fd, 0, SEEK_SET);
	while ((count = input_read(&input, out, fault)) > 0) {
	}
	return count == 0;
}

/* The converter's first line only says that it failed, and its last says why. */
static bool refuse_picture(const struct picture_kind *kind, int messages, struct fault *fault) {
	struct buffer text = {0};
	read_stream(messages, &text, fault);
	while (text.length && text.data[text.length - 1] == '\n') {
		text.length--;
	}
	buffer_append(&text, "", 1);
	const char *reason = text.failed ? "" : strrchr(text.data, '\n') ?: text.data;
	fault_at(fault, 0, CONVERTER " cannot read this %s: %.300s", kind->name,
	         *reason ? reason + (*reason == '\n') : "it crashed");
	buffer_finish(&text);
	return false;
}

/*
 * The converter gets a copy of the bytes, and never the file's name. An SVG then has no folder
 * to start from, and librsvg lets it load no other file. A colour profile stays embedded, for the
 * daemon: libvips 8.14 shifts the colours of untagged pictures when it is asked for sRGB.
 */
static bool convert(const struct conversion *conversion, struct picture_size size,
                    struct buffer *out, struct fault *fault) {
	const struct picture_kind *kind = conversion->kind;
	const int *streams = conversion->streams;
	bool may_enlarge = size.cover || (kind->vector && !size.natural);
	char geometry[32];
	snprintf(geometry, sizeof geometry, "%dx%d%s", size.w, size.h,
	         size.stretch  ? "!"
	         : may_enlarge ? ""
	                       : ">");
	const char *const arguments[] = {
		CONVERTER,
		kind->needs_path ? conversion->temporary : "stdin",
		"--size",
		geometry,
		"-o",
		kind->photo ? ".webp[Q=92,effort=1]" : ".png[compression=3]",
		size.cover ? "--smartcrop=centre" : NULL,
		NULL,
	};
	int status = -1, error = run_converter(arguments, streams, &status);
	if (error == ENOENT) {
		return fault_at(fault, 0, "this %s needs " CONVERTER ": install libvips-tools", kind->name);
	}
	if (error) {
		return fault_at(fault, 0, "cannot run " CONVERTER ": %s", strerror(error));
	}
	return status ? refuse_picture(kind, streams[STDERR_FILENO], fault)
	              : read_stream(streams[STDOUT_FILENO], out, fault);
}

static bool put_converted(struct command *command, const struct picture_kind *kind,
                          const char *data, size_t bytes, struct fault *fault) {
	struct conversion conversion;
	struct buffer converted = {0};
	bool done = conversion_init(&conversion, kind, data, bytes)
	                ? convert(&conversion, picture_size_for(command), &converted, fault)
	                : fault_at(fault, 0, "cannot convert this %s: %s", kind->name, strerror(errno));
	if (done) {
		json_put_base64(&command->json, fields[F_DATA].name, converted.data, converted.length);
	}
	conversion_finish(&conversion);
	buffer_finish(&converted);
	return done;
}

bool picture_put(struct command *command, const char *data, size_t bytes, struct fault *fault) {
	bool raw = command->given[command_field(command->op, "format")];
	const struct picture_kind *kind = raw ? NULL : picture_kind_to_convert(data, bytes);
	if (kind) {
		return put_converted(command, kind, data, bytes, fault);
	}
	json_put_base64(&command->json, fields[F_DATA].name, data, bytes);
	return true;
}
