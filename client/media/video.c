#include "client/media/video.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/command/json_text.h"
#include "client/connection/reply.h"
#include "client/media/video_output.h"
#include "protocol/json_writer.h"

#define MAX_SIDE 8192
#define SILENCE_MILLISECONDS 15000
#define RETRY_MILLISECONDS 1000
#define NO_FFMPEG 127
/* Frames are made no more than this much larger than they show, past which scaling turns rough. */
#define HEADROOM 1.5

struct source {
	int fd, timeout_milliseconds;
	bool has_headers; /* Each frame is a PPM file. Otherwise it is the pixels alone. */
	int width, height;
	unsigned long frames;
	bool cut_short;
};

static bool read_fully(struct source *source, uint8_t *to, size_t bytes) {
	for (ssize_t count; bytes; to += count, bytes -= count) {
		if (poll(&(struct pollfd){source->fd, POLLIN}, 1, source->timeout_milliseconds) <= 0 ||
		    (count = read(source->fd, to, bytes)) <= 0) {
			return false;
		}
		source->cut_short = true;
	}
	return true;
}

/* Three lines: "P6", the size, and "255". */
static bool read_header(struct source *source) {
	char header[32] = "", *end;
	for (size_t length = 0, lines = 0; lines < 3; lines += header[length++] == '\n') {
		if (length + 1 == sizeof header || !read_fully(source, (uint8_t *)header + length, 1)) {
			return false;
		}
	}
	long width = strtol(header + 2, &end, 10), height = strtol(end, NULL, 10);
	source->width = (int)CLAMP(width, 1, MAX_SIDE);
	source->height = (int)CLAMP(height, 1, MAX_SIDE);
	return source->width == width && source->height == height;
}

/* The triples are read into the end of the frame, and spread out from its start. */
static bool read_pixels(struct source *source, uint32_t *pixels) {
	size_t count = (size_t)source->width * source->height;
	uint8_t *from = (uint8_t *)pixels + count;
	if (!read_fully(source, from, 3 * count)) {
		return false;
	}
	for (size_t i = 0; i < count; i++, from += 3) {
		pixels[i] = 0xff000000 | from[0] << 16 | from[1] << 8 | from[2];
	}
	source->cut_short = false;
	return true;
}

static enum status show_frames(struct video_output *output, struct source *source) {
	enum status status = STATUS_DONE;
	while (!status && !(source->frames && output->request->once) &&
	       (!source->has_headers || read_header(source))) {
		uint32_t *pixels = video_output_begin(output, source->width, source->height);
		if (!pixels) {
			return STATUS_REFUSED;
		}
		if (!read_pixels(source, pixels)) {
			break;
		}
		source->frames++;
		status = video_output_show(output);
	}
	return status;
}

/* Shrinks frames towards the size of the video's tile, or else of the screen. */
static void write_filter(char filter[96], struct link *link, const char *id) {
	link_try(link);
	cJSON *info = reply_query(link, "info", NULL), *object = reply_query(link, "get", id);
	double most[2] = {json_number(info, "width"), json_number(info, "height")};
	for (int i = 0; i < 2; i++) {
		double side = HEADROOM * cJSON_GetNumberValue(
									 cJSON_GetArrayItem(json_member(object, "bounds"), 2 + i));
		most[i] = side > 0 && side < most[i] ? side : most[i] > 0 ? most[i] : 1920;
	}
	snprintf(filter, 96, "scale=w='min(iw*sar,max(%.0f,%.0f*dar))':h='ow/dar'", most[0], most[1]);
	cJSON_Delete(info);
	cJSON_Delete(object);
}

/* With "file:" before it, no name is taken for a protocol. */
static void exec_ffmpeg(const char *source, const char *filter) {
	char *file = NULL;
	const char *words[32] = {"ffmpeg", "-nostdin", "-loglevel", "error"}, **word = words + 4;
	if (video_source_is_url(source)) {
		word = mempcpy(word, (const char *[]){"-analyzeduration", "500000"}, 2 * sizeof *word);
	} else if (asprintf(&file, "file:%s", source) > 0) {
		word = mempcpy(word, (const char *[]){"-re", "-stream_loop", "-1"}, 3 * sizeof *word);
	} else {
		return;
	}
	const char *rest[] = {"-i",          file ? file : source,
	                      "-an",         "-vf",
	                      filter,        "-fps_mode",
	                      "passthrough", "-pix_fmt",
	                      "rgb24",       "-c:v",
	                      "ppm",         "-f",
	                      "image2pipe",  "-"};
	memcpy(word, rest, sizeof rest);
	execvp(words[0], (char **)words);
	free(file);
}

/* Sets the source's descriptor. -1, with errno set, on failure. */
static pid_t start_ffmpeg(struct source *source, const char *name, const char *filter) {
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0) {
		return -1;
	}
	pid_t pid = fork();
	if (pid == 0) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		dup2(ends[1], STDOUT_FILENO);
		exec_ffmpeg(name, filter);
		_exit(NO_FFMPEG);
	}
	close(ends[1]);
	source->fd = ends[0];
	return pid;
}

/* Runs ffmpeg until it ends or falls silent. */
static enum status decode(struct video_output *output, struct source *source) {
	const struct video_request *request = output->request;
	char filter[96];
	write_filter(filter, output->link, request->id);
	pid_t pid = start_ffmpeg(source, request->source, filter);
	if (pid < 0) {
		return report(STATUS_REFUSED, "cannot start ffmpeg: %s", strerror(errno));
	}
	enum status status = show_frames(output, source);
	int ending = 0;
	kill(pid, SIGKILL);
	waitpid(pid, &ending, 0);
	close(source->fd);
	if (WIFEXITED(ending) && WEXITSTATUS(ending) == NO_FFMPEG) {
		return report(STATUS_REFUSED, "playing video needs ffmpeg (Debian: ffmpeg)");
	}
	if (!status && !source->frames && (request->once || !video_source_is_url(request->source))) {
		return report(STATUS_REFUSED, "ffmpeg gave no picture from that file or address");
	}
	return status;
}

enum status video_play(struct link *link, const struct video_request *request) {
	struct video_output output = {link, request};
	struct source source = {STDIN_FILENO, -1, false, request->width, request->height};
	enum status status = STATUS_DONE;
	if (request->width) {
		status = show_frames(&output, &source);
		if (!status && source.cut_short) {
			status = report(STATUS_REFUSED, "the input ended inside frame %lu: is its size %dx%d?",
			                source.frames + 1, source.width, source.height);
		}
	}
	while (!request->width) {
		source = (struct source){.timeout_milliseconds = SILENCE_MILLISECONDS, .has_headers = true};
		if ((status = decode(&output, &source)) || request->once) {
			break;
		}
		poll(NULL, 0, RETRY_MILLISECONDS);
	}
	video_output_finish(&output);
	return status;
}

bool video_source_is_url(const char *source) {
	size_t scheme = strspn(source, "abcdefghijklmnopqrstuvwxyz0123456789+");
	return scheme > 0 && strncmp(source + scheme, "://", 3) == 0;
}
