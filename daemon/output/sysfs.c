#include "output/sysfs.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

static char *join(const char *folder, const char *name, char path[PATH_MAX]) {
	snprintf(path, PATH_MAX, "%s/%s", folder, name);
	return path;
}

char *sysfs_read(const char *folder, const char *attribute, char text[SYSFS_TEXT_BYTES]) {
	char path[PATH_MAX];
	FILE *file = fopen(join(folder, attribute, path), "re");
	if (!file || !fgets(text, SYSFS_TEXT_BYTES, file)) {
		*text = '\0';
	}
	if (file) {
		fclose(file);
	}
	text[strcspn(text, "\n")] = '\0';
	return text;
}

long sysfs_read_number(const char *folder, const char *attribute) {
	char text[SYSFS_TEXT_BYTES];
	return *sysfs_read(folder, attribute, text) ? strtol(text, NULL, 10) : -1;
}

bool sysfs_write_number(const char *folder, const char *attribute, long number) {
	char path[PATH_MAX];
	int fd = open(join(folder, attribute, path), O_WRONLY | O_TRUNC | O_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	bool written = dprintf(fd, "%ld\n", number) > 0;
	close(fd);
	return written;
}

char *sysfs_parent(const char *folder, char path[SYSFS_PATH_BYTES]) {
	char link[PATH_MAX], real[PATH_MAX];
	if (!realpath(join(folder, "device", link), real) ||
	    snprintf(path, SYSFS_PATH_BYTES, "%s", real) >= SYSFS_PATH_BYTES) {
		*path = '\0';
	}
	return path;
}

char *sysfs_parent_of_node(dev_t number, char path[SYSFS_PATH_BYTES]) {
	char folder[48];
	snprintf(folder, sizeof folder, "/sys/dev/char/%u:%u", major(number), minor(number));
	return sysfs_parent(folder, path);
}

bool sysfs_has(const char *folder, const char *pattern) {
	char path[PATH_MAX];
	glob_t matches = {0};
	bool found = *folder && glob(join(folder, pattern, path), 0, NULL, &matches) == 0;
	globfree(&matches);
	return found;
}

bool sysfs_is_within(const char *path, const char *folder) {
	size_t length = strlen(folder);
	return length && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}
