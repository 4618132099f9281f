#include "client/runner/grafana/variables.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "client/runner/grafana/data_source.h"
#include "client/runner/grafana/template.h"
#include "client/runner/sources/prometheus_lookup.h"
#include "client/runner/sources/prometheus_promql.h"
#include "protocol/words.h"

#define ALL "$__all"
#define RESERVED_NAMES                                                                          \
	"ENV and as break catch def elif else end foreach if import include label module not null " \
	"or reduce then try true false value prometheus scrape_interval"

struct variable *variable_find(struct importer *importer, const char *name) {
	for (size_t i = 0; *name && i < importer->variable_count; i++) {
		if (text_at_is(importer->variables[i].json, "name", name)) {
			return &importer->variables[i];
		}
	}
	return NULL;
}

static bool is_taken(const struct importer *importer, const char *name) {
	for (size_t i = 0; i < importer->variable_count; i++) {
		const struct variable *other = &importer->variables[i];
		size_t length = strlen(other->name);
		bool starts_alike = strncmp(name, other->name, length) == 0;
		if (starts_alike && (!name[length] || strcmp(name + length, "_options") == 0)) {
			return true;
		}
	}
	return is_one_of(name, RESERVED_NAMES);
}

const char *variable_new_name(struct importer *importer, const char *wanted) {
	char *name = (char *)importer_format(importer, "%s%.40s",
	                                     isalpha((unsigned char)*wanted) ? "" : "v", wanted);
	for (char *at = name; *at; at++) {
		*at = isalnum((unsigned char)*at) ? *at : '_';
	}
	const char *unique = name;
	for (int number = 2; is_taken(importer, unique) ||
	                     is_taken(importer, importer_format(importer, "%s_options", unique));
	     number++) {
		unique = importer_format(importer, "%s_%d", name, number);
	}
	return unique;
}

bool variable_is_multiple(const struct variable *variable) {
	return cJSON_IsTrue(json_at(variable->json, "multi")) ||
	       cJSON_IsTrue(json_at(variable->json, "includeAll"));
}

const char *variable_all_value(const struct variable *variable) {
	bool has_all = cJSON_IsTrue(json_at(variable->json, "includeAll"));
	return has_all ? text_at(variable->json, "allValue") : "";
}

/* The first of the values that were chosen when the dashboard was saved, or "". */
static const char *first_saved(const struct variable *variable) {
	const cJSON *saved = json_at(variable->json, "current.value");
	return text_at(cJSON_IsArray(saved) ? saved->child : saved, "");
}

/* Those values as jq: a string, or an array if there may be several. */
static const char *saved_values(struct importer *importer, const struct variable *variable) {
	if (!variable_is_multiple(variable)) {
		return jq_string(importer, first_saved(variable));
	}
	struct buffer list = {0};
	for_each_at(value, variable->json, "current.value") {
		jq_append_item(&list, jq_string(importer, text_at(value, "")));
	}
	return importer_format(importer, "[%s]",
	                       list.length ? importer_keep(importer, &list)
	                                   : jq_string(importer, first_saved(variable)));
}

/* "All" comes first among the options, so it is also what Grafana picks when none was saved. */
static bool is_all(const struct variable *variable) {
	const char *saved = first_saved(variable);
	return cJSON_IsTrue(json_at(variable->json, "includeAll")) &&
	       (!*saved || strcmp(saved, ALL) == 0);
}

static void write_let(struct importer *importer, const struct variable *variable,
                      enum word_kind kind, const char *value) {
	struct line line = {importer, "let"};
	line_put(&line, kind, NULL, variable->name, value);
	line_write(&line);
}

static void write_constant(struct importer *importer, struct variable *variable,
                           const char *value) {
	struct promql_reference reference;
	if (promql_read_reference(value, &reference) && !value[reference.length]) {
		if (promql_is_builtin(reference.name)) {
			variable->builtin = importer_format(importer, "%s", reference.name);
			return;
		}
		const cJSON *input = input_find(importer, reference.name);
		value = input ? text_at(input, "value") : value;
	}
	const char *expression = template_expression(importer, value, false);
	if (!importer->refusal) {
		write_let(importer, variable, expression ? WORD_EXPRESSION : WORD_SETTING,
		          expression ?: value);
	}
}

