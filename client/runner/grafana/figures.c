/* The panels that show one figure for each series: stats, gauges, bar gauges and pies. */

#include <math.h>
#include <string.h>

#include "client/runner/grafana/field_config.h"
#include "client/runner/grafana/panel.h"
#include "client/runner/grafana/units.h"

static bool has_target(const struct panel *panel, bool is_instant) {
	for (size_t i = 0; i < panel->target_count; i++) {
		if (panel->targets[i].is_instant == is_instant) {
			return true;
		}
	}
	return false;
}

/*
 * The last value is asked for as the value now. Grafana would go on showing that of a series that
 * ended hours ago, which a wall must not.
 */
static void read_reducer(struct panel *panel) {
	const cJSON *options = json_at(panel->json, "options.reduceOptions");
	const char *calculation = text_at(json_first_at(options, "calcs"), "");
	const char *word = *calculation ? reducer_word(calculation) : "last";
	bool has_range = has_target(panel, false);
	if (cJSON_IsTrue(json_at(options, "values"))) {
		if (has_range) {
			importer_refuse(panel->importer, "a figure for each point of a range");
		}
	} else if (!word || (has_target(panel, true) && is_one_of(word, "count range diff delta"))) {
		importer_refuse(panel->importer, "the calculation %.40s", calculation);
	} else if (has_range && strcmp(word, "last") != 0) {
		panel->reduce = word;
		panel->needs_window = true;
	} else if (cJSON_GetArraySize(json_at(options, "calcs")) > 1) {
		importer_note(panel->importer, "all calculations but the first");
	}
}

/* The label that the panel shows in place of the value, as in /^version$/, or NULL. */
static const char *read_fields(struct panel *panel) {
	struct importer *importer = panel->importer;
	const char *choice = text_at(panel->json, "options.reduceOptions.fields");
	const char *body = regex_body(importer, choice);
	if (!*choice || is_one_of(body, "^Value$ ^.*$ .*")) {
		return NULL;
	}
	if (!panel->targets->is_table) {
		series_keep_matching(panel, choice, true);
		return NULL;
	}
	size_t length = strlen(body);
	for (size_t i = 0; i < panel->target_count; i++) {
		const struct target *target = &panel->targets[i];
		if (!strcmp(body, importer_format(importer, "^Value #%s$", target->ref_id)) ||
		    !strcmp(body, importer_format(importer, "^Value \\#%s$", target->ref_id))) {
			panel->targets[0] = *target;
			panel->target_count = 1;
			return NULL;
		}
	}
	if (length < 3 || body[0] != '^' || strcspn(body + 1, "\\.*+?|([{$ ") != length - 2) {
		importer_refuse(importer, "the choice of fields %.60s", choice);
		return NULL;
	}
	return importer_format(importer, "%.*s", (int)length - 2, body + 1);
}

/* Applies the overrides of a lone series. Returns whether others make its series differ. */
static bool apply_overrides(struct panel *panel) {
	bool differ = false;
	for_each_at(override, panel->json, "fieldConfig.overrides") {
		bool is_by_query = is_one_of(text_at(override, "matcher.id"), "byFrameRefID byType");
		for (size_t i = 0; i < panel->target_count; i++) {
			const struct target *target = &panel->targets[i];
			bool is_known = is_by_query || !target->legend || target_has_fixed_name(target);
			bool selects = is_known && override_selects(panel->importer, override,
			                                            target->legend ?: "Value", target->ref_id);
			if (selects && panel->target_count == 1) {
				config_apply(panel->config, override);
			} else if ((selects || !is_known) && !text_at_is(override, "matcher.id", "byType")) {
				differ |= override_changes_meaning(override);
			}
		}
	}
	return differ;
}

static bool is_colored(const struct panel *panel) {
	return !text_at_is(panel->json, "options.colorMode", "none");
}

static void write_value(struct panel *panel, const char *key, const cJSON *config) {
	struct line *line = &panel->line;
	bool is_pie = strcmp(line->op, "pie") == 0;
	config_write_format(line, key, config);
	if (!is_pie && strcmp(line->op, "stat") != 0) {
		config_write_range(line, key, config);
	}
	if (!is_pie && is_colored(panel) && config_follows_thresholds(config) &&
	    (config_follows_thresholds(panel->config) || json_at(config, "color"))) {
		config_write_limits(line, key, config);
	}
	config_write_mappings(line, key, config, is_colored(panel));
	if (is_colored(panel) && (key || !is_pie)) {
		config_write_color(line, key, config);
	}
	if (key && cJSON_IsTrue(json_at(config, "custom.hideFrom.viz"))) {
		line_put(line, WORD_PLAIN, key, "visible", "false");
	}
}

/* Only `bars` and `pie` can give each series a format of its own. */
static void convert(struct panel *panel, const char *op) {
	struct line *line = &panel->line;
	read_reducer(panel);
	series_transform(panel);
	const char *label = read_fields(panel);
	bool differ = apply_overrides(panel);
	line->op = differ && strcmp(op, "pie") != 0 ? "bars" : op;
	if (strcmp(line->op, "stat") != 0) {
		if (label) {
			importer_refuse(panel->importer, "a label in place of a number");
		}
	} else if (label || text_at_is(panel->json, "options.textMode", "name")) {
		panel->needs_names = !label;
		jq_pipe(&panel->from, importer_format(panel->importer, "list_of(%s)",
		                                      jq_string(panel->importer, label ?: "__series__")));
		if (!label && is_colored(panel) && config_follows_thresholds(panel->config) &&
		    cJSON_GetArraySize(json_at(panel->config, "thresholds.steps")) > 1) {
			importer_note(panel->importer, "the colours of the thresholds behind a name");
		}
		line_set(line, "as", "text");
		return;
	}
	if (unit_is_time(text_at(panel->config, "unit"))) {
		jq_pipe(&panel->from, "map(.value |= from_milliseconds)");
		line_set(line, "as", "ago");
	}
	write_value(panel, NULL, panel->config);
	if (is_one_of(line->op, "bars pie")) {
		panel->needs_names = true;
		series_write_overrides(panel, write_value);
	}
	if (strcmp(line->op, "bars") == 0) {
		line_set(line, "sort", "none");
	}
}

void convert_stat(struct panel *panel) {
	convert(panel, "stat");
	const char *graph = text_at(panel->json, "options.graphMode");
	if (strcmp(panel->line.op, "stat") == 0 && strcmp(graph, "area") == 0 && !panel->from.length &&
	    panel->target_count == 1 && !panel->targets->is_instant) {
		line_set(&panel->line, "trend", "true");
		panel->needs_window = true;
	}
}

static void convert_level(struct panel *panel, const char *op) {
	if (text_at_is(panel->config, "unit", "percentunit") &&
	    isnan(number_at(panel->config, "max"))) {
		json_set_number(panel->config, "max", 1);
	}
	convert(panel, op);
}

void convert_gauge(struct panel *panel) {
	convert_level(panel, "gauge");
}

void convert_bar_gauge(struct panel *panel) {
	const struct target *first = panel->targets;
	bool is_one = panel->target_count == 1 && (!first->legend || target_has_fixed_name(first));
	bool has_scale = !isnan(number_at(panel->config, "max")) ||
	                 is_one_of(text_at(panel->config, "unit"), "percent percentunit");
	if (text_at_is(first->json, "format", "heatmap")) {
		importer_refuse(panel->importer, "the buckets of a histogram as bars");
	}
	convert_level(panel, is_one && has_scale ? "bar" : "bars");
}

void convert_pie(struct panel *panel) {
	convert(panel, "pie");
}
