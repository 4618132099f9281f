#include "images/exif.h"

enum orientation exif_orientation(const uint8_t *bytes, size_t length) {
	return ORIENTATION_UPRIGHT;
}
