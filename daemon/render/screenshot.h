#pragma once

#include "render/view.h"

/* A picture of part of a refreshed view. */
struct screenshot;

struct screenshot_request {
	struct box box; /* On the screen, and not empty. */
	int scale;
	enum shot_format format;
	/*
	 * Unless NULL, it moves a band of the screen to its place in `copy`, as something else would
	 * show it. `copy` then has `size`, and `box` is a part of that.
	 */
	void (*convert)(const void *data, const struct surface *band, const struct surface *copy);
	const void *data;
	struct box size;
};

/* NULL, with the error set. */
struct screenshot *screenshot_create(struct view *view, struct screenshot_request request,
                                     struct error *error);

/* Takes NULL. */
void screenshot_destroy(struct screenshot *screenshot);

/* Encodes some more of it. It fails only for want of memory. */
enum progress screenshot_advance(struct screenshot *screenshot, double deadline);

/* The view must not change until this is false. Where there is memory, it is copied first. */
bool screenshot_needs_view(const struct screenshot *screenshot);

/* What has been encoded so far. The caller may consume it. */
struct buffer *screenshot_bytes(struct screenshot *screenshot);

/* Writes the whole screen to a PNG file, in one go. Logs why it fails. */
bool screenshot_save(struct view *view, const char *path);
