#pragma once

/* The caller frees what these return. */

/* NULL, with errno set, on failure. */
char *path_make_absolute(const char *path);

/* Drops ".", ".." and repeated slashes. Links stay, so that one can be changed under its name. */
char *path_normalize(const char *absolute);

/* The path, from that folder unless it is absolute. */
char *path_join(const char *folder, const char *path);

/*
 * The folder of the file that an absolute path leads to. A link to a folder that is met on the way
 * from one file to the next stays a link, so that swapping a ConfigMap's ..data moves no command.
 */
char *path_find_folder(const char *absolute);
