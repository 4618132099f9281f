/* A panel's queries, and the times that they cover. */

#include <string.h>

#include "client/runner/grafana/data_source.h"
#include "client/runner/grafana/panel.h"
#include "client/runner/grafana/template.h"
#include "client/runner/sources/prometheus_reducers.h"
#include "client/runner/sources/prometheus_steps.h"
#include "protocol/words.h"

const char *reducer_word(const char *calculation) {
	const char *word = is_one_of(calculation, "lastNotNull current") ? "last"
	                   : is_one_of(calculation, "firstNotNull")      ? "first"
	                   : is_one_of(calculation, "avg")               ? "mean"
	                   : is_one_of(calculation, "total")             ? "sum"
	                                                                 : calculation;
	return reducer_find(word, strlen(word)) ? word : NULL;
}

bool target_has_fixed_name(const struct target *target) {
	return target->legend && !strstr(target->legend, "{{") && !strchr(target->legend, '$');
}

/* A display name for all series takes the legend's place, and has a syntax of its own. */
static const char *read_legend(struct panel *panel, const cJSON *json) {
	const char *legend = text_at(json, "legendFormat");
	const char *name = text_at(panel->config, "displayName"), *label = "${__field.labels.";
	legend = strcmp(legend, "__auto") == 0 ? "" : legend;
	if (!*name || text_at_is(panel->json, "type", "table")) {
		return *legend ? one_line(panel->importer, legend, 400) : NULL;
	}
	struct buffer out = {0};
	for (name = one_line(panel->importer, name, 400); *name;) {
		const char *end = strchr(name, '}');
		if (!end || strncmp(name, "${__", 4) != 0) {
			buffer_append(&out, name++, 1);
			continue;
		}
		buffer_append_text(&out, strncmp(name, label, strlen(label)) != 0
		                             ? one_line(panel->importer, legend, 400)
		                             : importer_format(panel->importer, "{{%.*s}}",
		                                               (int)(end - name - strlen(label)),
		                                               name + strlen(label)));
		name = end + 1;
	}
	legend = importer_keep(panel->importer, &out);
	return *legend ? legend : NULL;
}

static const char *choose_key(struct panel *panel, const char *key) {
	for (size_t number = panel->target_count + 1;; number++) {
		bool is_free = is_plain_key(key) && strlen(key) < 40;
		for (size_t i = 0; is_free && i < panel->target_count; i++) {
			is_free = strcasecmp(panel->targets[i].key, key) != 0;
		}
		if (is_free) {
			return key;
		}
		key = number <= 26 ? importer_format(panel->importer, "%c", (int)('A' + number - 1))
		                   : importer_format(panel->importer, "Q%zu", number);
	}
}

static bool read_target(struct panel *panel, const cJSON *json) {
	struct importer *importer = panel->importer;
	if (!data_source_check(importer, json_at(json, "datasource"),
	                       json_at(panel->json, "datasource"))) {
		return false;
	}
	const char *query = template_query(importer, text_at(json, "expr"));
	if (!query) {
		return false;
	}
	if (!*words_skip_space(one_line(importer, query, strlen(query)))) {
		bool is_foreign = json_at(json, "query") || json_at(json, "target") ||
		                  json_at(json, "rawSql") || json_at(json, "measurement");
		return !is_foreign || importer_refuse(importer, "a query that is not PromQL");
	}
	if (panel->target_count == MAX_QUERIES) {
		return importer_refuse(importer, "more than %d queries", MAX_QUERIES);
	}
	struct target target = {
		.json = json,
		.key = choose_key(panel, text_at(json, "refId")),
		.query = query,
		.legend = read_legend(panel, json),
		.is_instant =
			cJSON_IsTrue(json_at(json, "instant")) && !cJSON_IsTrue(json_at(json, "range")),
		.is_table = text_at_is(json, "format", "table"),
	};
	target.ref_id = *text_at(json, "refId") ? text_at(json, "refId") : target.key;
	panel->targets[panel->target_count++] = target;
	return true;
}

