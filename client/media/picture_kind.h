#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A picture that has to be converted before the daemon can draw it. */
struct picture_kind {
	const char *name;
	bool vector;     /* It is sharp at any size, so it may be enlarged too. */
	bool photo;      /* Lossy compression suits it. */
	bool heif;       /* It may name its colours in an nclx box. */
	bool needs_path; /* libvips reads it only through ImageMagick, which takes no stream. */
};

/* NULL for a picture that the daemon takes as it is, and for anything that is no picture. */
const struct picture_kind *picture_kind_to_convert(const char *data, size_t bytes);
