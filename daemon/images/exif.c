#include "images/exif.h"

#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "Exif\0"

/* libexif reads no more than a JPEG's segment can hold. */
#define MAX_BYTES 0xffff

/* libexif needs the header, which a PNG never has and a WebP may lack. */
static ExifData *parse(const uint8_t *bytes, size_t length) {
	length = MIN(length, MAX_BYTES);
	if (length >= sizeof HEADER && memcmp(bytes, HEADER, sizeof HEADER) == 0) {
		return exif_data_new_from_data(bytes, length);
	}
	uint8_t *copy = malloc(sizeof HEADER + length);
	if (!copy) {
		return NULL;
	}
	memcpy(copy, HEADER, sizeof HEADER);
	memcpy(copy + sizeof HEADER, bytes, length);
	ExifData *exif = exif_data_new_from_data(copy, sizeof HEADER + length);
	free(copy);
	return exif;
}

enum orientation exif_orientation(const uint8_t *bytes, size_t length) {
	enum {
		X = ORIENTATION_FLIP_X,
		Y = ORIENTATION_FLIP_Y,
		T = ORIENTATION_TRANSPOSE
	};
	static const uint8_t by_tag[] = {0, 0, X, X | Y, Y, T, T | Y, T | X | Y, T | X};
	ExifData *exif = parse(bytes, length);
	if (!exif) {
		return ORIENTATION_UPRIGHT;
	}
	const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
	size_t tag = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
	                 ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
	                 : 0;
	exif_data_unref(exif);
	return tag < ARRAY_LENGTH(by_tag) ? by_tag[tag] : ORIENTATION_UPRIGHT;
}
