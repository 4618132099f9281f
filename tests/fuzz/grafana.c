/* A Grafana dashboard, through to the lines of its screen file. None may reach beyond queries. */

#include <string.h>

#include "client/command/script.h"
#include "client/runner/base/memory.h"
#include "client/runner/grafana/importer.h"
#include "tests/fuzz/client_checks.h"

/* Outside its strings, and in their gaps, an expression names nothing that reads the machine. */
static void require_harmless(const char *expression) {
	int gaps[8], depth = 0, open = 0;
	bool in_string = false;
	for (const char *at = expression; *at; at++) {
		if (in_string && *at == '\\') {
			require(*++at && depth < 8);
			in_string = *at != '(';
			gaps[depth] = open;
			depth += !in_string;
		} else if (in_string || *at == '"') {
			in_string ^= *at == '"';
		} else if (*at == ')' && depth && gaps[depth - 1] == open) {
			depth--;
			in_string = true;
		} else if (*at == '(' || *at == ')') {
			open += *at == '(' ? 1 : -1;
		} else {
			size_t length =
				strspn(at, "$_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789");
			char *word = text_format("%.*s", (int)length, at);
			require(!is_one_of(word, "$ENV env input inputs include import $__loc__") &&
			        *at != '#');
			free(word);
			at += length ? length - 1 : 0;
		}
	}
	require(!in_string && !depth && !open);
}

static void check_word(const char *op, const char *word) {
	char *name = text_format("%.*s", (int)strcspn(word, "="), word);
	const char *value = word + strlen(name) + 1;
	bool is_expression = *name && name[strlen(name) - 1] == ':';
	name[strlen(name) - is_expression] = '\0';
	require(strcmp(op, "let") == 0 ||
	        !is_one_of(name, "exec on file url send server ca token user password icon font"));
	if (is_expression || (strcmp(op, "let") != 0 && is_one_of(name, "from each"))) {
		require_harmless(value);
	}
	free(name);
}

static void check_line(struct script_line line) {
	const char *op = line.words[0];
	require(is_one_of(op, "let source theme show page group text stat gauge bar bars pie chart "
	                      "timeline heatmap table"));
	bool has_id = !is_one_of(op, "let theme show");
	require(line.count > 1 && !strchr(line.words[1], '=') == has_id);
	for (int i = 1 + has_id; i < line.count; i++) {
		require(strchr(line.words[i], '='));
		check_word(op, line.words[i]);
	}
}

static void require_printable_lines(const struct buffer *text) {
	for (size_t at = 0; at < text->length;) {
		const char *end = memchr(text->data + at, '\n', text->length - at);
		require(end);
		struct buffer line = {.data = text->data + at, .length = end - text->data - at};
		require_printable(&line);
		at += line.length + 1;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	struct buffer text = {0}, notes = {0};
	struct fault fault;
	if (grafana_import(&text, &notes, (const char *)data, bytes, &(struct import_options){0},
	                   &fault)) {
		struct script script;
		struct script_line line;
		require_printable_lines(&text);
		require_printable_lines(&notes);
		require(script_init(&script, text.data, text.length, &fault));
		for (require(script_next(&script, &line, &fault)); line.count;
		     require(script_next(&script, &line, &fault))) {
			check_line(line);
		}
		script_finish(&script);
	}
	buffer_finish(&text);
	buffer_finish(&notes);
	return 0;
}
