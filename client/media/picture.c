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
#include "client/media/color_space.h"
#include "client/media/picture_kind.h"
#include "client/media/picture_size.h"
#include "protocol/limits.h"

#define CONVERTER "vipsthumbnail"
#define MAX_CONVERTED_BYTES (512 << 20)

/*
 * The converter's standard input, output and error are files in memory, so it never blocks. So is
 * a fourth, for a colour profile.
 */
#define STREAM_COUNT 4
#define PROFILE_STREAM 3
#define PROFILE_OPTION "--import-profile=/dev/fd/3"

struct conversion {
	const struct picture_kind *kind;
	int streams[STREAM_COUNT];
	char temporary[PATH_MAX]; /* The input's path, for a kind that needs one. Otherwise "". */
	bool has_profile;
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

static bool write_all(int fd, const char *data, size_t bytes) {
	return write(fd, data, bytes) == (ssize_t)bytes;
}

/* libvips looks for "<svg" only near the start, so a comment there has it, past any declaration. */
static bool write_svg(int fd, const char *data, size_t bytes) {
	static const char hint[] = "<!-- <svg -->";
	const char *start = memchr(data, '<', bytes) ?: data, *end = data + bytes;
	const char *body =
		end - start > 5 && memcmp(start, "<?xml", 5) == 0 ? memchr(start, '>', end - start) : NULL;
	body = body ? body + 1 : start;
	return write_all(fd, start, body - start) && write_all(fd, hint, strlen(hint)) &&
	       write_all(fd, body, end - body);
}

/* libvips reads an ICC profile from AVIF and HEIC, but not the nclx box that most of them have. */
static bool write_profile(struct conversion *conversion, const char *data, size_t bytes) {
	struct color_space space = color_space_of_heif(data, bytes);
	if (color_space_is_srgb(space)) {
		return true;
	}
	struct buffer profile = {0};
	color_space_write_profile(&profile, space);
	conversion->has_profile = !profile.failed && write_all(conversion->streams[PROFILE_STREAM],
	                                                       profile.data, profile.length);
	buffer_finish(&profile);
	return conversion->has_profile;
}

/* False with errno set. Finish it either way. */
static bool conversion_init(struct conversion *conversion, const struct picture_kind *kind,
                            const char *data, size_t bytes) {
	*conversion = (struct conversion){kind, {-1, -1, -1, -1}};
	for (int i = 0; i < STREAM_COUNT; i++) {
		conversion->streams[i] = i == STDIN_FILENO && kind->needs_path
		                             ? open_temporary(conversion->temporary)
		                             : memfd_create("picture", MFD_CLOEXEC);
		if (conversion->streams[i] < 0) {
			return false;
		}
	}
	int input = conversion->streams[STDIN_FILENO];
	return (kind->vector ? write_svg : write_all)(input, data, bytes) &&
	       lseek(input, 0, SEEK_SET) == 0 &&
	       (!kind->heif || write_profile(conversion, data, bytes));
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
	/* By way of higher numbers, since a stream may have the number that another is to get. */
	int spare = streams[STREAM_COUNT - 1] + STREAM_COUNT;
	for (int i = 0; i < STREAM_COUNT; i++) {
		posix_spawn_file_actions_adddup2(&actions, streams[i], spare + i);
	}
	for (int i = 0; i < STREAM_COUNT; i++) {
		posix_spawn_file_actions_adddup2(&actions, spare + i, i);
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
	const char *arguments[10] = {
		CONVERTER, kind->needs_path ? conversion->temporary : "stdin",           "--size", geometry,
		"-o",      kind->photo ? ".webp[Q=92,effort=1]" : ".png[compression=3]",
	};
	const char **option = arguments + 6;
	if (size.cover) {
		*option++ = "--smartcrop=centre";
	}
	if (conversion->has_profile) {
		*option++ = PROFILE_OPTION;
		*option++ = "--export-profile=srgb";
	}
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
	done = done && command_put_base64(command, "data", converted.data, converted.length, fault);
	conversion_finish(&conversion);
	buffer_finish(&converted);
	return done;
}

bool picture_put(struct command *command, const char *data, size_t bytes, struct fault *fault) {
	bool raw = command_has(command, "format");
	const struct picture_kind *kind = raw ? NULL : picture_kind_to_convert(data, bytes);
	return kind ? put_converted(command, kind, data, bytes, fault)
	            : command_put_base64(command, "data", data, bytes, fault);
}
