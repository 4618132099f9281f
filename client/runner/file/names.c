#include "client/runner/file/names.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/expressions/scan.h"
#include "client/runner/file/settings.h"
#include "client/runner/net/url.h"
#include "client/runner/sources/prometheus_promql.h"
#include "protocol/json.h"
#include "protocol/words.h"

/* Deeper than the daemon lets groups go, so that only a circle of groups gets this far. */
#define MAX_GROUP_DEPTH 64
#define MAX_CHAIN 64

static void refuse(struct screen_file *file, const struct line *line, char *message) {
	screen_file_refuse(file, line, message);
	free(message);
}

static void overrule(struct screen_file *file, const char *word) {
	char *name = text_format("%.*s", (int)strcspn(word, "="), word);
	struct line *line = screen_file_find(file, '$', name);
	if (line && line->kind == LINE_LET) {
		struct formula *formula = line_formula(line, ROLE_FROM, NULL);
		if (formula) {
			formula_destroy(formula);
		}
		json_set_string(line->settings, "value", word + strlen(name) + 1);
	} else {
		struct suggestion suggestion = {.typed = name};
		file_for_each_line(other, file) {
			if (other->kind == LINE_LET) {
				suggestion_offer(&suggestion, other->name);
			}
		}
		refuse(
			file, NULL,
			text_format("it has no variable \"%.64s\"%s", name, suggestion_text(&suggestion, "")));
	}
	free(name);
}

static void find_repeater(struct screen_file *file, struct line *line) {
	const struct line *member = line;
	for (int depth = 0; depth < MAX_GROUP_DEPTH; depth++) {
		const char *id = json_string(member->fields, "group");
		const struct line *group = id ? screen_file_find(file, '=', id) : NULL;
		if (!group) {
			return;
		}
		if (!line->repeater && line_formula(group, ROLE_EACH, NULL)) {
			line->repeater = group;
		}
		member = group;
	}
	line->repeater = NULL;
	screen_file_refuse(file, line, "its group is inside itself");
}

/* The line whose copy gives a formula its `.` and its nearest $NAME. NULL outside every copy. */
static const struct line *find_scope(const struct formula *formula) {
	const struct line *line = formula->line;
	return formula->role != ROLE_EACH && line_formula(line, ROLE_EACH, NULL) ? line
	                                                                         : line->repeater;
}

static const struct line *find_name(const struct screen_file *file, const struct formula *formula,
                                    const char *name) {

	for (const struct line *scope = find_scope(formula); scope; scope = scope->repeater) {
		if (strcmp(scope->name, name) == 0) {
			return scope;
		}
	}
	return screen_file_find(file, '$', name);
}

char *names_suggest(const struct screen_file *file, const struct formula *formula,
                    const char *name) {
	struct suggestion suggestion = {.typed = name};
	file_for_each_line(line, file) {
		if (line->name && find_name(file, formula, line->name) == line) {
			suggestion_offer(&suggestion, line->name);
		}
	}
	suggestion_offer(&suggestion, "ENV");
	return suggestion.best ? text_format("; did you mean $%s?", suggestion.best) : text_copy("");
}

/* A name that no line defines may be the expression's own. jq refuses it later if it is not. */
static void find_uses(const struct screen_file *file, struct formula *formula) {
	bool is_sent = formula->role == ROLE_BODY || strcmp(formula->name, "send") == 0;
	struct scan scan;
	expression_scan(&scan, formula->text, &(struct fault){0});
	scan_for_each(name, &scan.variables) {
		const struct line *line = find_name(file, formula, name);
		if (is_sent && (!strcmp(name, "value") || !strcmp(name, "key"))) {
			formula->uses_change = true;
		} else if (line) {
			line_set_add(&formula->uses, line);
		}
	}
	scan_finish(&scan);
}

/* The copy that the formula's `.` stands for, or NULL if that is the line's data or nothing. */
static const struct line *find_input(const struct formula *formula) {
	const struct line *line = formula->line;
	bool is_after_source =
		formula->role == ROLE_FROM || formula->role == ROLE_FIELD || formula->role == ROLE_BODY;
	bool is_after_from = is_after_source && formula->role != ROLE_FROM;
	bool has_data = (is_after_source && line_has_source(line)) ||
	                (is_after_from && line_formula(line, ROLE_FROM, NULL));
	return formula->uses_input && !has_data ? find_scope(formula) : NULL;
}

