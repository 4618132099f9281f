#pragma once

#include "client/command/usage.h"
#include "client/connection/link.h"

/* One run of the program. */
struct cli {
	const char *flags[FLAG_COUNT]; /* The value of each that was given, which may be "". */
	char **arguments;              /* All of them as they were given, from the program's name on. */
	char **words;                  /* The other arguments, from the subcommand on. */
	int word_count;
	struct link link;
};

/* A screen file that `new` prints. */
struct starter {
	const char *name, *help, *text;
	const char *preface; /* Comments to print above it, or NULL. */
};

/* The last has no name. */
extern const struct starter starters[];

/* The subcommands. Each reports its own failures. */
enum status run_op(struct cli *cli);
enum status run_send(struct cli *cli);
enum status run_batch(struct cli *cli);
enum status run_screen_file(struct cli *cli);
enum status run_import(struct cli *cli);
enum status run_view(struct cli *cli);
enum status run_new(struct cli *cli);
enum status run_feed(struct cli *cli);
enum status run_preview(struct cli *cli);
enum status run_events(struct cli *cli);
enum status run_follow(struct cli *cli);
enum status run_health(struct cli *cli);
enum status run_video(struct cli *cli);
enum status run_help(struct cli *cli);

/*
 * For a format that only the runner reads. In the runner this does nothing. The plain CLI becomes
 * the runner, and returns only if it cannot. If the input `path` has been read already, and may not
 * be readable twice, the runner gets `text` in its place. Both may be NULL.
 */
enum status require_runner(struct cli *cli, const char *path, const struct buffer *text);

/* Explains an op or a tool, or with NULL the whole program. */
enum status help_print(const char *name);

/* Prints what the last of the arguments may become, for the shells' completion scripts. */
enum status complete_print(char **arguments, int count);
