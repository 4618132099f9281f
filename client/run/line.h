#pragma once

#include "client/run/screen_file.h"
#include "client/script.h"

/* What the lines so far mean for the next one. */
struct line_context {
	const struct screen_file *file;
	int rank;     /* Of the last object. */
	int drawings; /* How many had no id. */
};

/*
 * Reads one line of a screen file, and adds the fields that it gets by default. `source` is the
 * line as it was typed, at the same offsets as its words. The entry needs finishing even on a
 * fault.
 */
bool line_parse(struct entry *entry, struct line_context *context, struct script_line line,
                const char *source, struct fault *fault);

/* Gives the entry a field, unless it has that one or its op does not. */
bool line_add_default(struct entry *entry, const char *name, const char *value);
