/* The panels that show a history: time series, state timelines and heat maps. */

#include <math.h>
#include <string.h>

#include "client/runner/grafana/field_config.h"
#include "client/runner/grafana/panel.h"
#include "client/runner/grafana/units.h"

static void start(struct panel *panel, const char *op) {
	panel->line.op = op;
	panel->needs_window = panel->needs_names = true;
	series_transform(panel);
}

/* Every chart has thresholds, which mean nothing unless it draws them or takes their colours. */
static bool shows_thresholds(const cJSON *config) {
	const char *style = text_at(config, "custom.thresholdsStyle.mode");
	return (*style && strcmp(style, "off") != 0) ||
	       (text_at_is(config, "color.mode", "thresholds") &&
	        text_at_is(config, "custom.gradientMode", "scheme"));
}

static void write_style(struct line *line, const char *key, const cJSON *config) {
	const char *style = text_at(config, "custom.drawStyle");
	double fill = number_at(config, "custom.fillOpacity");
	if (is_one_of(style, "bars points")) {
		line_put(line, WORD_PLAIN, key, "style", *style == 'b' ? "bars" : "points");
		return;
	}
	if (is_one_of(text_at(config, "custom.lineInterpolation"), "stepBefore stepAfter")) {
		line_put(line, WORD_PLAIN, key, "style", "steps");
	} else if (*style || !key) {
		line_put(line, WORD_PLAIN, key, "style", fill > 0 ? "area" : "line");
	}
	if (fill > 0 || (key && fill == 0)) {
		line_set_number(line, key, "fill", MIN(fill, 100) / 100);
	}
	const char *dashes = text_at(config, "custom.lineStyle.fill");
	if (is_one_of(dashes, "dash dot") || (key && *dashes)) {
		line_put(line, WORD_PLAIN, key, "dash", strcmp(dashes, "solid") ? "true" : "false");
	}
}

static void write_series(struct panel *panel, const char *key, const cJSON *config) {
	struct line *line = &panel->line;
	const char *unit = text_at(config, "unit"), *stacking = text_at(config, "custom.stacking.mode");
	config_write_color(line, key, config);
	write_style(line, key, config);
	if (text_at_is(config, "custom.transform", "negative-Y")) {
		line_put(line, WORD_PLAIN, key, "mirror", "true");
	} else if (text_at_is(config, "custom.transform", "constant")) {
		importer_refuse(panel->importer, "a series that is drawn as a constant");
	}
	/* A series in a stack of its own does not stand on the others. */
	const char *group = text_at(config, "custom.stacking.group");
	bool has_own_stack = *group && *text_at(panel->config, "custom.stacking.group") &&
	                     !text_at_is(panel->config, "custom.stacking.group", group);
	if (json_at(config, "custom.stacking")) {
		bool stacks = is_one_of(stacking, "normal percent") && !has_own_stack &&
		              !cJSON_IsFalse(json_at(config, "custom.stacking.group"));
		line_put(line, WORD_PLAIN, key, "stack", stacks ? "true" : "false");
	}
	if (cJSON_IsTrue(json_at(config, "custom.hideFrom.viz"))) {
		line_put(line, WORD_PLAIN, key, "visible", "false");
	}
	/* Grafana gives each unit an axis of its own. */
	bool has_own_unit = *unit && !text_at_is(panel->config, "unit", unit);
	if (has_own_unit || text_at_is(config, "custom.axisPlacement", "right")) {
		line_put(line, WORD_PLAIN, key, "axis", "right");
		config_write_range(line, key, config);
	}
	if (has_own_unit) {
		config_write_format(line, key, config);
	}
	if (shows_thresholds(config) || shows_thresholds(panel->config)) {
		config_write_limits(line, key, config);
	}
}

static void write_legend(struct panel *panel) {
	const cJSON *legend = json_at(panel->json, "options.legend");
	if (cJSON_IsFalse(json_at(legend, "showLegend")) ||
	    text_at_is(legend, "displayMode", "hidden")) {
		line_set(&panel->line, "legend", "none");
		return;
	}
	const char *figures = "";
	for_each_at(calculation, legend, "calcs") {
		const char *word = reducer_word(text_at(calculation, "")) ?: "";
		if (!is_one_of(word, "min mean max last sum")) {
			importer_note(panel->importer, "the legend's %.40s", text_at(calculation, ""));
		} else if (!strstr(figures, word)) {
			figures =
				importer_format(panel->importer, "%s%s%s", figures, *figures ? "," : "", word);
		}
	}
	/* Every legend has the last value. */
	if (*figures && strcmp(figures, "last") != 0) {
		line_set(&panel->line, "legend", figures);
	}
}

void convert_chart(struct panel *panel) {
	struct line *line = &panel->line;
	const cJSON *config = panel->config;
	const char *stacking = text_at(config, "custom.stacking.mode");
	start(panel, "chart");
	write_style(line, NULL, config);
	if (is_one_of(stacking, "normal percent")) {
		line_set(line, "stack", *stacking == 'p' ? "percent" : "true");
	}
	if (is_one_of(text_at(config, "custom.scaleDistribution.type"), "log symlog")) {
		line_set(line, "scale", "log");
	} else if (strcmp(stacking, "percent") != 0) {
		config_write_range(line, NULL, config);
	}
	config_write_format(line, NULL, config);
	if (shows_thresholds(config)) {
		config_write_limits(line, NULL, config);
	}
	if (panel->target_count == 1 && target_has_fixed_name(panel->targets)) {
		config_write_color(line, NULL, config);
	}
	if (text_at_is(config, "custom.transform", "negative-Y")) {
		line_put(line, WORD_PLAIN, "/^/", "mirror", "true");
	}
	write_legend(panel);
	series_write_overrides(panel, write_series);
}

static void write_states(struct panel *panel, const char *key, const cJSON *config) {
	config_write_format(&panel->line, key, config);
	config_write_mappings(&panel->line, key, config, true);
	if (config_follows_thresholds(config)) {
		config_write_limits(&panel->line, key, config);
	}
	if (key && cJSON_IsTrue(json_at(config, "custom.hideFrom.viz"))) {
		line_put(&panel->line, WORD_PLAIN, key, "visible", "false");
	}
}

void convert_timeline(struct panel *panel) {
	start(panel, "timeline");
	write_states(panel, NULL, panel->config);
	series_write_overrides(panel, write_states);
}

void convert_heatmap(struct panel *panel) {
	start(panel, "heatmap");
	if (cJSON_IsTrue(json_at(panel->json, "options.calculate"))) {
		importer_refuse(panel->importer, "a heat map whose buckets Grafana calculates");
	}
	bool is_cumulative = true;
	for (size_t i = 0; i < panel->target_count; i++) {
		struct target *target = &panel->targets[i];
		is_cumulative &= text_at_is(target->json, "format", "heatmap");
		target->legend = is_cumulative && !target->legend ? "{{le}}" : target->legend;
	}
	line_set(&panel->line, "cumulative", is_cumulative ? "true" : "false");
	unit_write(&panel->line, NULL, text_at(panel->json, "options.yAxis.unit"));
}
