#pragma once

#include "images/image.h"

/* Tells a file's format by its first bytes. For any other kind, the error says what it seems. */
bool sniff_format(const void *bytes, size_t length, enum image_format *format, struct error *error);

const char *image_format_name(enum image_format format);