static void add_origins(struct line_set *origins, const struct formula *formula);

static void add_origin(struct line_set *origins, const struct line *line) {
	if (line && line->kind == LINE_OBJECT) {
		add_origins(origins, line_formula(line, ROLE_EACH, NULL));
	} else if (line) {
		line_set_add(origins, line);
		line_set_add_all(origins, &line->origins);
	}
}

static void add_origins(struct line_set *origins, const struct formula *formula) {
	for (size_t i = 0; i < formula->uses.count; i++) {
		add_origin(origins, formula->uses.lines[i]);
	}
	add_origin(origins, find_input(formula));
}

static bool is_from_source(const struct formula *formula) {
	struct line_set origins = {0};
	add_origins(&origins, formula);
	bool found = formula->uses_change;
	for (size_t i = 0; i < origins.count; i++) {
		found |= line_has_source(origins.lines[i]);
	}
	free(origins.lines);
	return found;
}

/* Whether the text fixes an address's scheme and host, or a header's name. */
static bool is_fixed_start(const char *start, bool is_header) {
	if (is_header || url_server_length(start)) {
		return strchr(start, ':');
	}
	return url_has_scheme(start) && strpbrk(strchr(start, ':') + 3, "/?");
}

/* jq's @uri escapes each gap of a string, and leaves the rest of it as it is. */
static bool confine(struct formula *formula, struct fault *fault) {
	struct scan scan;
	const char *text = words_skip_space(formula->text);
	expression_scan(&scan, text, fault);
	char *start = text_format("%.*s", (int)MAX(scan.fixed_bytes, 0), text + 1);
	bool is_header = strcmp(formula->name, "header") == 0, valid = is_fixed_start(start, is_header);
	free(start);
	scan_finish(&scan);
	if (!valid) {
		return fault_at(
			fault, 0,
			"a source's data must not choose %s: write one string, as in %s:='\"%s\\(...)\"'",
			is_header ? "a header's name" : "the scheme or the host", formula->name,
			is_header ? "Name: " : "https://host/");
	}
	if (!is_header && strstr(text, "@uri")) {
		return fault_at(fault, 0,
		                "leave out @uri: what fills a gap of an address is escaped anyway");
	}
	char *escaping = text_format("%s%s", is_header ? "" : "@uri ", text);
	free(formula->text);
	formula->text = escaping;
	return true;
}

static bool check_setting(struct formula *formula, struct fault *fault) {
	const struct setting *setting =
		formula->role == ROLE_SETTING ? setting_find(formula->name) : NULL;
	if (!setting || !is_from_source(formula)) {
		return true;
	}
	if (setting->flags & SETTING_NO_SOURCE || formula->line->kind == LINE_SERVER) {
		return fault_at(fault, 0, "%s%s:= may use variables and $ENV, but no source's data%s",
		                formula->line->kind == LINE_SERVER ? "a server's " : "", formula->name,
		                find_scope(formula) ? "; a copy's command gets $SCANOUT_KEY" : "");
	}
	return !(setting->flags & SETTING_TEMPLATE) || confine(formula, fault);
}

/* A copy that has no source of its own is as live as the list that it came from. */
static void find_origins(struct line *line) {
	line_for_each_formula(formula, line) {
		if (formula->role == ROLE_FROM || formula->role == ROLE_CONDITION ||
		    formula_is_value(formula)) {
			add_origins(&line->origins, formula);
		}
	}
	if (!line_has_source(line) && line->op && line->op->flags & OP_HAS_VALUE) {
		add_origin(&line->origins, line_formula(line, ROLE_EACH, NULL) ? line : line->repeater);
	}
}

static bool is_definition(const struct line *line) {
	return line->kind == LINE_SOURCE || line->kind == LINE_LET || line->kind == LINE_SERVER;
}

