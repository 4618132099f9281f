#include "client/runner/grafana/line.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/command/command.h"
#include "client/command/json_text.h"
#include "protocol/number.h"
#include "protocol/parts.h"
#include "protocol/pattern.h"
#include "protocol/utf8.h"

#define WIDTH 100
#define INDENT "    "

struct word {
	enum word_kind kind;
	const char *key, *field, *value;
};

static struct word *first_word(const struct line *line) {
	return (struct word *)line->words.data;
}

static size_t word_count(const struct line *line) {
	return line->words.length / sizeof(struct word);
}

static bool same_key(const char *a, const char *b) {
	return a && b ? strcasecmp(a, b) == 0 : a == b;
}

void line_put(struct line *line, enum word_kind kind, const char *key, const char *field,
              const char *value) {
	for (size_t i = 0; i < word_count(line); i++) {
		struct word *word = first_word(line) + i;
		if (same_key(word->key, key) && strcmp(word->field, field) == 0) {
			*word = (struct word){kind, word->key, field, value};
			return;
		}
	}
	buffer_append(&line->words, &(struct word){kind, key, field, value}, sizeof(struct word));
	memory_check(line->words.failed ? NULL : line->words.data);
}

void line_set(struct line *line, const char *field, const char *value) {
	line_put(line, WORD_PLAIN, NULL, field, value);
}

void line_set_number(struct line *line, const char *key, const char *field, double number) {
	line_put(line, WORD_PLAIN, key, field, importer_format(line->importer, "%.12g", number));
}

bool line_judges(const struct line *line, const char *key) {
	for (size_t i = 0; i < word_count(line); i++) {
		const struct word *word = first_word(line) + i;
		if (same_key(word->key, key) && is_one_of(word->field, "warn crit map")) {
			return true;
		}
	}
	return false;
}

static int key_cost(const char *key) {
	struct pattern pattern;
	struct syntax_error error;
	return pattern_is(key) && pattern_compile(&pattern, key, &error) ? pattern_cost(&pattern) : 0;
}

bool line_has_room(const struct line *line, const char *key) {
	int count = 1, cost = key_cost(key);
	for (const struct word *word = first_word(line); word < first_word(line) + word_count(line);
	     word++) {
		const struct word *first = first_word(line);
		while (!same_key(first->key, word->key)) {
			first++;
		}
		if (same_key(word->key, key)) {
			return true;
		}
		if (word->key && first == word) {
			count++;
			cost += key_cost(word->key);
		}
	}
	return count <= LIMIT_CELLS && cost <= PARTS_MAX_COST;
}

const char *one_line(struct importer *importer, const char *text, size_t bytes) {
	struct buffer out = {0};
	for (size_t left = strnlen(text, bytes), length; left; text += length, left -= length) {
		uint32_t character;
		if (!(length = utf8_decode(text, left, &character))) {
			length = 1; /* This is what is left of a character that was cut in two. */
		} else if (utf8_is_control(character)) {
			buffer_append_text(&out, " ");
		} else {
			buffer_append(&out, text, length);
		}
	}
	return importer_keep(importer, &out);
}

static void append_quoted(struct importer *importer, struct buffer *out, const char *text) {
	text = one_line(importer, text, SIZE_MAX);
	if (!strpbrk(text, " \"'\\#$`(){}[]|&;<>*?")) {
		buffer_append_text(out, text);
		return;
	}
	const char *quote = strchr(text, '\'') ? "\"" : "'";
	buffer_append_text(out, quote);
	for (; *text; text++) {
		buffer_append_text(out, *quote == '"' && strchr("\"\\", *text) ? "\\" : "");
		buffer_append(out, text, 1);
	}
	buffer_append_text(out, quote);
}

static const char *assignment(const struct word *word) {
	return word->kind == WORD_JSON || word->kind == WORD_EXPRESSION ? ":=" : "=";
}

static void append_word(struct importer *importer, struct buffer *out, const struct word *word) {
	if (word->key) {
		append_quoted(importer, out, word->key);
		buffer_append_text(out, ".");
	}
	buffer_append_text(out, word->field);
	buffer_append_text(out, assignment(word));
	append_quoted(importer, out, word->value);
}

void line_write(struct line *line) {
	struct buffer *out = line->importer->text, text = {0};
	size_t start = out->length;
	buffer_append_text(out, line->op);
	if (line->id) {
		buffer_append_text(out, " ");
		append_quoted(line->importer, out, line->id);
	}
	for (size_t i = 0; i < word_count(line); i++) {
		const struct word *word = first_word(line) + i;
		buffer_truncate(&text, 0);
		append_word(line->importer, &text, word);
		/* Each query starts a line, so that it stands beside its label. */
		bool starts_query = i && word->key && !same_key(word->key, word[-1].key) &&
		                    (word->kind == WORD_SETTING || word[-1].kind == WORD_SETTING);
		if (starts_query || ((i || line->id) && out->length - start + text.length + 3 > WIDTH)) {
			buffer_append_text(out, " \\\n");
			start = out->length;
			buffer_append_text(out, INDENT);
		} else {
			buffer_append_text(out, " ");
		}
		buffer_append(out, memory_check(text.failed ? NULL : text.data), text.length);
	}
	buffer_append_text(out, "\n");
	buffer_finish(&text);
	line_finish(line);
}

void line_finish(struct line *line) {
	buffer_finish(&line->words);
}

static void add_argument(struct buffer *arguments, const char *argument) {
	buffer_append(arguments, &argument, sizeof argument);
}

