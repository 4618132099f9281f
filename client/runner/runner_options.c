#include "client/runner/runner_options.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/runner/base/memory.h"
#include "client/runner/file/path.h"
#include "protocol/quantity.h"

/* A pipe must not take the place of a standard stream that the caller closed. */
static void fill_standard_streams(void) {
	int fd;
	while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
	}
	if (fd >= 0) {
		close(fd);
	}
}

static enum status take_file(struct screen_file_options *file, const struct cli *cli) {
	bool is_usable = strcmp(cli->words[1], "-") != 0;
	for (int i = 2; i < cli->word_count; i++) {
		is_usable = is_usable && strchr(cli->words[i], '=');
	}
	if (!is_usable) {
		return report(STATUS_USAGE, "%s takes one file and then any NAME=VALUE", cli->words[0]);
	}
	char *path = path_make_absolute(cli->words[1]);
	if (!path) {
		return report(STATUS_REFUSED, "%s: %s", cli->words[1], strerror(errno));
	}
	*file = (struct screen_file_options){cli->words[1],          path,
	                                     path_normalize(path),   cli->words + 2,
	                                     cli->word_count - 2,    cli->flags[FLAG_ROWS],
	                                     cli->flags[FLAG_WINDOW]};
	return STATUS_DONE;
}

enum status runner_options_init(struct runner_options *options, const struct cli *cli) {
	const char *clock = cli->flags[FLAG_CLOCK];
	*options = (struct runner_options){.once = cli->flags[FLAG_ONCE] || cli->flags[FLAG_SHOW],
	                                   .clock = NAN};
	memory_take_over_json();
	fill_standard_streams();
	if (clock && !quantity_parse_time(clock, &options->clock)) {
		return report(STATUS_USAGE, "--clock needs a time such as 2027-01-01T12:00, got \"%.40s\"",
		              clock);
	}
	return cli->word_count > 1 ? take_file(&options->file, cli) : STATUS_DONE;
}

void runner_options_finish(struct runner_options *options) {
	free((char *)options->file.path);
	free((char *)options->file.owner);
}
