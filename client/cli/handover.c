/*
 * What the plain CLI has in place of client/runner/. Scripts start it for every update, so it links
 * no library for networks or formats. The runner is the same program with those linked in.
 */

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/data/parser.h"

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

enum status run_view(struct cli *cli) {
	return hand_over(cli);
}

/* Puts a copy of the text where the runner will look for `path`. */
static bool replace_input(struct cli *cli, const char *path, const struct buffer *text) {
	static char copy_path[32];
	struct stat status;
	bool is_stdin = strcmp(path, "-") == 0;
	if (!is_stdin && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
		return true;
	}
	int copy = memfd_create("batch", 0);
	if (copy < 0 || pwrite(copy, text->data, text->length, 0) != (ssize_t)text->length) {
		return false;
	}
	snprintf(copy_path, sizeof copy_path, "/dev/fd/%d", copy);
	for (char **argument = cli->arguments; !is_stdin && *argument; argument++) {
		*argument = *argument == path ? copy_path : *argument;
	}
	return !is_stdin || dup2(copy, STDIN_FILENO) >= 0;
}

enum status require_runner(struct cli *cli, const char *path, const struct buffer *text) {
	if (path && !replace_input(cli, path, text)) {
		return report(STATUS_REFUSED, "cannot pass the input on to scanout-runner: %s",
		              strerror(errno));
	}
	return hand_over(cli);
}

static cJSON *refuse_format(struct fault *fault) {
	fault_at(fault, 0, "only scanout-runner reads this format");
	return NULL;
}

cJSON *ics_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	return refuse_format(fault);
}

cJSON *feed_parse(const struct data_request *request, const char *bytes, size_t length,
                  struct fault *fault) {
	return refuse_format(fault);
}
