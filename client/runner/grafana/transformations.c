/* Grafana's transformations of a table, as calls of the functions in functions.jq. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/grafana/table.h"
#include "protocol/number.h"
#include "protocol/pattern.h"

const char *calculation_heading(const char *calculation) {
	static const char *const headings[][2] = {
		{"lastNotNull", "Last *"}, {"last", "Last"},     {"firstNotNull", "First *"},
		{"first", "First"},        {"min", "Min"},       {"max", "Max"},
		{"mean", "Mean"},          {"median", "Median"}, {"sum", "Total"},
		{"count", "Count"},        {"range", "Range"},   {"delta", "Delta"},
		{"diff", "Difference"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(headings); i++) {
		if (strcmp(headings[i][0], calculation) == 0) {
			return headings[i][1];
		}
	}
	return calculation;
}

/* The rows have no column of times, which would say "now" in each. A join numbers them. */
static bool is_time(const char *name) {
	return strncmp(name, "Time", 4) == 0 && !name[4 + strspn(name + 4, " 0123456789")];
}

static void pipe_list(struct table *table, const char *before, struct buffer *items,
                      const char *after) {
	struct importer *importer = table->panel->importer;
	if (items->length) {
		table_pipe(table, importer_format(importer, "%s%s%s", before,
		                                  importer_keep(importer, items), after));
	}
}

static void remove_column(struct table *table, struct column *column) {
	if (column) {
		struct column *end = table->columns + --table->column_count;
		memmove(column, column + 1, (end - column) * sizeof *column);
	}
}

static void exclude(struct table *table, const cJSON *names) {
	struct buffer items = {0};
	const cJSON *member;
	cJSON_ArrayForEach(member, names) {
		if (member->string && cJSON_IsTrue(member) && !is_time(member->string)) {
			jq_append_item(&items, jq_string(table->panel->importer, member->string));
			remove_column(table, table_find_column(table, member->string));
		}
	}
	pipe_list(table, "without([", &items, "])");
}

static void include(struct table *table, const cJSON *names) {
	struct buffer items = {0};
	const cJSON *member;
	cJSON_ArrayForEach(member, names) {
		if (member->string && cJSON_IsTrue(member)) {
			jq_append_item(&items, jq_string(table->panel->importer, member->string));
		}
	}
	for (size_t i = table->column_count; items.length && i--;) {
		if (!cJSON_IsTrue(json_member(names, table->columns[i].name))) {
			remove_column(table, &table->columns[i]);
		}
	}
	pipe_list(table, "keep_columns(IN(", &items, "))");
}

static int compare_places(const void *left, const void *right) {
	const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
	int order = (a->valuedouble > b->valuedouble) - (a->valuedouble < b->valuedouble);
	return order ?: strcmp(a->string, b->string);
}

static void order(struct table *table, const cJSON *places, const cJSON *excluded) {
	const cJSON *sorted[4 * LIMIT_CELLS], *member;
	size_t count = 0;
	cJSON_ArrayForEach(member, places) {
		if (member->string && cJSON_IsNumber(member) && !is_time(member->string) &&
		    count < ARRAY_LENGTH(sorted) &&
		    !(cJSON_IsObject(excluded) && cJSON_IsTrue(json_member(excluded, member->string)))) {
			sorted[count++] = member;
		}
	}
	qsort(sorted, count, sizeof(cJSON *), compare_places);
	struct buffer items = {0};
	for (size_t i = 0; i < count; i++) {
		jq_append_item(&items, jq_string(table->panel->importer, sorted[i]->string));
	}
	pipe_list(table, "ordered([", &items, "])");
}

static void rename_columns(struct table *table, const cJSON *names) {
	struct importer *importer = table->panel->importer;
	struct buffer items = {0};
	if (!cJSON_IsObject(names)) {
		return;
	}
	for (const cJSON *member = names->child; member; member = member->next) {
		if (*text_at(member, "") && !is_time(member->string)) {
			jq_append_item(&items,
			               importer_format(importer, "%s: %s", jq_string(importer, member->string),
			                               jq_string(importer, member->valuestring)));
			/* An override may name a label as it was before. */
			if (strncmp(member->string, "Value", 5) != 0 && table->column_count < LIMIT_CELLS / 2) {
				table_add_column(table, member->string, NULL);
			}
		}
	}
	for (struct column *column = table->columns; column < table->columns + table->column_count;
	     column++) {
		const char *name = json_string(names, column->name);
		column->name = name && *name ? name : column->name;
	}
	pipe_list(table, "renamed({", &items, "})");
}

static void organize(struct table *table, const cJSON *options) {
	exclude(table, json_at(options, "excludeByName"));
	if (cJSON_IsObject(json_at(options, "includeByName"))) {
		include(table, json_at(options, "includeByName"));
	}
	order(table, json_at(options, "indexByName"), json_at(options, "excludeByName"));
	rename_columns(table, json_at(options, "renameByName"));
}

