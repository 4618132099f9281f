#include "client/runner/file/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/runner/base/memory.h"

#define MAX_LINKS 16

char *path_join(const char *folder, const char *path) {
	return *path == '/' ? text_copy(path) : text_format("%s/%s", folder, path);
}

char *path_make_absolute(const char *path) {
	char *folder = *path == '/' ? text_copy("") : getcwd(NULL, 0);
	char *absolute = folder ? path_join(folder, path) : NULL;
	free(folder);
	return absolute;
}

char *path_normalize(const char *absolute) {
	char *path = memory_allocate(strlen(absolute) + 2), *end = path;
	for (size_t length; *(absolute += strspn(absolute, "/")); absolute += length) {
		length = strcspn(absolute, "/");
		if (length == 2 && strncmp(absolute, "..", 2) == 0) {
			while (end > path && *--end != '/') {
			}
		} else if (length != 1 || *absolute != '.') {
			*end++ = '/';
			end = mempcpy(end, absolute, length);
		}
	}
	*end = '\0';
	return path;
}

char *path_find_folder(const char *absolute) {
	const char *slash = strrchr(absolute, '/');
	char *written = text_format("%.*s/", (int)(slash - absolute), absolute),
		 *real = realpath(written, NULL);
	char *file = text_format("%s/%s", real ? real : written, slash + 1), target[PATH_MAX];
	free(written);
	free(real);
	ssize_t length;
	for (int links = 0; links < MAX_LINKS && (length = readlink(file, target, sizeof target)) > 0;
	     links++) {
		int kept = *target == '/' ? 0 : (int)(strrchr(file, '/') + 1 - file);
		char *next = text_format("%.*s%.*s", kept, file, (int)length, target);
		free(file);
		file = next;
	}
	char *end = strrchr(file, '/');
	end[end == file] = '\0';
	return file;
}
