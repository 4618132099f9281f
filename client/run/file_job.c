/* A file that is sent when it changes or at intervals, or a folder whose files take turns. */

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/run/converter.h"
#include "client/run/tile.h"

/* A few files that are not pictures do not hold up the show, and many do not hold up the rest. */
#define MAX_SKIPPED 8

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

/* A file that was refused gives its turn to the next. */
static void end_turn(struct job *job, bool sent, double now) {
	bool is_slide_show = job->latest;
	if (!sent && is_slide_show && job->slides_skipped < MAX_SKIPPED) {
		job->slides_skipped++;
		job->due_seconds = now;
	} else {
		job->slides_skipped = 0;
	}
}

static void send_file(struct job *job, const char *path, double now) {
	if (converter_is_needed(job->entry)) {
		converter_start(job, path, now);
	} else {
		end_turn(job, tile_send_file(job, path), now);
	}
}

static void show_next_slide(struct job *job, DIR *folder, double now) {
	char name[NAME_MAX + 1], path[PATH_MAX + sizeof name];
	if (!find_after(folder, job->latest, name) && !find_after(folder, NULL, name)) {
		tile_fail(job, "the folder is empty");
		return;
	}
	free(job->latest);
	job->latest = strdup(name);
	snprintf(path, sizeof path, "%s/%s", job->entry->file, name);
	send_file(job, path, now);
}

static void start(struct job *job, double now) {
	job_repeat(job, now);
	DIR *folder = job->entry->every_seconds ? opendir(job->entry->file) : NULL;
	if (folder) {
		show_next_slide(job, folder, now);
		closedir(folder);
	} else {
		send_file(job, job->entry->file, now);
	}
}

static void finish(struct job *job, const char *failure, double now) {
	end_turn(job, converter_finish(job, failure), now);
}

const struct job_type file_job = {
	.start = start,
	.read_bytes = JOB_READ_BYTES,
	.take_output = job_collect_output,
	.finish = finish,
};
