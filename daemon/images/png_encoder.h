#pragma once

#include <stdint.h>

#include "base/budget.h"
#include "protocol/buffer.h"
#include "protocol/error.h"

/* Writes a PNG file a row at a time, so that the whole picture is never in memory. */
struct png_encoder;

/* The file is appended to `out`, which must outlive the encoder. NULL, with the error set. */
struct png_encoder *png_encoder_create(struct budget *budget, struct buffer *out, int width,
                                       int height, struct error *error);

/* Takes NULL. */
void png_encoder_destroy(struct png_encoder *encoder);

/* Three bytes a pixel, red first. The last row ends the file. False when out of memory. */
bool png_encoder_add_row(struct png_encoder *encoder, const uint8_t *row);
