#pragma once

#include "client/cli/cli.h"
#include "client/runner/file/screen_file.h"

/* What `run` and `view` take from the command line: [FILE [NAME=VALUE...]] and their flags. */
struct runner_options {
	struct screen_file_options file; /* All zeros if no file is named. */
	bool once;                       /* Each source gives its data one time, and then it ends. */
	double clock;                    /* The time at which its clock stands, or NAN. */
};

/* Reports its own failure. The options need finishing either way. */
enum status runner_options_init(struct runner_options *options, const struct cli *cli);
void runner_options_finish(struct runner_options *options);
