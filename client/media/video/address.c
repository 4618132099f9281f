#include "client/media/video/address.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "protocol/macros.h"

#define TIMEOUT_MICROSECONDS "10000000"

static bool is_camera(const char *scheme) {
	static const char *const schemes[] = {"rtsp", "rtsps", "rtmp", "rtmps",
	                                      "rtp",  "srt",   "tcp",  "udp"};
	for (size_t i = 0; i < ARRAY_LENGTH(schemes); i++) {
		if (strcmp(scheme, schemes[i]) == 0) {
			return true;
		}
	}
	return false;
}

/* An @ after the host may end a password that holds a slash, so then no host is named. */
static void name_url(struct address *address) {
	const char *host = address->path + strlen("://"), *end = host + strcspn(host, "/?#");
	const char *at = strrchr(host, '@');
	host = !at ? host : at < end ? at + 1 : end;
	snprintf(address->name, sizeof address->name, "%s://%.*s", address->scheme, (int)(end - host),
	         host);
}

void address_init(struct address *address, const char *text) {
	*address = (struct address){ADDRESS_FILE, text};
	size_t length = 0;
	while (isalnum((unsigned char)text[length]) || text[length] == '+') {
		length++;
	}
	if (strncasecmp(text, "file://", strlen("file://")) == 0) {
		address->path += strlen("file://");
	} else if (length && length < sizeof address->scheme && strncmp(text + length, "://", 3) == 0) {
		for (size_t i = 0; i < length; i++) {
			address->scheme[i] = (char)tolower((unsigned char)text[i]);
		}
		address->kind = is_camera(address->scheme) ? ADDRESS_CAMERA : ADDRESS_FETCHED;
		address->path += length;
		name_url(address);
		return;
	}
	snprintf(address->name, sizeof address->name, "%s", address->path);
}

bool address_is_rtsp(const struct address *address) {
	return strncmp(address->scheme, "rtsp", 4) == 0;
}

void address_write_list(struct buffer *out, const struct address *address, const char *directives) {
	buffer_append_text(out, "ffconcat version 1.0\nfile '");
	buffer_append_text(out, address->scheme);
	/* A line end, which a URL cannot hold, would start a directive. */
	for (const char *c = address->path; *c; c++) {
		if (*c == '\'') {
			buffer_append_text(out, "'\\''");
		} else if (*c != '\n' && *c != '\r') {
			buffer_append(out, c, 1);
		}
	}
	buffer_append_text(out, "'\noption fpsprobesize 0\n");
	/* RTSP's default is UDP, which NAT and firewalls drop in silence. */
	buffer_append_text(out, address_is_rtsp(address)
	                            ? "option rtsp_flags prefer_tcp\noption allowed_media_types video\n"
	                              "option timeout " TIMEOUT_MICROSECONDS "\n"
	                            : "option rw_timeout " TIMEOUT_MICROSECONDS "\n");
	buffer_append_text(out, directives);
}
