#pragma once

#include "client/run/channel.h"
#include "client/run/screen_file.h"

/*
 * Makes the screen what the file says, in one frame, and reports what the daemon refuses.
 * `previous` is the version that this daemon was last given, or NULL. With one, lines that are the
 * same are left alone, and so are fields that other scripts have set.
 */
enum status apply_file(const struct screen_file *file, const struct screen_file *previous,
                       struct channel *channel, time_t now);
