#pragma once

#include "format/locale.h"

/* The language of a locale's name, such as de_DE, for `struct locale`. 0 if it has no words here.
 */
int translation_find_language(const char *locale_name);

/*
 * A phrase that the daemon puts on the screen, in the locale's language if translation.c has it,
 * or else as it is. As with gettext, the phrase may be a format for printf. `locale` may be NULL.
 */
const char *translate(const struct locale *locale, const char *english)
	__attribute__((format_arg(2)));
