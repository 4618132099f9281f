#include "client/command/script.h"

#include <string.h>

#include "client/command/input.h"

bool script_init(struct script *script, const char *data, size_t bytes, struct fault *fault) {
	*script = (struct script){.line = 1};
	bool valid = input_as_text(&script->text, data, bytes, fault);
	script->at = script->text.data;
	return valid;
}

void script_finish(struct script *script) {
	buffer_finish(&script->text);
	buffer_finish(&script->words);
}

static bool skip_continuation(struct script *script) {
	if (script->at[0] != '\\' || script->at[1] != '\n') {
		return false;
	}
	script->at += 2;
	script->line++;
	return true;
}

/* Words are unquoted in place, since they can only get shorter. */
static void copy_character(struct script *script, char **to, const char *escapable) {
	if (*escapable && skip_continuation(script)) {
		return;
	}
	script->at += script->at[0] == '\\' && script->at[1] && strchr(escapable, script->at[1]);
	script->line += *script->at == '\n';
	*(*to)++ = *script->at++;
}

/* Only a quote that opens a word or a value may span lines: an apostrophe must not swallow any. */
static bool copy_quoted(struct script *script, char **to, bool may_span, struct fault *fault) {
	unsigned long line = script->line;
	char quote = *script->at++;
	while (*script->at != quote) {
		if (!*script->at || (*script->at == '\n' && !may_span)) {
			return fault_at(fault, line, "a %c is not closed; for the character itself, write \\%c",
			                quote, quote);
		}
		copy_character(script, to, quote == '"' ? "\"\\$`" : "");
	}
	script->at++;
	return true;
}

/* Sets `ending` to the character after the word, which it moves past. */
static bool take_word(struct script *script, char *ending, struct fault *fault) {
	char *word = script->at, *to = word;
	while (*script->at && !strchr(" \t\n", *script->at)) {
		if (*script->at != '"' && *script->at != '\'') {
			copy_character(script, &to, "\"'\\ #");
		} else if (!copy_quoted(script, &to, to == word || to[-1] == '=', fault)) {
			return false;
		}
	}
	*ending = *script->at;
	script->at += *ending != '\0';
	*to = '\0';
	buffer_append(&script->words, &word, sizeof word);
	return !script->words.failed || fault_no_memory(fault);
}

bool script_next(struct script *script, struct script_line *line, struct fault *fault) {
	buffer_truncate(&script->words, 0);
	*line = (struct script_line){0};
	for (char last = ' '; *script->at && !(last == '\n' && line->count);) {
		if (skip_continuation(script)) {
			continue;
		}
		if (*script->at == '#') {
			script->at = strchrnul(script->at, '\n');
			continue;
		}
		if (strchr(" \t\n", *script->at)) {
			last = *script->at++;
		} else {
			line->number = line->count++ ? line->number : script->line;
			if (!take_word(script, &last, fault)) {
				return false;
			}
		}
		script->line += last == '\n';
	}
	line->words = (char **)script->words.data;
	return true;
}
