#pragma once

#include "client/runner/file/line.h"

/* A running command holds a descriptor, and a process usually gets 1,024. */
#define SCREEN_FILE_MAX_COMMANDS 500
#define SCREEN_FILE_MAX_BYTES (4 << 20)

/* The file that was named, or one that it includes. */
struct part {
	char *name;   /* For messages. */
	char *path;   /* Absolute. */
	char *folder; /* Where its commands run and its relative paths start. */
	struct list link;
};

struct screen_file_options {
	const char *name;       /* The path as it was given. */
	const char *path;       /* The same, absolute. */
	const char *owner;      /* The same without dots, which marks the file's objects. */
	char *const *overrides; /* The words NAME=VALUE, which overrule `let` lines. */
	int override_count;
	const char *rows, *window; /* For a Grafana dashboard. May be NULL. */
};

/* A screen file that has been read and checked. It holds nothing that runs. */
struct screen_file {
	const struct screen_file_options *options;
	struct list parts;
	struct line **lines;
	size_t line_count;
	struct line_set definitions; /* Sources, variables and servers, each after all that it uses. */
	void *by_key;                /* A tree for tsearch. */
	const struct formula **formulas;
	int formula_count;

	int mistakes;
	char *messages;      /* A line for each that was reported, or NULL. */
	char *first_mistake; /* Says where it is, and not what, so that it is fit for the screen. */
};

#define file_for_each_line(item, file)                                                         \
	for (struct line **item##_at = (file)->lines, *(item);                                     \
	     item##_at && item##_at < (file)->lines + (file)->line_count && ((item) = *item##_at); \
	     item##_at++)

/* Both report every mistake with its line, and count them in `mistakes`. */
struct screen_file *screen_file_read(const struct screen_file_options *options);
struct screen_file *screen_file_parse(const struct screen_file_options *options, const char *data,
                                      size_t bytes);

/* Takes NULL. */
void screen_file_destroy(struct screen_file *file);

/* The object's line, or with a prefix from struct line's `key`, another; or NULL. */
struct line *screen_file_find(const struct screen_file *file, char prefix, const char *name);

/* The line that declares what an `at` or `when` line changes, or NULL. */
const struct line *screen_file_find_target(const struct screen_file *file, const struct line *line);

/* Reports a mistake, and counts it. Without a line, it is one of the whole file. */
void screen_file_refuse(struct screen_file *file, const struct line *line, const char *message);

/* Writes "NAME:LINE: message" to standard error. */
void line_report(const struct line *line, const char *message);

/* Says where a line is, as in "wall.scanout line 12", for the screen. The caller frees it. */
char *line_place(const struct line *line);
