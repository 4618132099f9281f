#include "protocol/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "protocol/macros.h"

#define LONGEST_NAME 32

const char *words_skip_space(const char *text) {
	while (isspace((unsigned char)*text)) {
		text++;
	}
	return text;
}

bool words_take(const char **text, const char *word) {
	const char *start = words_skip_space(*text);
	size_t length = strlen(word);
	if (strncasecmp(start, word, length) != 0 ||
	    (isalpha((unsigned char)word[length - 1]) && isalpha((unsigned char)start[length]))) {
		return false;
	}
	*text = start + length;
	return true;
}

int words_take_any(const char **text, const char *const *words) {
	for (int i = 0; words[i]; i++) {
		if (words_take(text, words[i])) {
			return i;
		}
	}
	return -1;
}

bool words_equal(const char *text, const char *word) {
	return words_take(&text, word) && !*words_skip_space(text);
}

static bool alike(char a, char b) {
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
	int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
	for (int i = 0; i <= a_length; i++) {
		for (int j = 0; j <= b_length; j++) {
			int least = i + j;
			if (i && j) {
				least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
				least = MIN(least, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
			}
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
				least = MIN(least, cost[i - 2][j - 2] + 1);
			}
			cost[i][j] = least;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *name) {
	int typed_length = (int)strnlen(suggestion->typed, LONGEST_NAME);
	int length = (int)strnlen(name, LONGEST_NAME), shorter = MIN(typed_length, length);
	int distance = edit_distance(suggestion->typed, typed_length, name, length);
	/* A beginning counts too: "width" for w, "rectangle" for rect. */
	bool near = distance <= (MAX(typed_length, length) + 1) / 3 ||
	            (shorter && strncasecmp(suggestion->typed, name, shorter) == 0);
	if (near && (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = name;
		suggestion->distance = distance;
	}
}

const char *suggestion_text(struct suggestion *suggestion, const char *otherwise) {
	if (!suggestion->best) {
		return otherwise;
	}
	snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%.56s\"?",
	         suggestion->best);
	return suggestion->text;
}