bool line_check(const struct line *line) {
	struct importer *importer = line->importer;
	struct buffer arguments = {0}, json = {0};
	add_argument(&arguments, line->op);
	add_argument(&arguments, "id=x");
	add_argument(&arguments, "source=x"); /* With this, it may lack the fields that are computed. */
	for (size_t i = 0; i < word_count(line); i++) {
		const struct word *word = first_word(line) + i;
		if (word->kind == WORD_PLAIN || word->kind == WORD_JSON) {
			add_argument(&arguments,
			             importer_format(importer, "%s%s%s%s%s", word->key ?: "",
			                             word->key ? "." : "", word->field, assignment(word),
			                             one_line(importer, word->value, SIZE_MAX)));
		}
	}
	struct command command;
	struct fault fault = {0};
	bool valid = command_parse(&command, memory_check(arguments.failed ? NULL : arguments.data),
	                           (int)(arguments.length / sizeof(char *)), &fault) &&
	             command_write(&command, &json, &fault) &&
	             json_check_command(json.data, json.length, &fault);
	command_finish(&command);
	buffer_finish(&arguments);
	buffer_finish(&json);
	return valid || importer_refuse(importer, "a setting (%.200s)", fault.message);
}

void write_comment(struct importer *importer, const char *text) {
	buffer_append_text(importer->text, "# ");
	buffer_append_text(importer->text, one_line(importer, text, 400));
	buffer_append_text(importer->text, "\n");
}

bool is_plain_key(const char *name) {
	size_t length = strlen(name);
	for (size_t i = 0; i < length; i++) {
		if (name[i] == '=' || iscntrl((unsigned char)name[i]) || (name[i] & 0xff) == 0xc2) {
			return false;
		}
	}
	return length < LIMIT_NAME_BYTES && (isalpha((unsigned char)*name) || *name & 0x80);
}

/* A word is split at its first equals sign, so a key must have none. */
static const char *checked_pattern(struct importer *importer, const char *body, const char *flags) {
	struct buffer out = {0};
	buffer_append_text(&out, "/");
	for (body = one_line(importer, body, SIZE_MAX); *body; body++) {
		body += body[0] == '\\' && body[1] == '=';
		size_t length = body[0] == '\\' && body[1] ? 2 : 1;
		buffer_append(&out, *body == '=' ? "\\x3d" : body, *body == '=' ? 4 : length);
		body += length - 1;
	}
	buffer_append_text(&out, strchr(flags, 'i') ? "/i" : "/");
	const char *key = importer_keep(importer, &out);
	struct pattern pattern;
	struct syntax_error error;
	bool is_valid =
		strlen(key) < LIMIT_NAME_BYTES && pattern_is(key) && pattern_compile(&pattern, key, &error);
	return is_valid ? key : NULL;
}

const char *series_key(struct importer *importer, const char *name) {
	if (is_plain_key(name)) {
		return name;
	}
	struct buffer body = {0};
	buffer_append_text(&body, "^");
	for (; *name; name++) {
		buffer_append_text(&body, strchr("\\/.+*?()|[]{}^$", *name) ? "\\" : "");
		buffer_append(&body, name, 1);
	}
	buffer_append_text(&body, "$");
	return checked_pattern(importer, importer_keep(importer, &body), "");
}

const char *pattern_key(struct importer *importer, const char *expression) {
	return checked_pattern(importer, regex_body(importer, expression), regex_flags(expression));
}

/* Where the flags of /BODY/FLAGS start, or NULL for any other text. */
static const char *find_flags(const char *expression) {
	const char *slash = strrchr(expression, '/');
	return *expression == '/' && slash > expression && !slash[1 + strspn(slash + 1, "gimsuy")]
	           ? slash + 1
	           : NULL;
}

const char *regex_body(struct importer *importer, const char *expression) {
	const char *flags = find_flags(expression);
	return flags ? importer_format(importer, "%.*s", (int)(flags - expression - 2), expression + 1)
	             : importer_format(importer, "^%s$", expression);
}

const char *regex_flags(const char *expression) {
	const char *flags = find_flags(expression) ?: "";
	return strchr(flags, 'i') ? (strchr(flags, 'g') ? "gi" : "i") : strchr(flags, 'g') ? "g" : "";
}

void jq_escape(struct buffer *out, const char *text, size_t length) {
	for (const char *at = text; at < text + length; at++) {
		char escape[8];
		/* With $ escaped before a name, no reader can take the text for a variable. */
		bool starts_name = *at == '$' && (isalpha((unsigned char)at[1]) || at[1] == '_');
		if (*at == '"' || *at == '\\' || *at == '\n') {
			snprintf(escape, sizeof escape, "\\%c", *at == '\n' ? 'n' : *at);
		} else if (iscntrl((unsigned char)*at) || *at == '\'' || starts_name) {
			snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)*at);
		} else {
			snprintf(escape, sizeof escape, "%c", *at);
		}
		buffer_append_text(out, escape);
	}
}

const char *jq_string(struct importer *importer, const char *text) {
	struct buffer out = {0};
	buffer_append_text(&out, "\"");
	jq_escape(&out, text, strlen(text));
	buffer_append_text(&out, "\"");
	return importer_keep(importer, &out);
}

void jq_append_item(struct buffer *list, const char *item) {
	buffer_append_text(list, list->length ? ", " : "");
	buffer_append_text(list, item);
}

void jq_pipe(struct buffer *pipeline, const char *stage) {
	buffer_append_text(pipeline, pipeline->length ? " | " : "");
	buffer_append_text(pipeline, stage);
}
