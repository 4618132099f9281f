#include "client/media/picture_kind.h"

#include <stdint.h>
#include <string.h>

#include "protocol/limits.h"
#include "protocol/macros.h"
#include "protocol/utf8.h"

/* What fits in one line as base64, with room for the command's other fields. */
#define MAX_SENT_BYTES ((LIMIT_LINE_BYTES - LIMIT_TEXT_BYTES) / 4 * 3)

struct file {
	const uint8_t *data;
	size_t bytes;
};

struct signature {
	size_t offset;
	const char *magic;
	struct picture_kind kind;
	uint64_t (*count_pixels)(struct file file); /* For the formats that the daemon decodes. */
};

static bool has_at(struct file file, size_t offset, const char *magic) {
	return file.bytes >= offset + strlen(magic) &&
	       memcmp(file.data + offset, magic, strlen(magic)) == 0;
}

/* Both read 0 past the end of the file. */
static uint64_t big_endian(struct file file, size_t offset, size_t bytes) {
	uint64_t number = 0;
	for (size_t i = 0; i < bytes && offset + bytes <= file.bytes; i++) {
		number = number << 8 | file.data[offset + i];
	}
	return number;
}

static uint64_t little_endian(struct file file, size_t offset, size_t bytes) {
	return __builtin_bswap64(big_endian(file, offset, bytes)) >> (64 - 8 * bytes);
}

static uint64_t count_png(struct file file) {
	return big_endian(file, 16, 4) * big_endian(file, 20, 4);
}

/* The size is in the first segment with a marker from C0 to C2: baseline to progressive. */
static uint64_t count_jpeg(struct file file) {
	for (size_t at = 2; big_endian(file, at, 1) == 0xff; at += 2 + big_endian(file, at + 2, 2)) {
		uint64_t marker = big_endian(file, at + 1, 1);
		if (marker >= 0xc0 && marker <= 0xc2) {
			return big_endian(file, at + 5, 2) * big_endian(file, at + 7, 2);
		}
	}
	return 0;
}

static uint64_t count_webp(struct file file) {
	if (has_at(file, 12, "VP8X")) {
		return (little_endian(file, 24, 3) + 1) * (little_endian(file, 27, 3) + 1);
	}
	if (has_at(file, 12, "VP8L")) {
		uint64_t sides = little_endian(file, 21, 4);
		return ((sides & 0x3fff) + 1) * ((sides >> 14 & 0x3fff) + 1);
	}
	return (little_endian(file, 26, 2) & 0x3fff) * (little_endian(file, 28, 2) & 0x3fff);
}

static uint64_t count_gif(struct file file) {
	return little_endian(file, 6, 2) * little_endian(file, 8, 2);
}

static size_t skip_past(struct file file, size_t at, const char *ending) {
	const uint8_t *found = memmem(file.data + at, file.bytes - at, ending, strlen(ending));
	return found ? (size_t)(found - file.data) + strlen(ending) : file.bytes;
}

/* It is an SVG if that is its first element. A server's error page may hold one further in. */
static bool is_svg(struct file file) {
	size_t at = has_at(file, 0, UTF8_BOM) ? strlen(UTF8_BOM) : 0;
	while (at < file.bytes) {
		if (file.data[at] && strchr(" \t\r\n]>", file.data[at])) {
			at++;
		} else if (has_at(file, at, "<!--")) {
			at = skip_past(file, at + strlen("<!--"), "-->");
		} else if (has_at(file, at, "<?") || has_at(file, at, "<!")) {
			/* A DOCTYPE may hold declarations of its own, between [ and ]. */
			for (uint8_t quote = 0, c; at < file.bytes; at++) {
				c = file.data[at];
				if (!quote && (c == '>' || c == '[')) {
					break;
				}
				quote = c == quote ? 0 : !quote && (c == '"' || c == '\'') ? c : quote;
			}
			at++;
		} else {
			return has_at(file, at, "<svg");
		}
	}
	return false;
}

const struct picture_kind *picture_kind_to_convert(const char *data, size_t bytes) {
	static const struct picture_kind svg = {"SVG", .vector = true};
	static const struct signature signatures[] = {
		{0, "\x89PNG", {"very large PNG"}, count_png},
		{0, "\xff\xd8\xff", {"very large JPEG", .photo = true}, count_jpeg},
		{8, "WEBP", {"very large WebP", .photo = true}, count_webp},
		{0, "GIF8", {"very large GIF"}, count_gif},
		{4, "ftypavi", {"AVIF", .photo = true, .heif = true}},
		{4, "ftyphe", {"HEIC", .photo = true, .heif = true}},
		{4, "ftypmif1", {"HEIC", .photo = true, .heif = true}},
		{4, "JXL ", {"JPEG XL", .photo = true}},
		{0, "\xff\x0a", {"JPEG XL", .photo = true}},
		{0, "II*", {"TIFF"}},
		{0, "II+", {"TIFF"}},
		{0, "MM", {"TIFF"}},
		{0, "BM", {"BMP", .needs_path = true}},
	};
	struct file file = {(const uint8_t *)data, bytes};
	for (const struct signature *s = signatures; s < signatures + ARRAY_LENGTH(signatures); s++) {
		if (has_at(file, s->offset, s->magic)) {
			bool decodable = s->count_pixels && bytes <= MAX_SENT_BYTES &&
			                 s->count_pixels(file) <= LIMIT_IMAGE_PIXELS;
			return decodable ? NULL : &s->kind;
		}
	}
	return bytes && is_svg(file) ? &svg : NULL;
}