static bool is_chosen(struct importer *importer, const cJSON *choice, const char *name) {
	for_each_at(listed, choice, "names") {
		if (text_at_is(listed, "", name)) {
			return true;
		}
	}
	const char *expression = text_at(choice, "pattern");
	const char *key = *expression ? pattern_key(importer, expression) : NULL;
	struct pattern pattern;
	struct syntax_error error;
	if (*expression && !key) {
		importer_refuse(importer, "the pattern %.60s", expression);
	}
	return key && pattern_compile(&pattern, key, &error) && pattern_matches(&pattern, name);
}

static void choose_columns(struct table *table, const cJSON *choice, bool keeps) {
	struct importer *importer = table->panel->importer;
	const char *pattern = text_at(choice, "pattern");
	struct buffer items = {0};
	for_each_at(name, choice, "names") {
		jq_append_item(&items, jq_string(importer, text_at(name, "")));
	}
	if (!items.length && !*pattern) {
		return;
	}
	const char *test =
		items.length ? importer_format(importer, "IN(%s)", importer_keep(importer, &items)) : "";
	if (*pattern) {
		test = importer_format(importer, "%s%stest(%s; \"%s\")", test, *test ? " or " : "",
		                       jq_string(importer, regex_body(importer, pattern)),
		                       regex_flags(pattern));
	}
	table_pipe(table, importer_format(importer, "keep_columns(%s%s)", test, keeps ? "" : " | not"));
	for (size_t i = table->column_count; i--;) {
		if (is_chosen(importer, choice, table->columns[i].name) != keeps) {
			remove_column(table, &table->columns[i]);
		}
	}
}

static void filter_columns(struct table *table, const cJSON *options) {
	choose_columns(table, json_at(options, "include"), true);
	choose_columns(table, json_at(options, "exclude"), false);
}

static void merge(struct table *table, const cJSON *options) {
	table_merge(table);
}

static void join(struct table *table, const cJSON *options) {
	struct importer *importer = table->panel->importer;
	const char *column = text_at(options, "byField"), *mode = text_at(options, "mode");
	if (!table->is_several) {
		return;
	}
	if (!*column || is_time(column)) {
		importer_refuse(importer, "a join of tables by time");
	}
	table_join(table, importer_format(importer, "joined(%s; \"%s\")", jq_string(importer, column),
	                                  is_one_of(mode, "inner outerTabular") ? mode : "outer"));
}

/* The labels are columns already. */
static void labels_to_columns(struct table *table, const cJSON *options) {
	if (text_at_is(options, "mode", "rows") || *text_at(options, "valueLabel")) {
		importer_refuse(table->panel->importer, "this mode of the transformation labelsToFields");
	}
}

static void sort(struct table *table, const cJSON *options) {
	const cJSON *first = json_first_at(options, "sort");
	if (*text_at(first, "field")) {
		table_sort(table, text_at(first, "field"), cJSON_IsTrue(json_at(first, "desc")));
	}
}

static void limit(struct table *table, const cJSON *options) {
	double count = number_at(options, "limitField");
	table_pipe(table, importer_format(table->panel->importer, count < 0 ? ".[%.0f:]" : ".[:%.0f]",
	                                  isnan(count) ? 10 : CLAMP(count, -1e6, 1e6)));
}

static bool has_history(const struct panel *panel) {
	for (size_t i = 0; i < panel->target_count; i++) {
		if (!panel->targets[i].is_instant) {
			return true;
		}
	}
	return false;
}

/* The word for `aggregate` in functions.jq. Only the last value can be had from the rows of now. */
static const char *aggregation(struct table *table, const char *calculation) {
	const char *word = reducer_word(calculation) ?: "";
	if (!is_one_of(word,
	               has_history(table->panel) ? "last" : "first last min max mean sum count")) {
		importer_refuse(table->panel->importer, "the calculation %.40s in a transformation",
		                calculation);
		return "last";
	}
	return word;
}

static void group(struct table *table, const cJSON *options) {
	struct importer *importer = table->panel->importer;
	struct table before = *table;
	struct buffer keys = {0}, figures = {0};
	const cJSON *field;
	table->column_count = 0;
	cJSON_ArrayForEach(field, json_at(options, "fields")) {
		const struct column *column =
			field->string ? table_find_column(&before, field->string) : NULL;
		if (!field->string || is_time(field->string)) {
			continue;
		}
		const char *name = jq_string(importer, field->string);
		if (text_at_is(field, "operation", "groupby")) {
			jq_append_item(&keys, name);
			if (column && table_add_column(table, column->name, column->ref_id)) {
				table_find_column(table, column->name)->origin = column->origin;
			}
		}
		for_each_at(item, text_at_is(field, "operation", "aggregate") ? field : NULL,
		            "aggregations") {
			const char *heading =
				importer_format(importer, "%s (%s)", field->string, text_at(item, ""));
			jq_append_item(&figures, importer_format(importer, "[%s, \"%s\", %s]", name,
			                                         aggregation(table, text_at(item, "")),
			                                         jq_string(importer, heading)));
			if (column && column->ref_id) {
				table_add_column(table, heading, column->ref_id);
			}
		}
	}
	const char *key_items = importer_keep(importer, &keys);
	const char *figure_items = importer_keep(importer, &figures);
	if (*key_items) {
		table_pipe(table,
		           importer_format(importer, "grouped([%s]; [%s])", key_items, figure_items));
	} else {
		*table = before; /* Grafana does nothing until there is something to group by. */
	}
}

