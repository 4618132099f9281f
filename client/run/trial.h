#pragma once

#include "client/run/channel.h"
#include "client/run/screen_file.h"

/*
 * Finds the mistakes that only the daemon can see, such as an unknown time zone, and reports them
 * with their lines. One batch makes hidden copies of the file's objects and removes them again, so
 * no frame shows them and no other client meets them.
 */
enum status trial_run(const struct screen_file *file, struct channel *channel);
