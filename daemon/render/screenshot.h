#pragma once

#include "render/view.h"

/* A picture of part of a refreshed view, which must not change while it is being taken. */
struct screenshot;

/* `box` is on the screen, and not empty. NULL, with the error set. */
struct screenshot *screenshot_create(struct view *view, struct box box, int scale,
                                     enum shot_format format, struct error *error);

/* Takes NULL. */
void screenshot_destroy(struct screenshot *screenshot);

/* Encodes some more of it. It fails only for want of memory. */
enum progress screenshot_advance(struct screenshot *screenshot, double deadline);

/* What has been encoded so far. The caller may consume it. */
struct buffer *screenshot_bytes(struct screenshot *screenshot);

/* Writes the whole screen to a PNG file, in one go. Logs why it fails. */
bool screenshot_save(struct view *view, const char *path);
