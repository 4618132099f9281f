#pragma once

#include "client/runner/file/line.h"

/* The words of a line that are for the runner, and are not sent to the daemon. */

enum setting_flags {
	SETTING_PLACE = 1 << 0,      /* It names a source, and a line has one of these at most. */
	SETTING_ACCESS = 1 << 1,     /* It says how to log in, and a server line may have it. */
	SETTING_NO_SOURCE = 1 << 2,  /* A source's data must have no say in it. */
	SETTING_TEMPLATE = 1 << 3,   /* A source's data may only fill gaps after its fixed start. */
	SETTING_CONSTANT = 1 << 4,   /* It takes no expression. */
	SETTING_EXPRESSION = 1 << 5, /* It is an expression, even after a plain =. */
	SETTING_TIMING = 1 << 6,     /* It is a duration, and has no bearing on what the data is. */
};

struct setting {
	const char *name;
	unsigned flags;
	enum role role;
};

/* NULL if there is none of that name. The options that say how to read data are settings too. */
const struct setting *setting_find(const char *name);

/* "; did you mean ...?" for a name that is near a setting's, or NULL. The caller frees it. */
char *setting_suggest(const char *name);

/* Refuses settings that contradict each other, the line's kind or its op. */
bool settings_check(const struct line *line, struct fault *fault);

/* The server that `address`, which is "url" or "send", or a query uses; or NULL. The caller frees
 * it. */
char *settings_server_name(const cJSON *settings, const char *address);

/*
 * Makes a line's settings, once all are known, what a source or an action takes: see struct source.
 * `find_server` gives a server's own settings, or NULL.
 */
typedef const cJSON *server_finder_fn(const void *data, const char *name);
bool settings_resolve(cJSON *settings, const struct line *line, const char *address,
                      server_finder_fn *find_server, const void *data, struct fault *fault);
