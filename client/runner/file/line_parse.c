/* The words of one line, taken apart into constant fields, settings and expressions. */

#include <stdlib.h>
#include <string.h>

#include "client/command/command.h"
#include "client/command/json_text.h"
#include "client/runner/base/memory.h"
#include "client/runner/expressions/scan.h"
#include "client/runner/file/settings.h"
#include "protocol/json.h"
#include "protocol/words.h"

/* NAME=TEXT or NAME:=TEXT. */
struct pair {
	char *name;
	const char *text;
	bool is_expression; /* It has := and is not plain JSON. */
	bool is_json;
};

struct parser {
	struct line *line;
	char **words;
	int count;
	char **kept; /* The words that are the op's own constants. */
	int kept_count;
};

static bool split_pair(struct pair *pair, const char *word) {
	const char *equals = command_find_equals(word);
	if (!equals) {
		return false;
	}
	bool has_colon = equals > word && equals[-1] == ':';
	cJSON *json = has_colon ? json_read(equals + 1, strlen(equals + 1), &(struct fault){0}) : NULL;
	*pair = (struct pair){text_format("%.*s", (int)(equals - word - has_colon), word), equals + 1,
	                      has_colon && !json, json};
	cJSON_Delete(json);
	return true;
}

static bool add_expression(struct line *line, enum role role, const char *name, const char *text,
                           struct fault *fault) {
	struct scan scan;
	struct fault inner;
	bool valid = expression_scan(&scan, text, &inner) ||
	             fault_at(fault, 0, "%s: %.400s", name, inner.message);
	if (valid) {
		struct formula *formula = line_add_formula(line, role, name, text);
		formula->uses_input = scan.uses_input;
		formula->uses_environment = scan.uses_environment;
		formula->uses_now = scan.uses_now;
	}
	scan_finish(&scan);
	return valid;
}

static bool has_query_for(const struct parser *parser, const char *key, size_t length) {
	for (int i = 0; i < parser->count; i++) {
		const char *word = parser->words[i];
		if (strncmp(word, key, length) == 0 && strncmp(word + length, ".query=", 7) == 0) {
			return true;
		}
	}
	return false;
}

/* Where a query's word goes: its own object in the setting `queries`. NULL for any other word. */
static cJSON *find_query(struct parser *parser, const char *name) {
	const char *dot = strrchr(name, '.'), *member = dot ? dot + 1 : name;
	size_t length = dot ? (size_t)(dot - name) : 0;
	bool is_part =
		dot && (!strcmp(member, "step") || !strcmp(member, "reduce") || !strcmp(member, "label"));
	if (strcmp(member, "query") != 0 && !(is_part && has_query_for(parser, name, length))) {
		return NULL;
	}
	cJSON *settings = parser->line->settings, *queries = json_member(settings, "queries");
	queries = queries ? queries : cJSON_AddObjectToObject(settings, "queries");
	char *key = text_format("%.*s", (int)length, name);
	cJSON *query = json_member(queries, key);
	query = query ? query : cJSON_AddObjectToObject(queries, key);
	free(key);
	return query;
}

static bool take_query_word(cJSON *query, const struct pair *pair, struct fault *fault) {
	const char *dot = strrchr(pair->name, '.'), *member = dot ? dot + 1 : pair->name;
	if (pair->is_expression || pair->is_json) {
		return fault_at(fault, 0, "write %.60s= and not :=; a query takes variables as $NAME",
		                pair->name);
	}
	if (json_member(query, member)) {
		return fault_at(fault, 0, "%.60s is given twice", pair->name);
	}
	json_set_string(query, member, pair->text);
	return *words_skip_space(pair->text) || fault_at(fault, 0, "%.60s= is empty", pair->name);
}

static bool take_setting(struct line *line, const struct setting *setting, const struct pair *pair,
                         struct fault *fault) {
	const char *name = pair->name;
	bool is_header = strcmp(name, "header") == 0;
	if (!is_header &&
	    (json_member(line->settings, name) || line_formula(line, setting->role, name))) {
		return fault_at(fault, 0, "%s is given twice", name);
	}
	if (!*pair->text || (!*words_skip_space(pair->text) && strcmp(name, "separator") != 0)) {
		return fault_at(fault, 0, "%s= is empty", name);
	}
	if (pair->is_expression || pair->is_json || setting->flags & SETTING_EXPRESSION) {
		return setting->flags & SETTING_CONSTANT
		           ? fault_at(fault, 0, "write %s= here, and not :=", name)
		           : add_expression(line, setting->role, name, pair->text, fault);
	}
	if (!is_header) {
		json_set_string(line->settings, name, pair->text);
		return true;
	}
	cJSON *headers = json_member(line->settings, name);
	cJSON_AddItemToArray(headers ? headers : cJSON_AddArrayToObject(line->settings, name),
	                     cJSON_CreateString(pair->text));
	return strchr(pair->text, ':') ||
	       fault_at(fault, 0, "a header is written as in header='Accept: text/csv'");
}

