#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define SYSFS_PATH_BYTES 320
#define SYSFS_TEXT_BYTES 128

/* An attribute's first line, or "" if it can't be read. Returns `text`. */
char *sysfs_read(const char *folder, const char *attribute, char text[SYSFS_TEXT_BYTES]);

/* -1 if the attribute can't be read. */
long sysfs_read_number(const char *folder, const char *attribute);

/* False, with errno set, on failure. */
bool sysfs_write_number(const char *folder, const char *attribute, long number);

/* The real path of the device that `folder` belongs to, or "" if there is none. Returns `path`. */
char *sysfs_parent(const char *folder, char path[SYSFS_PATH_BYTES]);

/* The same for a character device, given its number. */
char *sysfs_parent_of_node(dev_t number, char path[SYSFS_PATH_BYTES]);

/* Whether anything under `folder` matches the shell pattern. False if `folder` is "". */
bool sysfs_has(const char *folder, const char *pattern);

/* Whether `path` is `folder`, or lies under it. False if `folder` is "". */
bool sysfs_is_within(const char *path, const char *folder);
