#include "images/sniff.h"

#include <string.h>

#include "protocol/utf8.h"

#define KNOWN "PNG, JPEG, WebP or GIF"
#define CONVERT "convert it to " KNOWN
#define CLI_CONVERTS CONVERT ", as scanout image file= does"
#define FAILED_DOWNLOAD "it may be a server's error page, so check the address, and use curl -fL"

/* The start of a file, as a string. */
struct head {
	char bytes[1024];
	size_t length;
};

const char *image_format_name(enum image_format format) {
	static const char *const names[] = {"rgb", "rgba", "gray", "PNG", "JPEG", "WebP", "GIF"};
	return names[format];
}

static bool has_at(const struct head *head, size_t offset, const char *magic) {
	return strncmp(head->bytes + offset, magic, strlen(magic)) == 0;
}

static bool is_text(const struct head *head) {
	/* The head may end inside a character. */
	return strlen(head->bytes) == head->length &&
	       utf8_valid_length(head->bytes, head->length) + 3 >= head->length;
}

static const char *describe_text(const struct head *head) {
	const char *start = head->bytes + strspn(head->bytes, " \t\r\n" UTF8_BOM);
	if (strcasestr(start, "<!doctype html") || strcasestr(start, "<html")) {
		return "HTML: " FAILED_DOWNLOAD;
	}
	if (strstr(start, "<svg")) {
		return "SVG: " CLI_CONVERTS;
	}
	if (*start == '<') {
		return "HTML or XML: " FAILED_DOWNLOAD;
	}
	if (*start == '{' || *start == '[') {
		return "JSON: " FAILED_DOWNLOAD;
	}
	if (has_at(head, 0, "iVBORw0KGg") || has_at(head, 0, "/9j/") || has_at(head, 0, "data:")) {
		return "an image that is still in base64: decode it once, as with base64 -d";
	}
	return "text: send the bytes of a " KNOWN " file";
}

static const char *describe(const struct head *head) {
	static const struct {
		size_t offset;
		const char *magic, *description;
	} foreign[] = {
		{4, "ftypavi", "AVIF: " CLI_CONVERTS},
		{4, "ftyphe", "HEIC: " CLI_CONVERTS},
		{4, "ftypmif1", "HEIC: " CLI_CONVERTS},
		{4, "ftyp", "a video: take a frame from it, as with ffmpeg"},
		{4, "JXL ", "JPEG XL: " CLI_CONVERTS},
		{0, "\xff\x0a", "JPEG XL: " CLI_CONVERTS},
		{0, "II*", "TIFF: " CLI_CONVERTS},
		{0, "MM", "TIFF: " CLI_CONVERTS},
		{0, "BM", "BMP: " CLI_CONVERTS},
		{0, "P5\n", "PGM: " CONVERT ", or load its pixels with format=gray"},
		{0, "P6\n", "PPM: " CONVERT ", or load its pixels with format=rgb"},
		{0, "%PDF", "PDF: convert a page, as with pdftoppm -png"},
		{0, "\x1f\x8b", "compressed with gzip: unpack it, or use curl --compressed"},
		{1, "PNG", "a PNG that was damaged by being handled as text: copy it again as binary"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(foreign); i++) {
		if (has_at(head, foreign[i].offset, foreign[i].magic)) {
			return foreign[i].description;
		}
	}
	return is_text(head) ? describe_text(head) : "of some other kind: " CONVERT;
}

bool sniff_format(const void *bytes, size_t length, enum image_format *format,
                  struct error *error) {
	if (!length) {
		return error_set(error, ERROR_BAD_IMAGE, "data", "data is empty: send a " KNOWN " file");
	}
	struct head head = {.length = MIN(length, sizeof head.bytes - 1)};
	memcpy(head.bytes, bytes, head.length);
	if (has_at(&head, 0, "\x89PNG")) {
		*format = IMAGE_PNG;
	} else if (has_at(&head, 0, "\xff\xd8\xff")) {
		*format = IMAGE_JPEG;
	} else if (has_at(&head, 0, "RIFF") && has_at(&head, 8, "WEBP")) {
		*format = IMAGE_WEBP;
	} else if (has_at(&head, 0, "GIF8")) {
		*format = IMAGE_GIF;
	} else {
		return error_set(error, ERROR_BAD_IMAGE, "data", "the file seems to be %s",
		                 describe(&head));
	}
	return true;
}
