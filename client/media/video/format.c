#include "client/media/video/format.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/json.h"
#include "protocol/macros.h"

#define PROBE_MILLISECONDS 30000

static bool says(const cJSON *object, const char *name, const char *value) {
	return strcmp(json_string(object, name) ?: "unknown", value) == 0;
}

/* ffprobe writes most numbers as strings. 0 if it is missing. */
static double quoted_number(const cJSON *object, const char *name) {
	return strtod(json_string(object, name) ?: "", NULL);
}

static void read_format(struct video_format *format, const cJSON *stream, const cJSON *container) {
	double width = json_number(stream, "width"), height = json_number(stream, "height");
	*format = (struct video_format){
		.space = {says(stream, "color_primaries", "bt2020")     ? PRIMARIES_BT2020
	              : says(stream, "color_primaries", "smpte432") ? PRIMARIES_P3
	                                                            : PRIMARIES_BT709,
	              says(stream, "color_transfer", "arib-std-b67") ? TRANSFER_HLG
	              : says(stream, "color_transfer", "smpte2084")  ? TRANSFER_PQ
	                                                             : TRANSFER_SDR},
		.needs_bt709 = says(stream, "color_space", "unknown") &&
	                   (MAX(width, height) >= 1280 || MIN(width, height) > 576),
		.is_jpeg = says(stream, "codec_name", "mjpeg"),
		.has_bit_rate = quoted_number(stream, "bit_rate") > 0,
		.rewinds =
			!says(container, "format_name", "mpegts") && !says(container, "format_name", "mpeg"),
		.seconds = quoted_number(stream, "duration") ?: quoted_number(container, "duration"),
	};
}

const char *video_format_probe(struct video_format *format, struct ffmpeg_call *call) {
	const char *entries = "format=duration,format_name:stream=codec_name,width,height,color_space,"
						  "color_primaries,color_transfer,bit_rate,duration";
	ffmpeg_call_add(call, "-select_streams", "V:0", "-of", "json", "-show_entries", entries);
	struct ffmpeg probe;
	const char *cause = ffmpeg_start(&probe, call);
	if (cause) {
		return cause;
	}
	char text[8 << 10];
	size_t length = 0;
	ssize_t count = 1;
	while (count > 0 && poll(&(struct pollfd){probe.output, POLLIN}, 1, PROBE_MILLISECONDS) > 0) {
		count = read(probe.output, text + length, sizeof text - length);
		length += MAX(count, 0);
	}
	cause = ffmpeg_stop(&probe) ?: count > 0 ? "timed out" : "it has no picture";
	cJSON *json = cJSON_ParseWithLength(text, length);
	const cJSON *stream = cJSON_GetArrayItem(json_member(json, "streams"), 0);
	if (stream) {
		read_format(format, stream, json_member(json, "format"));
		cause = NULL;
	}
	cJSON_Delete(json);
	return cause;
}

/* Maps each channel through an expression, in which ld(0) is its value. Both run from 0 to 1. */
static void write_curve(struct buffer *out, const char *expression) {
	char filter[512];
	for (const char *channel = "rgb"; *channel; channel++) {
		snprintf(filter, sizeof filter, "%s%c='st(0,val/maxval);maxval*(%s)'",
		         *channel == 'r' ? ",lutrgb=" : ":", *channel, expression);
		buffer_append_text(out, filter);
	}
}

/*
 * Goes to linear light, to sRGB's primaries, and back, with the curves of ITU-R BT.2100. zscale
 * would do the same, but many builds of FFmpeg lack it.
 */
static void write_conversion(struct buffer *out, struct color_space space) {
	static const char *const to_light[] = {
		[TRANSFER_SDR] = "ld(0)^2.4",
		[TRANSFER_HLG] = "if(lte(ld(0),0.5),ld(0)^2/3,"
						 "(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12)^1.2",
		[TRANSFER_PQ] = "st(0,ld(0)^(1/78.84375));"
						"10*(max(ld(0)-0.8359375,0)/(18.8515625-18.6875*ld(0)))^(1/0.1593017578)",
	};
	char text[256];
	buffer_append_text(out, ",format=gbrp16le");
	write_curve(out, to_light[space.transfer]);
	for (int i = 0; i < 9; i++) {
		snprintf(text, sizeof text, "%s%c%c=%g", i ? ":" : ",colorchannelmixer=", "rgb"[i / 3],
		         "rgb"[i % 3], color_to_srgb[space.primaries][i / 3][i % 3]);
		buffer_append_text(out, text);
	}
	snprintf(text, sizeof text,
	         "st(0,%g*ld(0));st(1,%g);st(2,1-ld(1));"
	         "if(lte(ld(0),ld(1)),ld(0),ld(1)+ld(2)*tanh((ld(0)-ld(1))/ld(2)))^(1/2.4)",
	         COLOR_HDR_PEAK, COLOR_HDR_KNEE);
	write_curve(out, space.transfer ? text : "ld(0)^(1/2.4)");
}

void video_format_write_filters(struct buffer *out, const struct video_format *format, int width,
                                int height) {
	char scale[128];
	snprintf(scale, sizeof scale, "scale=w='min(iw*sar,max(%d,%d*dar))':h='max(ow/dar,1)'%s", width,
	         height, format->needs_bt709 ? ":in_color_matrix=bt709" : "");
	buffer_append_text(out, scale);
	if (!color_space_is_srgb(format->space)) {
		write_conversion(out, format->space);
	}
}
