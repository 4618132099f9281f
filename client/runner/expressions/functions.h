#pragma once

#include <jq.h>
#include <locale.h>

#include "client/runner/file/screen_file.h"

/* The functions that expressions have besides jq's own. */
struct functions {
	double wall; /* What `now` gives. */
	locale_t locale;
	const char *locale_name; /* The theme's, or NULL. */
	jv call;                 /* The arguments of the function that is being called. */
};

void functions_init(struct functions *functions, const struct screen_file *file);

/* Lets a program call those that are written in C. */
void functions_attach(struct functions *functions, jq_state *program);

/* Appends the definitions that a program needs, and no others, since each takes time to compile. */
void functions_write_used(struct buffer *out, const char *program);

/* Appends ,"NAME" for each. */
void functions_write_names(struct buffer *out);
