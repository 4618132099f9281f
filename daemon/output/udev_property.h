#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Copies a udev property of a character device. False, with `text` empty, if it is not set. */
bool udev_property_read(dev_t number, const char *name, char *text, size_t bytes);
