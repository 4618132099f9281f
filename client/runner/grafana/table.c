#include "client/runner/grafana/table.h"

#include <string.h>

#include "client/runner/grafana/field_config.h"
#include "client/runner/grafana/units.h"

struct column *table_find_column(struct table *table, const char *name) {
	for (size_t i = 0; i < table->column_count; i++) {
		if (strcmp(table->columns[i].name, name) == 0) {
			return &table->columns[i];
		}
	}
	return NULL;
}

struct column *table_add_column(struct table *table, const char *name, const char *ref_id) {
	struct column *column = table_find_column(table, name);
	if (!column && table->column_count < ARRAY_LENGTH(table->columns)) {
		column = &table->columns[table->column_count++];
		*column = (struct column){name, name, ref_id};
	} else if (!column) {
		importer_refuse(table->panel->importer, "more than %d columns", LIMIT_CELLS);
	}
	return column;
}

void table_pipe(struct table *table, const char *stage) {
	struct panel *panel = table->panel;
	jq_pipe(&panel->from,
	        table->is_several ? importer_format(panel->importer, "map(%s)", stage) : stage);
}

void table_join(struct table *table, const char *stage) {
	struct importer *importer = table->panel->importer;
	struct buffer names = {0};
	table->is_several = false;
	table_pipe(table, stage);
	/* A query that finds nothing leaves its column blank. */
	for (size_t i = 0; i < table->column_count; i++) {
		if (table->columns[i].ref_id) {
			jq_append_item(&names, jq_string(importer, table->columns[i].name));
		}
	}
	table_pipe(table,
	           importer_format(importer, "with_columns([%s])", importer_keep(importer, &names)));
}

void table_merge(struct table *table) {
	if (table->is_several) {
		table_join(table, "merged");
	}
}

void table_sort(struct table *table, const char *column, bool is_descending) {
	struct importer *importer = table->panel->importer;
	table_pipe(table,
	           importer_format(importer, "%s(%s)", is_descending ? "descending" : "ascending",
	                           jq_string(importer, column)));
}

static cJSON *next_enabled(cJSON *transformation) {
	while (transformation && cJSON_IsTrue(json_at(transformation, "disabled"))) {
		transformation = transformation->next;
	}
	return transformation;
}

/* The transformation `reduce` makes a row of figures from each series. */
static void start_with_figures(struct table *table, const cJSON *options) {
	struct panel *panel = table->panel;
	struct importer *importer = panel->importer;
	struct buffer cells = {0};
	const char *words = "";
	jq_append_item(&cells, "Field: .__series__");
	for_each_at(reducer, options, "reducers") {
		const char *calculation = text_at(reducer, ""), *word = reducer_word(calculation);
		bool is_now = word && (strcmp(word, "last") == 0 || panel->targets->is_instant);
		if (!word || (is_now && is_one_of(word, "count range diff delta"))) {
			importer_refuse(importer, "the calculation %.40s", calculation);
			break;
		}
		const char *heading = calculation_heading(calculation);
		table_add_column(table, heading, panel->targets->ref_id);
		jq_append_item(&cells,
		               importer_format(importer, "%s: .__%s__", jq_string(importer, heading),
		                               is_now ? "now" : word));
		if (!is_now && !strstr(words, word)) {
			words = importer_format(importer, "%s%s%s", words, *words ? "," : "", word);
		}
	}
	if (text_at_is(options, "mode", "reduceFields") ||
	    cJSON_IsTrue(json_at(options, "labelsToFields"))) {
		importer_refuse(importer, "this mode of the transformation reduce");
	}
	panel->reduce = *words ? words : NULL;
	panel->needs_window = *words;
	panel->needs_names = true;
	table_pipe(table,
	           importer_format(importer, "map(figures | {%s})", importer_keep(importer, &cells)));
}

static void start_with_names(struct table *table) {
	table->panel->needs_names = true;
	table_add_column(table, "Value", table->panel->targets->ref_id);
	table_pipe(table, "map({Metric: .__series__, Value: .value})");
}

