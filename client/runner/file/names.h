#pragma once

#include "client/runner/file/screen_file.h"

/*
 * Finds what each $NAME stands for, which lines are repeated with a group, and where each line's
 * value comes from. Refuses circles, and a source's data where it could become syntax.
 */
void names_resolve(struct screen_file *file);

/* "; did you mean ...?" for a $NAME that the formula cannot see, or "". The caller frees it. */
char *names_suggest(const struct screen_file *file, const struct formula *formula,
                    const char *name);
