/* file=: a file that is read when it changes, or at intervals. */

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "client/command/input.h"
#include "client/runner/sources/source.h"
#include "protocol/json.h"

struct file_source {
	struct source source;
	struct watch *watch;
};

static bool claims(const cJSON *settings, const char *op) {
	return json_member(settings, "file");
}

static void changed(void *owner) {
	source_start_after(owner, 0);
}

static void init(struct source *source) {
	if (!source->every_seconds && !source->all->once) {
		((struct file_source *)source)->watch = watch_create(
			source->all->watcher, json_string(source->settings, "file"), true, changed, source);
	}
}

static void refuse(struct source *source, const char *path, const char *reason) {
	char failure[200];
	snprintf(failure, sizeof failure, "cannot read %.60s: %.100s", strrchr(path, '/') + 1, reason);
	source_fail(source, failure);
}

/* The kernel's own files, in /proc and /sys, are made as they are read, and take no blocks. */
static double age_of(const struct source *source, const struct stat *status) {
	double age = loop_wall(source->all->loop) - (double)status->st_mtim.tv_sec - 1;
	return status->st_blocks ? MAX(age, 0) : 0;
}

static void start(struct source *source) {
	const char *path = json_string(source->settings, "file");
	struct stat status;
	struct buffer bytes = {0};
	struct fault fault;
	if (stat(path, &status) < 0) {
		refuse(source, path, strerror(errno));
	} else if (!S_ISREG(status.st_mode)) {
		refuse(source, path, "it is not a regular file");
	} else if (json_member(source->settings, "picture")) {
		source_deliver(
			source,
			&(struct message){.path = path, .name = path, .age_seconds = age_of(source, &status)});
	} else if (!input_read_all(path, &bytes, &fault)) {
		refuse(source, path, errno == EACCES ? strerror(errno) : "it is too long or damaged");
	} else {
		source_deliver(source, &(struct message){.bytes = bytes.length ? bytes.data : "",
		                                         .length = bytes.length,
		                                         .name = path,
		                                         .age_seconds = age_of(source, &status)});
	}
	buffer_finish(&bytes);
	source_done(source, 0);
}

static void finish(struct source *source) {
	watch_destroy(((struct file_source *)source)->watch);
}

const struct source_type file_source = {
	.bytes = sizeof(struct file_source),
	.claims = claims,
	.init = init,
	.start = start,
	.finish = finish,
};