static bool visit(struct screen_file *file, struct line *line, int depth) {
	if (line->visit == LINE_VISITED) {
		return true;
	}
	if (line->visit == LINE_VISITING || depth == MAX_CHAIN) {
		refuse(file, line,
		       text_format("$%s %s", line->name,
		                   depth < MAX_CHAIN ? "depends on itself"
		                                     : "ends a chain of names past the limit of 64"));
		return false;
	}
	line->visit = LINE_VISITING;
	bool valid = true;
	line_for_each_formula(formula, line) {
		for (size_t i = 0; valid && i < formula->uses.count; i++) {
			valid = visit(file, file->lines[formula->uses.lines[i]->index], depth + 1);
		}
	}
	line->visit = LINE_VISITED;
	line_set_add(&file->definitions, line);
	find_origins(line);
	return valid;
}

static void check_copy_name(struct screen_file *file, const struct line *line) {
	struct fault fault;
	if (!expression_check_name(line->name, &fault)) {
		refuse(file, line,
		       text_format("a line with each= is $ID in expressions, so %s", fault.message));
	} else if (screen_file_find(file, '$', line->name)) {
		refuse(
			file, line,
			text_format("a line with each= is $ID in expressions, and $%s is taken", line->name));
	}
}

static bool list_variable(void *context, const char *name) {
	char *member = text_format("\"%s\":$%s,", name, name);
	/* A query goes to a server, and perhaps comes from a stranger, so it never gets the
	 * environment. */
	buffer_append_text(context, strcmp(name, "ENV") == 0 ? "" : member);
	free(member);
	return true;
}

/* The values of a query's variables are one more setting, which an expression gathers. */
static void add_query_variables(const struct screen_file *file, struct line *line) {
	struct buffer members = {0};
	const char *step = json_string(line->settings, "step");
	const cJSON *query, *word;
	promql_each_variable(step ? step : "", list_variable, &members);
	cJSON_ArrayForEach(query, json_member(line->settings, "queries")) {
		cJSON_ArrayForEach(word, query) {
			promql_each_variable(word->valuestring, list_variable, &members);
		}
	}
	const struct line *interval = screen_file_find(file, '$', "scrape_interval");
	if (interval && interval->kind == LINE_LET && !line_formula(interval, ROLE_FROM, NULL)) {
		list_variable(&members, interval->name);
	}
	if (members.length) {
		char *object = text_format("{%.*s}", (int)members.length - 1, members.data);
		line_add_formula(line, ROLE_SETTING, "variables", object);
		free(object);
	}
	buffer_finish(&members);
}

static void number_formulas(struct screen_file *file) {
	struct buffer all = {0};
	file_for_each_line(line, file) {
		line_for_each_formula(formula, line) {
			formula->index = file->formula_count++;
			memory_check(buffer_reserve(&all, sizeof formula));
			buffer_append(&all, &formula, sizeof formula);
			find_uses(file, formula);
		}
	}
	file->formulas = (const struct formula **)all.data;
}

void names_resolve(struct screen_file *file) {
	for (int i = 0; i < file->options->override_count; i++) {
		overrule(file, file->options->overrides[i]);
	}
	file_for_each_line(line, file) {
		if (line->kind == LINE_OBJECT) {
			find_repeater(file, line);
		}
		if (line_has_query(line)) {
			add_query_variables(file, line);
		}
		if (line->repeater) {
			line_set_add(&file->lines[line->repeater->index]->members, line);
		}
		if (line_formula(line, ROLE_EACH, NULL)) {
			check_copy_name(file, line);
		}
	}
	if (file->mistakes) {
		return;
	}
	number_formulas(file);
	/* Servers come first, since a source uses one by its name and not by an expression. */
	for (int pass = 0; pass < 2; pass++) {
		file_for_each_line(line, file) {
			if (pass ? is_definition(line) : line->kind == LINE_SERVER) {
				visit(file, line, 0);
			}
		}
	}
	file_for_each_line(line, file) {
		struct fault fault;
		if (!is_definition(line)) {
			find_origins(line);
		}
		line_for_each_formula(formula, line) {
			if (!check_setting(formula, &fault)) {
				screen_file_refuse(file, line, fault.message);
			}
		}
	}
}
