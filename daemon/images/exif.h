#pragma once

#include "images/image.h"

/* What EXIF data says of a picture. The data may start with "Exif\0\0" or with its TIFF header. */
enum orientation exif_orientation(const uint8_t *bytes, size_t length);