static bool read_window(struct panel *panel) {
	struct importer *importer = panel->importer;
	const char *from = text_at(panel->json, "timeFrom");
	char text[NUMBER_TEXT_BYTES];
	double seconds = importer->window_seconds;
	if (*text_at(panel->json, "timeShift")) {
		return importer_refuse(importer, "a time shift");
	}
	if (*from && !steps_parse(from + (strncmp(from, "now-", 4) == 0 ? 4 : 0), &seconds)) {
		return importer_refuse(importer, "the relative time %.40s", from);
	}
	panel->window = importer_format(importer, "%s", steps_format(text, seconds));
	return true;
}

bool targets_read(struct panel *panel) {
	if (panel->importer->has_filters) {
		return importer_refuse(panel->importer, "ad hoc filters");
	}
	for_each_at(json, panel->json, "targets") {
		if (!cJSON_IsTrue(json_at(json, "hide")) && !read_target(panel, json)) {
			return false;
		}
	}
	return (panel->target_count || importer_refuse(panel->importer, "a panel with no query")) &&
	       read_window(panel);
}

/* The least step that a panel or a query asks for, or NULL. */
static const char *least_step(struct importer *importer, const cJSON *json) {
	const char *step = text_at(json, "interval");
	double seconds;
	step = template_setting(importer, step + (*step == '>'));
	bool is_variable = step[0] == '$' && step[1] != '$' && !strstr(step, "__");
	return is_variable || steps_parse(step, &seconds) ? step : NULL;
}

static bool depends_on_step(const struct panel *panel, const struct target *target) {
	return panel->needs_window || strstr(target->query, "_interval");
}

static void write_timing(struct panel *panel) {
	struct importer *importer = panel->importer;
	bool has_steps = false, has_window = panel->needs_window;
	for (size_t i = 0; i < panel->target_count; i++) {
		has_steps |= depends_on_step(panel, &panel->targets[i]);
		has_window |= has_steps || strstr(panel->targets[i].query, "__range");
	}
	const char *step = has_steps ? least_step(importer, panel->json) : NULL;
	double samples = number_at(panel->json, "maxDataPoints");
	if (has_window) {
		line_put(&panel->line, WORD_SETTING, NULL, "window", panel->window);
	}
	if (step) {
		line_put(&panel->line, WORD_SETTING, NULL, "step", step);
	}
	if (has_steps && samples >= 1) {
		line_put(&panel->line, WORD_SETTING, NULL, "samples",
		         importer_format(importer, "%.0f", MIN(samples, 2000)));
	}
	if (importer->every) {
		line_put(&panel->line, WORD_SETTING, NULL, "every", importer->every);
	}
}

void targets_write(struct panel *panel) {
	struct line *line = &panel->line;
	bool all_reduce = panel->reduce;
	for (size_t i = 0; i < panel->target_count; i++) {
		all_reduce &= !panel->targets[i].is_instant;
	}
	write_timing(panel);
	if (all_reduce) {
		line_put(line, WORD_SETTING, NULL, "reduce", panel->reduce);
	}
	bool is_several = panel->target_count > 1;
	for (size_t i = 0; i < panel->target_count; i++) {
		const struct target *target = &panel->targets[i];
		const char *step =
			depends_on_step(panel, target) ? least_step(panel->importer, target->json) : NULL;
		bool is_named = target->legend && !target->is_table &&
		                (panel->needs_names || is_several || !target_has_fixed_name(target));
		const char *key = is_several || is_named || step || panel->needs_keys ? target->key : NULL;
		const char *label = is_named ? template_setting(panel->importer, target->legend) : "";
		if (*words_skip_space(label)) {
			line_put(line, WORD_SETTING, key, "label", label);
		}
		if (step) {
			line_put(line, WORD_SETTING, key, "step", step);
		}
		if (panel->reduce && !all_reduce && !target->is_instant) {
			line_put(line, WORD_SETTING, key, "reduce", panel->reduce);
		}
		line_put(line, WORD_SETTING, key, "query", target->query);
	}
}