/* A table's header=false is a field, and its header='Accept: text/csv' a setting. */
static bool is_own_field(const struct line *line, const struct pair *pair) {
	if (!line->op || !command_field(line->op, pair->name)) {
		return false;
	}
	if (strcmp(pair->name, "header") == 0) {
		return !strchr(pair->text, ':');
	}
	return strcmp(pair->name, "key") != 0 || line->kind != LINE_OBJECT;
}

static bool check_field_name(const struct line *line, const char *name, struct fault *fault) {
	if (line->op && command_check_name(line->op, name, fault)) {
		return true;
	}
	char *advice =
		line->op && strstr(fault->message, "did you mean") ? NULL : setting_suggest(name);
	if (advice || !line->op) {
		fault_at(fault, 0, "there is no field \"%.40s\"%s", name, advice ? advice : "");
	}
	free(advice);
	return false;
}

static bool take_pair(struct parser *parser, char *word, const struct pair *pair,
                      struct fault *fault) {
	struct line *line = parser->line;
	const struct setting *setting = is_own_field(line, pair) ? NULL : setting_find(pair->name);
	cJSON *query = find_query(parser, pair->name);
	if (query || setting) {
		return query ? take_query_word(query, pair, fault)
		             : take_setting(line, setting, pair, fault);
	}
	if (*pair->name && !check_field_name(line, pair->name, fault)) {
		return false;
	}
	if (!pair->is_expression || !*pair->name) {
		parser->kept[parser->kept_count++] = word;
		return line->op || fault_at(fault, 0, "write FIELD=VALUE with no spaces");
	}
	return line_formula(line, ROLE_FIELD, pair->name)
	           ? fault_at(fault, 0, "%.60s is given twice", pair->name)
	           : add_expression(line, ROLE_FIELD, pair->name, pair->text, fault);
}

/* A stray word after a setting may be part of a password or an address, so it is not quoted. */
static bool take_words(struct parser *parser, struct fault *fault) {
	const struct line *line = parser->line;
	bool valid = true;
	for (int i = 0; valid && i < parser->count; i++) {
		struct pair pair;
		if (split_pair(&pair, parser->words[i])) {
			valid = take_pair(parser, parser->words[i], &pair, fault);
			free(pair.name);
		} else if (line->op && !json_member(line->settings, "exec") &&
		           !json_member(line->settings, "on") &&
		           !(i && strchr(parser->words[i - 1], '=') &&
		             (line->settings->child || !list_empty(&line->formulas)))) {
			parser->kept[parser->kept_count++] = parser->words[i];
		} else {
			valid = fault_at(fault, 0,
			                 "a word is not FIELD=VALUE; a command, an expression or a value with "
			                 "spaces needs quotes");
		}
	}
	return valid;
}

static bool check_op(struct line *line, struct fault *fault) {
	const struct op *op = line->op;
	bool runs_once = line->kind != LINE_OBJECT;
	switch (op - ops) {
	case OP_THEME:
	case OP_SHOW:
	case OP_DISPLAY:
	case OP_PAGE:
	case OP_LOAD:
		line->kind = runs_once ? line->kind : LINE_SETTING;
		return true;
	case OP_CLEAR:
		return fault_at(fault, 0,
		                "leave out clear: what the file no longer has goes by itself, and "
		                "fill paints a background");
	case OP_SET:
	case OP_REMOVE:
	case OP_TOAST:
		return runs_once || fault_at(fault, 0, "%s goes only after at or when%s", op->name,
		                             op == &ops[OP_TOAST] ? "" : ": change the object's own line");
	default:
		return op->flags & OP_IS_OBJECT ||
		       fault_at(fault, 0, "%s has no place in a screen file", op->name);
	}
}

/* The rest of the file must know what a line is about before it runs. */
static bool check_identity(const struct line *line, struct fault *fault) {
	const char *name = line_identity_field(line);
	const cJSON *member = name ? json_member(line->fields, name) : NULL;
	if (name && (line_formula(line, ROLE_FIELD, name) ||
	             (member && !cJSON_IsString(member) && strcmp(name, "screen") != 0))) {
		return fault_at(fault, 0, "write %s= here, and not :=", name);
	}
	line_for_each_formula(formula, line) {
		if (formula->role == ROLE_FIELD && json_member(line->fields, formula->name)) {
			return fault_at(fault, 0, "%.60s is given twice", formula->name);
		}
	}
	if (line_has_field(line, "owner") && line->op != &ops[OP_REMOVE]) {
		return fault_at(fault, 0, "leave out owner, which is always the file's path");
	}
	return true;
}