static void start_with_labels(struct table *table) {
	struct panel *panel = table->panel;
	struct importer *importer = panel->importer;
	bool is_several = panel->target_count > 1, names_metric = false;
	struct buffer keys = {0};
	for (size_t i = 0; i < panel->target_count; i++) {
		struct target *target = &panel->targets[i];
		const char *heading = !target->is_table && target_has_fixed_name(target) ? target->legend
		                      : is_several ? importer_format(importer, "Value #%s", target->ref_id)
		                                   : "Value";
		table_add_column(table, heading, target->ref_id);
		jq_append_item(&keys, is_several ? importer_format(importer, "%s: %s",
		                                                   jq_string(importer, target->key),
		                                                   jq_string(importer, heading))
		                                 : jq_string(importer, heading));
		names_metric |= strstr(target->query, "__name__") != NULL;
		target->legend = NULL;
	}
	if (names_metric) {
		table_pipe(table, "with_metric");
	}
	table_pipe(table, importer_format(importer, is_several ? "tables({%s})" : "table(%s)",
	                                  importer_keep(importer, &keys)));
	table->is_several = is_several;
}

/* Makes rows of the series. Returns the first transformation that is still to do. */
static cJSON *start(struct table *table) {
	struct panel *panel = table->panel;
	cJSON *first = next_enabled(json_first_at(panel->json, "transformations"));
	bool has_table = false, has_history = false;
	for (size_t i = 0; i < panel->target_count; i++) {
		has_table |= panel->targets[i].is_table;
		has_history |= !cJSON_IsTrue(json_at(panel->targets[i].json, "instant"));
	}
	if (!has_table && first && text_at_is(first, "id", "reduce")) {
		start_with_figures(table, json_at(first, "options"));
		return next_enabled(first->next);
	}
	bool is_grouped = false;
	for (cJSON *later = first; later; later = next_enabled(later->next)) {
		is_grouped |= text_at_is(later, "id", "groupBy");
	}
	if (has_history && !is_grouped) {
		importer_note(panel->importer, "the rows of earlier times; it shows those of now");
	}
	if (has_table || text_at_is(first, "id", "labelsToFields")) {
		start_with_labels(table);
		return first;
	}
	start_with_names(table);
	return first && text_at_is(first, "id", "seriesToRows") ? next_enabled(first->next) : first;
}

/* Grafana matches an override against a field's own name, and against the name that it shows. */
static cJSON *column_config(struct table *table, const struct column *column) {
	struct panel *panel = table->panel;
	cJSON *config = column->ref_id ? config_of_panel(panel->json) : cJSON_CreateObject();
	cJSON_DeleteItemFromObjectCaseSensitive(config, "displayName");
	for_each_at(override, panel->json, "fieldConfig.overrides") {
		const char *shown =
			*text_at(config, "displayName") ? text_at(config, "displayName") : column->name;
		if (override_selects(panel->importer, override, shown, column->ref_id) ||
		    (text_at_is(override, "matcher.id", "byName") &&
		     override_selects(panel->importer, override, column->origin, column->ref_id))) {
			config_apply(config, override);
		}
	}
	return config;
}

static void write_column(struct line *line, const char *key, const struct column *column,
                         const cJSON *config) {
	const char *cell = *text_at(config, "custom.cellOptions.type")
	                       ? text_at(config, "custom.cellOptions.type")
	                       : text_at(config, "custom.displayMode");
	bool is_bar = strstr(cell, "gauge") || strcmp(cell, "basic") == 0;
	bool is_colored = is_bar || strncmp(cell, "color", strlen("color")) == 0;
	config_write_mappings(line, key, config, is_colored);
	if (!column->ref_id) {
		return;
	}
	size_t before = line->words.length;
	config_write_format(line, key, config);
	if (line->words.length == before) {
		line_put(line, WORD_PLAIN, key, "as", "number"); /* A plain column shows every digit. */
	}
	if (is_bar) {
		line_put(line, WORD_PLAIN, key, "bar", "true");
		config_write_range(line, key, config);
	}
	if (is_colored && config_follows_thresholds(config)) {
		config_write_limits(line, key, config);
	} else if (is_colored) {
		config_write_color(line, key, config);
	}
}

static bool is_hidden(const cJSON *config) {
	return cJSON_IsTrue(json_at(config, "custom.hidden")) ||
	       cJSON_IsTrue(json_at(config, "custom.hideFrom.viz"));
}

