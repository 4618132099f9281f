/* A file that is sent when it changes or at intervals, or a folder whose files take turns. */

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/run/tile.h"

/* A few files that are not pictures do not hold up the show, and many do not hold up the rest. */
#define MAX_TRIES 8

static bool is_slide(DIR *folder, const char *name) {
	struct stat status;
	return *name != '.' && fstatat(dirfd(folder), name, &status, 0) == 0 && S_ISREG(status.st_mode);
}

/* Finds the first name after `current`, which may be NULL. Numbers sort as numbers. */
static bool find_after(DIR *folder, const char *current, char next[NAME_MAX + 1]) {
	*next = '\0';
	rewinddir(folder);
	for (const struct dirent *item; (item = readdir(folder));) {
		const char *name = item->d_name;
		if ((!current || strverscmp(name, current) > 0) && (!*next || strverscmp(name, next) < 0) &&
		    is_slide(folder, name)) {
			snprintf(next, NAME_MAX + 1, "%s", name);
		}
	}
	return *next;
}

static void show_next_slide(struct job *job, DIR *folder) {
	char name[NAME_MAX + 1], path[PATH_MAX + sizeof name], first[sizeof name] = "";
	for (int tries = 0; tries < MAX_TRIES; tries++) {
		if (!find_after(folder, job->latest, name) && !find_after(folder, NULL, name)) {
			tile_fail(job, "the folder is empty");
			return;
		}
		if (strcmp(name, first) == 0) {
			return;
		}
		if (!tries) {
			memcpy(first, name, sizeof name);
		}
		free(job->latest);
		job->latest = strdup(name);
		snprintf(path, sizeof path, "%s/%s", job->entry->file, name);
		if (tile_send_file(job, path) || !session_is_open(job->context->session)) {
			return;
		}
	}
}

static void start(struct job *job, double now) {
	job_repeat(job, now);
	DIR *folder = job->entry->every_seconds ? opendir(job->entry->file) : NULL;
	if (folder) {
		show_next_slide(job, folder);
		closedir(folder);
	} else {
		tile_send_file(job, job->entry->file);
	}
}

const struct job_type file_job = {.start = start};