/* A column or a number, which Grafana 11 wraps in an object. */
static const char *operand_name(const cJSON *json) {
	return *text_at(json, "fixed")             ? text_at(json, "fixed")
	       : *text_at(json, "matcher.options") ? text_at(json, "matcher.options")
	                                           : text_at(json, "");
}

static const char *operand(struct table *table, const cJSON *json) {
	struct importer *importer = table->panel->importer;
	double number;
	if (text_at_is(json, "matcher.id", "byType")) {
		importer_refuse(importer, "a calculation on all the columns");
	}
	return number_parse(operand_name(json), NULL, &number, NULL)
	           ? importer_format(importer, "%.15g", number)
	           : importer_format(importer, ".[%s]", jq_string(importer, operand_name(json)));
}

static void calculate(struct table *table, const cJSON *options) {
	struct importer *importer = table->panel->importer;
	const cJSON *left = json_at(options, "binary.left"), *right = json_at(options, "binary.right");
	const char *sign =
		*text_at(options, "binary.operator") ? text_at(options, "binary.operator") : "+";
	if (!text_at_is(options, "mode", "binary") || !is_one_of(sign, "+ - * /") ||
	    table->is_several) {
		importer_refuse(importer, "this mode of the transformation calculateField");
		return;
	}
	const char *heading =
		*text_at(options, "alias")
			? text_at(options, "alias")
			: importer_format(importer, "%s %s %s", operand_name(left), sign, operand_name(right));
	bool replaces = cJSON_IsTrue(json_at(options, "replaceFields"));
	table_pipe(table, importer_format(importer, "map(%s{%s: calculated(%s; \"%s\"; %s)})",
	                                  replaces ? "" : ". + ", jq_string(importer, heading),
	                                  operand(table, left), sign, operand(table, right)));
	table->column_count = replaces ? 0 : table->column_count;
	table_add_column(table, heading, "");
}

static const char *condition(struct importer *importer, const cJSON *filter) {
	static const char *const comparisons[][2] = {
		{"greater", ">"}, {"greaterOrEqual", ">="}, {"lower", "<"}, {"lowerOrEqual", "<="}};
	const char *id = text_at(filter, "config.id"), *text = text_at(filter, "config.options.value");
	const char *cell =
		importer_format(importer, ".[%s]", jq_string(importer, text_at(filter, "fieldName")));
	double number = number_at(filter, "config.options.value");
	for (size_t i = 0; i < ARRAY_LENGTH(comparisons) && !isnan(number); i++) {
		if (strcmp(id, comparisons[i][0]) == 0) {
			return importer_format(importer, "(%s | as_number | . != null and . %s %.15g)", cell,
			                       comparisons[i][1], number);
		}
	}
	if (is_one_of(id, "isNull isNotNull")) {
		return importer_format(importer, "%s %s null", cell, strcmp(id, "isNull") ? "!=" : "==");
	}
	if (strchr(text, '$') && strcmp(id, "regex") != 0) {
		importer_refuse(importer, "a variable in the transformation filterByValue");
	} else if (is_one_of(id, "equal notEqual")) {
		return importer_format(
			importer, "(%s | tostring) %s %s", cell, *id == 'e' ? "==" : "!=",
			jq_string(importer, isnan(number) ? text : importer_format(importer, "%.15g", number)));
	} else if (strcmp(id, "regex") == 0) {
		return importer_format(importer, "(%s | tostring | test(%s))", cell,
		                       jq_string(importer, text));
	}
	importer_refuse(importer, "the condition %.40s of the transformation filterByValue", id);
	return "true";
}

static void filter_rows(struct table *table, const cJSON *options) {
	struct importer *importer = table->panel->importer;
	struct buffer test = {0};
	for_each_at(filter, options, "filters") {
		if (test.length) {
			buffer_append_text(&test, text_at_is(options, "match", "all") ? " and " : " or ");
		}
		buffer_append_text(&test, condition(importer, filter));
	}
	if (table->is_several) {
		importer_refuse(importer, "the transformation filterByValue before the queries are merged");
	}
	pipe_list(table, "map(select(", &test,
	          text_at_is(options, "type", "exclude") ? " | not))" : "))");
}

void table_transform(struct table *table, const char *id, const cJSON *options) {
	static const struct {
		const char *ids;
		void (*add)(struct table *table, const cJSON *options);
	} transformations[] = {
		{"organize", organize},
		{"merge", merge},
		{"joinByField seriesToColumns", join},
		{"filterFieldsByName", filter_columns},
		{"filterByValue", filter_rows},
		{"labelsToFields", labels_to_columns},
		{"sortBy", sort},
		{"limit", limit},
		{"groupBy", group},
		{"calculateField", calculate},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(transformations); i++) {
		if (is_one_of(id, transformations[i].ids)) {
			transformations[i].add(table, options);
			return;
		}
	}
	importer_refuse(table->panel->importer, "the transformation %.60s", id);
}