/* Reads the next of "a, b" or "First : a, Second : b", in which \, is a comma. */
static const char *next_option(struct importer *importer, const char **list) {
	struct buffer text = {0};
	const char *at = words_skip_space(*list);
	for (; *at && *at != ','; at++) {
		at += at[0] == '\\' && at[1] == ',';
		buffer_append(&text, at, 1);
		if (text.length > 3 && memcmp(text.data + text.length - 3, " : ", 3) == 0) {
			buffer_truncate(&text, 0);
		}
	}
	*list = at + (*at == ',');
	while (text.length && isspace((unsigned char)text.data[text.length - 1])) {
		text.length--;
	}
	return importer_keep(importer, &text);
}

static void write_custom(struct importer *importer, struct variable *variable) {
	const char *list = text_at(variable->json, "query"), *saved = first_saved(variable);
	struct buffer options = {0};
	for (const char *at = list; *at;) {
		jq_append_item(&options, jq_string(importer, next_option(importer, &at)));
	}
	variable->options = importer_format(importer, "[%s]", importer_keep(importer, &options));
	if (is_all(variable) && *variable_all_value(variable)) {
		write_constant(importer, variable, variable_all_value(variable));
	} else if (is_all(variable)) {
		write_let(importer, variable, WORD_EXPRESSION, variable->options);
	} else if (*saved && variable_is_multiple(variable)) {
		write_let(importer, variable, WORD_EXPRESSION, saved_values(importer, variable));
	} else {
		write_constant(importer, variable, *saved ? saved : next_option(importer, &list));
	}
}

static void write_interval(struct importer *importer, struct variable *variable) {
	const char *saved = first_saved(variable);
	bool is_automatic = *saved ? strncmp(saved, "$__auto", strlen("$__auto")) == 0
	                           : cJSON_IsTrue(json_at(variable->json, "auto"));
	if (!is_automatic) {
		write_custom(importer, variable);
		return;
	}
	double count = number_at(variable->json, "auto_count"), least;
	if (!steps_parse(text_at(variable->json, "auto_min"), &least)) {
		least = 10;
	}
	struct steps steps = steps_choose(importer->window_seconds, count >= 1 ? count : 30, least, 0);
	char text[NUMBER_TEXT_BYTES];
	write_let(importer, variable, WORD_SETTING, steps_format(text, steps.interval));
}

static const char *sort_stage(const struct variable *variable) {
	static const char *const stages[] = {
		"sort",
		"sort | reverse",
		"sort_by(first_number)",
		"sort_by(first_number) | reverse",
		"sort_by(ascii_downcase)",
		"sort_by(ascii_downcase) | reverse",
		"sort_by(natural_key)",
		"sort_by(natural_key) | reverse",
	};
	double sort = number_at(variable->json, "sort");
	return sort >= 1 && sort <= 8 ? stages[(int)sort - 1] : NULL;
}

static const char *list_options(struct importer *importer, const struct variable *variable,
                                const struct lookup *lookup) {
	const char *regex = text_at(variable->json, "regex"), *sort = sort_stage(variable);
	struct buffer options = {0};
	jq_pipe(&options, importer_format(importer, "$%s_options", variable->name));
	if (*regex) {
		const char *body = regex_body(importer, regex);
		jq_pipe(&options, importer_format(importer, "matching(%s; \"%s\")",
		                                  template_expression(importer, body, true)
		                                      ?: jq_string(importer, body),
		                                  regex_flags(regex)));
	}
	/* The server sorts the values of a label. */
	if (sort && (*regex || lookup->kind != LOOKUP_LABEL_VALUES || strcmp(sort, "sort") != 0)) {
		jq_pipe(&options, sort);
	}
	return importer_keep(importer, &options);
}

static const char *choice(struct importer *importer, const struct variable *variable) {
	const char *all_value = variable_all_value(variable);
	const char *all = *all_value ? jq_string(importer, all_value) : "choose_all";
	if (is_all(variable)) {
		return all;
	}
	if (cJSON_IsTrue(json_at(variable->json, "includeAll"))) {
		return importer_format(importer, "choose(%s; %s)", saved_values(importer, variable), all);
	}
	return *first_saved(variable)
	           ? importer_format(importer, "choose(%s)", saved_values(importer, variable))
	           : "choose";
}

static bool is_repeated_in(const cJSON *json, const char *path, const char *name) {
	for_each_at(item, json, path) {
		if (text_at_is(item, "repeat", name) || is_repeated_in(item, "panels", name)) {
			return true;
		}
	}
	return false;
}

