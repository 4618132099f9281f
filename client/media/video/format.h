#pragma once

#include "client/media/color_space.h"
#include "client/media/video/ffmpeg.h"

/* What must be known of a video before it is decoded. All zeros suits a video that is not known. */
struct video_format {
	struct color_space space;
	bool needs_bt709; /* It names no matrix, and has the size of HD, where BT.709 is the custom. */
	bool is_jpeg;     /* Each frame is a JPEG file. */
	bool has_bit_rate;
	bool rewinds;   /* ffmpeg can go back to its first frame, which in MPEG-TS it may miss. */
	double seconds; /* Its length, or 0 if that is not known. */
};

/* Runs a call of ffprobe that has its input. Returns NULL, or the cause of a failure. */
const char *video_format_probe(struct video_format *format, struct ffmpeg_call *call);

/* Appends ffmpeg's filters that give sRGB, just large enough to cover a box and never enlarged. */
void video_format_write_filters(struct buffer *out, const struct video_format *format, int width,
                                int height);
