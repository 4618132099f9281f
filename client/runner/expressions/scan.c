#include "client/runner/expressions/scan.h"

#include <ctype.h>
#include <string.h>

#include "protocol/macros.h"
#include "protocol/words.h"

#define MAX_DEPTH 64
#define MAX_NAME_BYTES 64

struct scanner {
	struct scan *scan;
	const char *at;
	/* What closes each thing that is open. A string's gap is closed by ), and then the string goes
	 * on. */
	char closers[MAX_DEPTH + 1];
	int depth;
	bool after_value; /* A dot here picks from that value, and not from the input. */
	bool after_pipe;  /* From here on, a dot at the outer level is an earlier step's result. */
	bool has_binding; /* After `as $x |`, the input is still what it was before. */
};

static size_t name_length(const char *text) {
	size_t length = 0;
	while (isalnum((unsigned char)text[length]) || text[length] == '_') {
		length++;
	}
	return length;
}

static void add_name(struct buffer *names, const char *name, size_t length) {
	buffer_append(names, name, length);
	buffer_append(names, "", 1);
}

static bool is_word(const char *text, size_t length, const char *word) {
	return strlen(word) == length && strncmp(text, word, length) == 0;
}

static bool is_keyword(const char *text, size_t length) {
	static const char *const keywords[] = {
		"as",  "def",   "if",    "then",  "elif",   "else",    "end",    "and",     "or",
		"try", "catch", "label", "break", "reduce", "foreach", "import", "include", "module"};
	for (size_t i = 0; i < ARRAY_LENGTH(keywords); i++) {
		if (is_word(text, length, keywords[i])) {
			return true;
		}
	}
	return false;
}

static bool open_one(struct scanner *scanner, char closer, struct fault *fault) {
	if (scanner->depth == MAX_DEPTH) {
		return fault_at(fault, 0, "it is nested past the limit of %d levels", MAX_DEPTH);
	}
	scanner->closers[++scanner->depth] = closer;
	scanner->after_value = false;
	return true;
}

static bool step_in_string(struct scanner *scanner, struct fault *fault) {
	char c = *scanner->at++;
	if (c == '"') {
		scanner->depth--;
		scanner->after_value = true;
	} else if (c == '\\' && *scanner->at && *scanner->at++ == '(') {
		return open_one(scanner, ')', fault);
	}
	return true;
}

static void take_name(struct scanner *scanner, char sign) {
	struct scan *scan = scanner->scan;
	const char *name = scanner->at;
	size_t length = name_length(name);
	scanner->at += length;
	scanner->after_value = sign || !is_keyword(name, length);
	if (sign == '$' && length) {
		scan->uses_environment |= is_word(name, length, "ENV");
		add_name(&scan->variables, name, length);
	} else if (!sign && !isdigit((unsigned char)*name)) {
		scan->uses_environment |= is_word(name, length, "env");
		scan->uses_now |= is_word(name, length, "now");
		scanner->has_binding |= is_word(name, length, "as");
		add_name(&scan->words, name, length);
	}
}

static bool step(struct scanner *scanner, struct fault *fault) {
	static const char openers[] = "([{\"", closers[] = ")]}\"";
	char c = *scanner->at;
	if (name_length(scanner->at)) {
		take_name(scanner, '\0');
		return true;
	}
	scanner->at++;
	if (strchr(openers, c)) {
		return open_one(scanner, closers[strchr(openers, c) - openers], fault);
	}
	if (strchr(closers, c) && scanner->closers[scanner->depth--] != c) {
		return fault_at(fault, 0, "a %c closes nothing", c);
	}
	if (c == '.' || c == '$') {
		scanner->scan->uses_input |= c == '.' && !scanner->after_value && !scanner->after_pipe;
		take_name(scanner, c);
	} else if (c == '#') {
		scanner->at = strchrnul(scanner->at, '\n');
	} else if (!isspace((unsigned char)c)) {
		scanner->after_pipe |= c == '|' && !scanner->depth && !scanner->has_binding;
		scanner->after_value = strchr(")]}?", c);
	}
	return true;
}

bool expression_scan(struct scan *scan, const char *text, struct fault *fault) {
	text = words_skip_space(text);
	*scan = (struct scan){.fixed_bytes = -1};
	struct scanner scanner = {scan, text};
	const char *first_closed = NULL;
	while (*scanner.at) {
		if (!(scanner.closers[scanner.depth] == '"' ? step_in_string : step)(&scanner, fault)) {
			return false;
		}
		first_closed = first_closed || scanner.depth ? first_closed : scanner.at;
	}
	if (scanner.depth) {
		return fault_at(fault, 0, "a %c is missing", scanner.closers[scanner.depth]);
	}
	if (*text == '"' && first_closed && !*words_skip_space(first_closed)) {
		const char *gap = strstr(text, "\\(");
		scan->fixed_bytes = (gap ? gap : first_closed - 1) - text - 1;
	}
	/* An expression such as `length` has no dot, and can only be about its input. */
	scan->uses_input |=
		scan->words.length && !scan->variables.length && !scan->uses_now && !scan->uses_environment;
	return *text || fault_at(fault, 0, "the expression is empty");
}

void scan_finish(struct scan *scan) {
	buffer_finish(&scan->variables);
	buffer_finish(&scan->words);
}

bool expression_check_name(const char *name, struct fault *fault) {
	size_t length = strlen(name);
	if (!isalpha((unsigned char)*name) || name_length(name) != length || length > MAX_NAME_BYTES) {
		return fault_at(fault, 0,
		                "the name \"%.64s\" must start with a letter, and have only letters, "
		                "digits and _, up to %d",
		                name, MAX_NAME_BYTES);
	}
	return (!is_keyword(name, length) && strcmp(name, "ENV") != 0) ||
	       fault_at(fault, 0, "%s is a word of jq, so it cannot be a name", name);
}