static bool write_query(struct importer *importer, struct variable *variable) {
	const cJSON *json = variable->json;
	const char *name = text_at(json, "name");
	bool is_constant = is_all(variable) && *variable_all_value(variable);
	if (is_constant && !is_repeated_in(importer->dashboard, "panels", name)) {
		write_constant(importer, variable, variable_all_value(variable));
		return true;
	}
	const char *written =
		*text_at(json, "query") ? text_at(json, "query") : text_at(json, "query.query");
	const char *query = data_source_check(importer, json_at(json, "datasource"), NULL)
	                        ? template_query(importer, written)
	                        : NULL;
	struct lookup lookup;
	if (!query || !lookup_parse(&lookup, query) || !lookup.kind) {
		return importer_refuse(importer, "the query %.80s", written);
	}
	variable->options = list_options(importer, variable, &lookup);
	if (importer->refusal) {
		return false;
	}
	struct line line = {importer, "source",
	                    importer_format(importer, "%s_options", variable->name)};
	line_put(&line, WORD_SETTING, NULL, "query", query);
	line_put(&line, WORD_SETTING, NULL, "window", importer->window);
	if (importer->every) {
		line_put(&line, WORD_SETTING, NULL, "every", importer->every);
	}
	line_write(&line);
	if (is_constant) {
		write_constant(importer, variable, variable_all_value(variable));
	} else {
		write_let(
			importer, variable, WORD_EXPRESSION,
			importer_format(importer, "%s | %s", variable->options, choice(importer, variable)));
	}
	return true;
}

static bool write_by_type(struct importer *importer, struct variable *variable) {
	const char *type = text_at(variable->json, "type"), *saved = first_saved(variable);
	if (strcmp(type, "query") == 0) {
		return write_query(importer, variable);
	}
	if (strcmp(type, "custom") == 0) {
		write_custom(importer, variable);
	} else if (strcmp(type, "interval") == 0) {
		write_interval(importer, variable);
	} else if (is_one_of(type, "constant textbox switch")) {
		const char *value = text_at(variable->json, "query");
		bool is_fixed = strcmp(type, "constant") == 0 && *value;
		write_constant(importer, variable, is_fixed || !*saved ? value : saved);
	} else if (strcmp(type, "datasource") == 0) {
		variable->literal = "Prometheus";
	} else if (strcmp(type, "adhoc") != 0) {
		return importer_refuse(importer, "a variable of the type %.40s", type);
	} else if (json_first_at(variable->json, "filters")) {
		importer->has_filters = true;
		return importer_refuse(importer, "ad hoc filters");
	} else {
		variable->literal = "";
	}
	return true;
}

bool variable_require(struct importer *importer, struct variable *variable) {
	if (variable->state != VARIABLE_UNWRITTEN) {
		return variable->state == VARIABLE_WRITTEN;
	}
	const char *subject = importer->subject, *refusal = importer->refusal;
	importer->subject =
		importer_format(importer, "variable %.60s", text_at(variable->json, "name"));
	importer->refusal = NULL;
	variable->state = VARIABLE_BEING_WRITTEN;
	bool has_value = write_by_type(importer, variable) && !importer->refusal;
	if (!has_value && *first_saved(variable) && !is_all(variable) &&
	    text_at_is(variable->json, "type", "query")) {
		importer_note(importer, "%s; it keeps its saved value", importer->refusal);
		write_let(importer, variable, WORD_EXPRESSION, saved_values(importer, variable));
		variable->options = NULL;
		has_value = true;
	} else if (!has_value) {
		importer_note(importer, "%s", importer->refusal);
	}
	variable->state = has_value ? VARIABLE_WRITTEN : VARIABLE_LOST;
	importer->subject = subject;
	importer->refusal = refusal;
	return has_value;
}

void variables_write(struct importer *importer) {
	for_each_at(json, importer->dashboard, "templating.list") {
		const char *name = text_at(json, "name");
		if (*name && !variable_find(importer, name) && importer->variable_count < MAX_VARIABLES) {
			struct variable variable = {json, variable_new_name(importer, name)};
			importer->variables[importer->variable_count++] = variable;
		}
	}
	for (size_t i = 0; i < importer->variable_count; i++) {
		variable_require(importer, &importer->variables[i]);
	}
}