static bool parse_op(struct line *line, char **words, int count, struct fault *fault) {
	/* So that lines can be pasted from a script. */
	int first = count > 1 && strcmp(words[0], "scanout") == 0;
	struct error error;
	if (!(line->op = op_find(words[first], &error))) {
		static const char *const kinds[] = {"source", "server", "let", "include", "when", "every"};
		struct suggestion suggestion = {.typed = words[first]};
		for (size_t i = 0; !strstr(error.message, "did you mean") && i < ARRAY_LENGTH(kinds); i++) {
			suggestion_offer(&suggestion, kinds[i]);
		}
		return suggestion.best ? fault_at(fault, 0, "unknown op \"%.40s\"%s", words[first],
		                                  suggestion_text(&suggestion, ""))
		                       : fault_at(fault, 0, "%s", error.message);
	}
	struct parser parser = {line, words + first + 1, count - first - 1,
	                        memory_allocate(count * sizeof(char *)), 1};
	parser.kept[0] = words[first];
	struct command command = {0};
	bool valid = check_op(line, fault) && take_words(&parser, fault) &&
	             command_parse(&command, parser.kept, parser.kept_count, fault);
	line->fields = command.fields;
	command.fields = NULL;
	command_finish(&command);
	free(parser.kept);
	return valid && check_identity(line, fault);
}

static bool parse_at(struct line *line, struct script_line words, struct fault *fault) {
	if (words.count > 1 && !schedule_parse_time(&line->schedule, words.words[1], fault)) {
		return false;
	}
	int first = 2 + (words.count > 2 && schedule_parse_days(&line->schedule, words.words[2]));
	if (words.count <= first) {
		return fault_at(fault, 0, "at needs a time and an op, as in at 20:00 display power=false");
	}
	struct error error;
	const char *word = words.words[first];
	if (strcmp(word, "scanout") != 0 && !op_find(word, &error)) {
		return fault_at(fault, 0, "%.200s; days are written as in mon-fri or sat,sun",
		                error.message);
	}
	return parse_op(line, words.words + first, words.count - first, fault);
}

static bool parse_when(struct line *line, struct script_line words, struct fault *fault) {
	if (words.count < 3) {
		return fault_at(
			fault, 0, "when needs an expression and an op, as in when '$door.open' show page=Door");
	}
	return parse_op(line, words.words + 2, words.count - 2, fault) &&
	       add_expression(line, ROLE_CONDITION, "when", words.words[1], fault);
}

/* One word is the command, in quotes or not. Several go to the shell as they were typed. */
static bool parse_every(struct line *line, struct script_line words, const char *typed,
                        struct fault *fault) {
	if (words.count < 3 || !*words_skip_space(words.words[2])) {
		return fault_at(fault, 0,
		                "every needs a duration and a command, as in every 10m ./forecast.sh");
	}
	json_set_string(line->settings, "every", words.words[1]);
	json_set_string(line->settings, "exec",
	                words.count == 3 ? words.words[2] : typed + (words.words[2] - words.words[0]));
	line->key = text_format("every %s %s", words.words[1], json_string(line->settings, "exec"));
	return true;
}

static bool define(struct line *line, char prefix, const char *name, struct fault *fault) {
	line->key = text_format("%c%s", prefix, name);
	line->name = line->key + 1;
	return expression_check_name(name, fault);
}

static bool parse_let(struct line *line, struct script_line words, struct fault *fault) {
	struct pair pair;
	if (words.count != 2 || !split_pair(&pair, words.words[1])) {
		return fault_at(fault, 0,
		                "let takes one NAME=VALUE, with quotes around a value that has spaces");
	}
	bool valid = define(line, '$', pair.name, fault);
	if (valid && pair.is_expression) {
		valid = add_expression(line, ROLE_FROM, pair.name, pair.text, fault);
	} else {
		json_set(line->settings, "value",
		         pair.is_json ? cJSON_Parse(pair.text) : cJSON_CreateString(pair.text));
	}
	free(pair.name);
	return valid;
}

static bool parse_named(struct line *line, char prefix, struct script_line words,
                        struct fault *fault) {
	if (words.count < 2 || strchr(words.words[1], '=')) {
		return fault_at(fault, 0, "%s needs a name before its fields", words.words[0]);
	}
	return define(line, prefix, words.words[1], fault) &&
	       take_words(&(struct parser){line, words.words + 2, words.count - 2, (char *[1]){0}},
	                  fault);
}

static bool parse_by_kind(struct line *line, struct script_line words, const char *typed,
                          struct fault *fault) {
	static const char *const kinds[] = {
		[LINE_SOURCE] = "source", [LINE_LET] = "let", [LINE_SERVER] = "server",
		[LINE_EVERY] = "every",   [LINE_AT] = "at",   [LINE_WHEN] = "when",
	};
	for (size_t kind = LINE_SOURCE; kind < ARRAY_LENGTH(kinds); kind++) {
		line->kind = strcasecmp(words.words[0], kinds[kind]) == 0 ? kind : line->kind;
	}
	switch (line->kind) {
	case LINE_SOURCE:
		return parse_named(line, '$', words, fault);
	case LINE_SERVER:
		return parse_named(line, '@', words, fault);
	case LINE_LET:
		return parse_let(line, words, fault);
	case LINE_EVERY:
		return parse_every(line, words, typed, fault);
	case LINE_AT:
		return parse_at(line, words, fault);
	case LINE_WHEN:
		return parse_when(line, words, fault);
	default:
		return parse_op(line, words.words, words.count, fault);
	}
}

bool line_parse(struct line *line, struct script_line words, const char *typed,
                struct fault *fault) {
	return parse_by_kind(line, words, typed, fault) && settings_check(line, fault);
}
