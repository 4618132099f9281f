#pragma once

#include <cJSON.h>

#include "client/command/report.h"
#include "client/runner/sources/prometheus_steps.h"
#include "protocol/buffer.h"

/* Variables in PromQL. A value is escaped for its place, so it never becomes syntax by accident. */

/* Where a walk through a query has got to. All zeros is its start. */
struct promql_place {
	char quote;      /* That of the string that it is in, or 0. */
	bool is_matcher; /* The string follows =, !=, =~ or !~. */
	bool is_pattern; /* The string follows =~ or !~. */
	bool in_comment;
	char last; /* The last character that was not white space. */
};

/* Moves over one character, or over an escape in a string. Returns how many bytes that is. */
size_t promql_advance(struct promql_place *place, const char *text);

/* $NAME, ${NAME} or ${NAME:FORMAT}. */
struct promql_reference {
	char name[64], format[16];
	size_t length;
};

/* Whether the text starts with a reference. $1 is none, since label_replace() has a use for it. */
bool promql_read_reference(const char *text, struct promql_reference *reference);

/* Whether it is the name of $__interval or one of its kin. */
bool promql_is_builtin(const char *name);

/* Calls `visit` with each variable that a text uses, other than those. Stops if that is false. */
bool promql_each_variable(const char *text, bool (*visit)(void *context, const char *name),
                          void *context);

struct promql_variables {
	const cJSON *(*find)(void *context, const char *name); /* NULL while it has no data. */
	void *context;
	struct steps steps;
};

enum promql_outcome {
	PROMQL_READY,
	PROMQL_WAITING,  /* A variable's source has not answered yet. */
	PROMQL_NO_VALUE, /* A variable is null or an empty array. The fault names it. */
	PROMQL_REFUSED,
};

/* Appends the query with its variables filled in, and a NUL. $$ is a dollar sign. */
enum promql_outcome promql_fill(struct buffer *out, const char *query,
                                const struct promql_variables *variables, struct fault *fault);

/* The same for a text that is no query, such as a series' label, in which nothing is escaped. */
enum promql_outcome promql_fill_text(struct buffer *out, const char *text,
                                     const struct promql_variables *variables, struct fault *fault);
