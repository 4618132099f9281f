#pragma once

#include <stdbool.h>

/* Reading keywords as people type them: in any letter case, with white space around them. */

const char *words_skip_space(const char *text);

/* Moves past `word` if it comes next, and not as the start of a longer word. */
bool words_take(const char **text, const char *word);

/* The same for any of a NULL-terminated list. Returns its index, or -1. */
int words_take_any(const char **text, const char *const *words);

/* Whether the text is that word and nothing more. */
bool words_equal(const char *text, const char *word);

/* Of the names that clients made, no more than this are worth the time to offer. */
#define SUGGESTION_MAX_OFFERS 200

/* Finds what a misspelt name may have meant. Start with `{.typed = ...}` and offer each name. */
struct suggestion {
	const char *typed, *best;
	int distance;
	char text[80];
};

void suggestion_offer(struct suggestion *suggestion, const char *name);

/* "; did you mean ...?", or `otherwise`. It lasts as long as the suggestion. */
const char *suggestion_text(struct suggestion *suggestion, const char *otherwise);
