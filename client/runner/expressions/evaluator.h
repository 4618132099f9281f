#pragma once

#include "client/runner/base/loop.h"
#include "client/runner/file/screen_file.h"

/*
 * Evaluates a file's expressions. libjq aborts when memory runs out and cannot be interrupted, so
 * it runs in a child process, with limits. A call waits for the child, for a second at most.
 */
struct evaluator;

/* Compiles the expressions, and refuses the file for each that has a mistake. The file must outlive
 * it. */
struct evaluator *evaluator_create(struct screen_file *file, struct loop *loop);

/* Takes NULL. */
void evaluator_destroy(struct evaluator *evaluator);

/* Gives the $NAME that a line defines its data, as JSON. The text must last until the next call for
 * that line. */
void evaluator_define(struct evaluator *evaluator, const struct line *line, const char *json);

/* What a formula sees besides the file's names. Formulas that share one are given it once. */
struct context {
	const char *input;      /* `.` as JSON, or NULL for null. */
	const cJSON *variables; /* An object of more $NAMEs, or NULL. */
	unsigned long serial;   /* The evaluator's own. It starts as 0. */
};

/* An array of all the results for `each`, and otherwise the only one, or null. NULL on a fault. */
cJSON *evaluator_run(struct evaluator *evaluator, const struct formula *formula,
                     struct context *context, struct fault *fault);

/* Data as JSON text, in which whole numbers that jq would round are strings. The caller frees it.
 */
char *evaluator_print(const cJSON *data);
