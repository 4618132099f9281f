#pragma once

#include "protocol/error.h"
#include "raster/bitmap.h"

/*
 * An opaque bitmap whose pixels are a client's memfd, which stays the caller's to close. It counts
 * against the budget. NULL, with the error set, unless reading it can never fault.
 */
struct bitmap *shared_frame_map(struct budget *budget, int fd, int width, int height,
                                struct error *error);
