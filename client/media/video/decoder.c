#include "client/media/video/decoder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/macros.h"

#define MAX_SIDE 8192
/* Each thread holds a frame back, and has frames of its own in memory. */
#define MAX_THREADS 4
/* Two lines for each frame on descriptor 3, of which the first has "pts:MILLISECONDS". */
#define PRINT_TIMES \
	",settb=1/1000,metadata=add:key=t:value=1,metadata=print:key=t:direct=1:file='pipe\\:3'"

struct decoder_words {
	char threads[16], start[32], directives[96];
	const char *selection;
};

static void add_file(struct ffmpeg_call *call, const struct decoder_options *options,
                     struct decoder_words *words) {
	if (options->start > 0) {
		ffmpeg_call_add(call, "-ss", words->start);
	}
	if (options->loop) {
		ffmpeg_call_add(call, "-stream_loop", "-1");
	}
	ffmpeg_call_read(call, options->address, "");
}

static void add_fetched(struct ffmpeg_call *call, const struct decoder_options *options,
                        struct decoder_words *words) {
	/* An MJPEG camera claims 25 frames a second, so a slow one would be analysed for long. */
	const char *microseconds = options->format->is_jpeg ? "1" : "500000";
	int length = snprintf(words->directives, sizeof words->directives,
	                      "option analyzeduration %s\n", microseconds);
	if (options->start > 0) {
		/* It starts at the key frame before that point, with times below 0. */
		snprintf(words->directives + length, sizeof words->directives - length, "inpoint %s\n",
		         words->start);
		words->selection = "select='gte(t,0)',";
		ffmpeg_call_add(call, "-copyts");
	}
	/* Reading ahead hides the wait for each of HLS's segments. */
	ffmpeg_call_add(call, "-analyzeduration", microseconds, "-thread_queue_size", "64");
	ffmpeg_call_read(call, options->address, words->directives);
}

static void add_camera(struct ffmpeg_call *call, const struct decoder_options *options,
                       struct decoder_words *words) {
	call->streamed = true;
	/* The key frame shows at once. The other frames that are past are only decoded. */
	words->selection = "select='eq(n,0)+gt(t,0)',";
	ffmpeg_call_add(call, "-probesize", "32", "-analyzeduration", "1", "-fpsprobesize", "0", "-f",
	                "matroska", "-i", "pipe:0");
}

const char *decoder_start(struct decoder *decoder, const struct decoder_options *options) {
	struct decoder_words words = {.selection = ""};
	snprintf(words.start, sizeof words.start, "%.3f", options->start);
	snprintf(words.threads, sizeof words.threads, "%ld",
	         CLAMP(sysconf(_SC_NPROCESSORS_ONLN), 1, MAX_THREADS));
	struct ffmpeg_call call;
	ffmpeg_call_init(&call, "ffmpeg");
	ffmpeg_call_add(&call, "-threads", words.threads);
	enum address_kind kind = options->address->kind;
	(kind == ADDRESS_FILE      ? add_file
	 : kind == ADDRESS_FETCHED ? add_fetched
	                           : add_camera)(&call, options, &words);

	struct buffer filters = {0};
	buffer_append_text(&filters, words.selection);
	video_format_write_filters(&filters, options->format, options->width, options->height);
	buffer_append(&filters, PRINT_TIMES, sizeof PRINT_TIMES);
	call.input.failed |= filters.failed;
	ffmpeg_call_add(&call, "-map", "0:V:0", "-vf", filters.data, "-fps_mode", "passthrough",
	                "-pix_fmt", "rgb24", "-c:v", "ppm", "-threads", "1", "-f", "image2pipe",
	                "-flush_packets", "1", "pipe:1");
	*decoder = (struct decoder){0};
	const char *cause = ffmpeg_start(&decoder->ffmpeg, &call);
	decoder->fd = decoder->ffmpeg.output;
	buffer_finish(&filters);
	return cause;
}

void decoder_init_raw(struct decoder *decoder, int width, int height) {
	*decoder = (struct decoder){.fd = STDIN_FILENO, true, width, height};
}

/* Three lines: "P6", the size, and "255". It is read by the byte, since pixels follow at once. */
static enum decoder_progress read_header(struct decoder *decoder) {
	char *header = decoder->header, *end;
	do {
		if (decoder->filled + 1 == sizeof decoder->header ||
		    read(decoder->fd, header + decoder->filled++, 1) <= 0) {
			return DECODER_END;
		}
		header[decoder->filled] = '\0';
	} while (!strstr(header, "\n255\n"));
	long width = strtol(header + 2, &end, 10), height = strtol(end, NULL, 10);
	decoder->width = (int)CLAMP(width, 1, MAX_SIDE);
	decoder->height = (int)CLAMP(height, 1, MAX_SIDE);
	decoder->filled = 0;
	return decoder->width == width && decoder->height == height ? DECODER_MORE : DECODER_END;
}

/* The triples are read into the end of the frame, and spread out from its start. */
enum decoder_progress decoder_read(struct decoder *decoder, uint32_t *pixels) {
	if (!decoder->width) {
		return read_header(decoder);
	}
	size_t count = (size_t)decoder->width * decoder->height;
	uint8_t *from = (uint8_t *)pixels + count;
	ssize_t bytes = read(decoder->fd, from + decoder->filled, 3 * count - decoder->filled);
	if (bytes <= 0) {
		return DECODER_END;
	}
	if ((decoder->filled += bytes) < 3 * count) {
		return DECODER_MORE;
	}
	for (size_t i = 0; i < count; i++, from += 3) {
		pixels[i] = 0xff000000 | from[0] << 16 | from[1] << 8 | from[2];
	}
	decoder->filled = 0;
	decoder->width = decoder->is_raw ? decoder->width : 0;
	return DECODER_FRAME;
}

/* A frame's lines are written before the frame is, so they are there to be read. */
double decoder_take_time(struct decoder *decoder) {
	char *times = decoder->times, *end;
	size_t length = strlen(times);
	ssize_t count = read(decoder->ffmpeg.side, times + length, sizeof decoder->times - 1 - length);
	times[length + MAX(count, 0)] = '\0';
	const char *digits = strstr(times, "pts:");
	if (!digits) {
		*times = '\0';
		return NAN;
	}
	digits += strlen("pts:");
	double milliseconds = strtod(digits, &end);
	double seconds = end > digits ? milliseconds / 1000 : NAN;
	memmove(times, end, strlen(end) + 1);
	return seconds;
}
