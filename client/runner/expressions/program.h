#pragma once

#include "client/runner/expressions/functions.h"
#include "client/runner/file/screen_file.h"

/*
 * A file's expressions, compiled. libjq 1.6 spends tens of milliseconds on any program, however
 * small, so each program holds many expressions and is told which one to run.
 */
struct programs {
	const struct screen_file *file;
	struct functions functions;
	jq_state **items;
	int *places; /* For each formula, among the distinct ones. A dashboard repeats a few often. */
};

typedef void program_mistake_fn(void *owner, const struct formula *formula, const char *message);

/* They last as long as the process. After a mistake, none may be started. */
void programs_compile(struct programs *programs, const struct screen_file *file,
                      program_mistake_fn *mistake, void *owner);

/* Takes over the values. Returns the program whose jq_next gives the formula's results. */
jq_state *programs_start(struct programs *programs, const struct formula *formula, jv input,
                         jv definitions, jv variables);
