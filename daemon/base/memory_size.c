#include "base/memory_size.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/macros.h"

static uint64_t read_limit(const char *root, const char *group, const char *name) {
	char path[PATH_MAX], text[32] = "";
	snprintf(path, sizeof path, "%s%s/%s", root, group, name);
	FILE *file = fopen(path, "re");
	if (!file) {
		return UINT64_MAX;
	}
	uint64_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
	fclose(file);
	return limit ? limit : UINT64_MAX; /* It says "max" for none. */
}

/* A parent's limit binds its children too. */
static uint64_t tightest_limit(const char *root, char *group, const char *name) {
	uint64_t least = UINT64_MAX;
	for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
		*end = '\0';
		uint64_t limit = read_limit(root, group, name);
		least = MIN(least, limit);
	}
	return least;
}

uint64_t memory_size_available(void) {
	uint64_t least = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	FILE *groups = fopen("/proc/self/cgroup", "re");
	if (!groups) {
		return least;
	}
	for (char line[1024]; fgets(line, sizeof line, groups);) {
		char *version1 = strstr(line, ":memory:");
		uint64_t limit = UINT64_MAX;
		if (strncmp(line, "0::", 3) == 0) {
			limit = tightest_limit("/sys/fs/cgroup", line + 3, "memory.max");
		} else if (version1) {
			limit = tightest_limit("/sys/fs/cgroup/memory", version1 + strlen(":memory:"),
			                       "memory.limit_in_bytes");
		}
		least = MIN(least, limit);
	}
	fclose(groups);
	return least;
}