/* The labels that overrides name are columns too. Others may be hidden by a pattern. */
static void find_labels(struct table *table) {
	struct panel *panel = table->panel;
	for_each_at(override, panel->json, "fieldConfig.overrides") {
		const char *name = text_at(override, "matcher.options");
		bool is_known = strcmp(name, "Time") == 0 || strncmp(name, "Value", 5) == 0;
		for (size_t i = 0; !is_known && i < table->column_count; i++) {
			is_known = strcmp(table->columns[i].origin, name) == 0;
		}
		if (text_at_is(override, "matcher.id", "byName") && !is_known &&
		    table->column_count < ARRAY_LENGTH(table->columns)) {
			table_add_column(table, name, NULL);
		}
	}
}

static void hide_by_pattern(struct table *table, const char *shown) {
	struct importer *importer = table->panel->importer;
	for_each_at(override, table->panel->json, "fieldConfig.overrides") {
		cJSON *config = cJSON_CreateObject();
		config_apply(config, override);
		if (text_at_is(override, "matcher.id", "byRegexp") && is_hidden(config)) {
			const char *body = regex_body(importer, text_at(override, "matcher.options"));
			table_pipe(table, importer_format(importer, "keep_columns(IN(%s) or (test(%s) | not))",
			                                  *shown ? shown : "null", jq_string(importer, body)));
		}
		cJSON_Delete(config);
	}
}

/* What the overrides ask of the from= expression, as items of jq. */
struct changes {
	struct buffer shown, hidden, judged, renamed;
};

static void finish_column(struct table *table, const struct column *column,
                          struct changes *changes) {
	struct importer *importer = table->panel->importer;
	cJSON *config = column_config(table, column);
	const char *name = jq_string(importer, column->name), *heading = column->name;
	jq_append_item(is_hidden(config) ? &changes->hidden : &changes->shown, name);
	if (!is_hidden(config) && *text_at(config, "displayName")) {
		heading = one_line(importer, text_at(config, "displayName"), 100);
		jq_append_item(&changes->renamed,
		               importer_format(importer, "%s: %s", name, jq_string(importer, heading)));
	}
	const char *key = is_hidden(config) ? NULL : series_key(importer, heading);
	if (key) {
		write_column(&table->panel->line, key, column, config);
	} else if (!is_hidden(config)) {
		importer_refuse(importer, "a heading as long as %.40s", heading);
	}
	/* A table is in doubt if it lacks a column that it judges, and a label may be absent. */
	if (key && !column->ref_id && line_judges(&table->panel->line, key)) {
		jq_append_item(&changes->judged, name);
	}
	if (key && column->ref_id && unit_is_time(text_at(config, "unit"))) {
		table_pipe(table, importer_format(importer, "map(.[%s] |= from_milliseconds)", name));
		line_put(&table->panel->line, WORD_PLAIN, key, "as", "ago");
	}
	cJSON_Delete(config);
}

static void finish_columns(struct table *table) {
	struct importer *importer = table->panel->importer;
	struct changes changes = {0};
	find_labels(table);
	for (size_t i = 0; i < table->column_count; i++) {
		finish_column(table, &table->columns[i], &changes);
	}
	hide_by_pattern(table, importer_keep(importer, &changes.shown));
	if (changes.hidden.length) {
		table_pipe(table, importer_format(importer, "without([%s])",
		                                  importer_keep(importer, &changes.hidden)));
	}
	if (changes.judged.length) {
		table_pipe(table, importer_format(importer, "with_columns([%s])",
		                                  importer_keep(importer, &changes.judged)));
	}
	if (changes.renamed.length) {
		table_pipe(table, importer_format(importer, "renamed({%s})",
		                                  importer_keep(importer, &changes.renamed)));
	}
}

void convert_table(struct panel *panel) {
	struct table table = {panel};
	panel->line.op = "table";
	for (cJSON *step = start(&table); step; step = next_enabled(step->next)) {
		if (json_at(step, "filter")) {
			importer_refuse(panel->importer, "a transformation of only some queries");
		}
		table_transform(&table, text_at(step, "id"), json_at(step, "options"));
	}
	table_merge(&table);
	finish_columns(&table);
	const cJSON *sort = json_first_at(panel->json, "options.sortBy");
	if (*text_at(sort, "displayName")) {
		table_sort(&table, text_at(sort, "displayName"), cJSON_IsTrue(json_at(sort, "desc")));
	}
	if (cJSON_IsFalse(json_at(panel->json, "options.showHeader"))) {
		line_set(&panel->line, "header", "false");
	}
	if (cJSON_IsTrue(json_at(panel->json, "options.footer.show"))) {
		importer_note(panel->importer, "the footer");
	}
}
