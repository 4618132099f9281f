/*
 * What the plain CLI has in place of client/runner/. Scripts start it for every update, so it links
 * no library for networks or formats. The runner is the same program with those linked in.
 */

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"

/* From this program's folder: where the runner is installed, and where it is built. */
static const char *const runner_paths[] = {"../libexec/scanout/scanout-runner", "scanout-runner"};

/* Returns only if the runner cannot be started. */
static enum status hand_over(struct cli *cli) {
	char self[PATH_MAX] = "", path[PATH_MAX + 64];
	char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
	for (size_t i = 0; slash && i < ARRAY_LENGTH(runner_paths); i++) {
		snprintf(path, sizeof path, "%.*s/%s", (int)(slash - self), self, runner_paths[i]);
		execv(path, cli->arguments);
	}
	return report(STATUS_REFUSED, "cannot start scanout-runner, which is installed in libexec: %s",
	              strerror(errno));
}

enum status run_screen_file(struct cli *cli) {
	return hand_over(cli);
}

enum status run_import(struct cli *cli) {
	return hand_over(cli);
}
