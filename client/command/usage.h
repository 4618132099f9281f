#pragma once

#include "client/command/describe.h"

/* The command line's grammar, for its parser, its help, completion and the manual. */

enum tool_id {
	TOOL_RUN,
	TOOL_NEW,
	TOOL_VIEW,
	TOOL_IMPORT,
	TOOL_SEND,
	TOOL_BATCH,
	TOOL_FEED,
	TOOL_SCREENSHOT,
	TOOL_VIDEO,
	TOOL_PREVIEW,
	TOOL_EVENTS,
	TOOL_FOLLOW,
	TOOL_HEALTH,
	TOOL_HELP,
	TOOL_COUNT,
};

/* A subcommand that is more than one op. */
struct tool {
	const char *name, *arguments, *help, *example;
};

enum flag_id {
	FLAG_SOCKET,
	FLAG_WAIT,
	FLAG_TIMEOUT,
	FLAG_PRINT,
	FLAG_CHECK,
	FLAG_ONCE,
	FLAG_SHOW,
	FLAG_CLOCK,
	FLAG_ROWS,
	FLAG_WINDOW,
	FLAG_LISTEN,
	FLAG_TOUCH,
	FLAG_ATOMIC,
	FLAG_STEP,
	FLAG_WATCH,
	FLAG_JSON,
	FLAG_PROMETHEUS,
	FLAG_HELP,
	FLAG_VERSION,
	FLAG_COUNT,
};

struct flag {
	const char *name, *help;
	const char *value;          /* What it takes, or NULL. */
	const char *subcommands[3]; /* The only ones that have it, if any are listed. */
};

/* A FIELD=VALUE that is for this program, and is not sent to the daemon. */
struct read_option {
	const char *name, *takes, *help;
};

#define READ_OPTION_COUNT 9

/* In the order of the members of struct read_options. */
extern const struct read_option read_option_list[READ_OPTION_COUNT];

extern const struct tool tools[TOOL_COUNT];
extern const struct flag flags[FLAG_COUNT];

/* Whether the flag lists that subcommand. */
bool flag_belongs_to(const struct flag *flag, const char *subcommand);

/* Those that it lists, as in "run or import". */
struct description flag_subcommands(const struct flag *flag);

/* NULL when there is none of that name. */
const struct tool *tool_find(const char *name);
