/* The panels of Grafana 7 and before: graph, singlestat and the old table. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/grafana/table.h"
#include "client/runner/grafana/upgrade.h"

static bool is_on(const cJSON *json, const char *path) {
	return cJSON_IsTrue(json_at(json, path));
}

static cJSON *copy_at(const cJSON *json, const char *path) {
	return cJSON_Duplicate(json_at(json, path), true);
}

static cJSON *object_with(const char *name, cJSON *value) {
	cJSON *object = cJSON_CreateObject();
	json_set(object, name, value);
	return object;
}

static cJSON *fixed_color(const char *color) {
	cJSON *object = object_with("mode", cJSON_CreateString("fixed"));
	json_set_string(object, "fixedColor", color);
	return object;
}

/* An old panel may carry a field config that it never used. */
static cJSON *start_config(cJSON *panel, const char *type) {
	json_set_string(panel, "type", type);
	json_set(panel, "options", cJSON_CreateObject());
	json_set(panel, "fieldConfig", object_with("defaults", cJSON_CreateObject()));
	return json_at(panel, "fieldConfig.defaults");
}

static void add_step(cJSON *thresholds, double value, const char *color) {
	cJSON *step = upgrade_append(thresholds, "steps");
	json_set_string(step, "color", color);
	if (isfinite(value)) {
		json_set_number(step, "value", value);
	}
}

/* The nearest threshold of a level on one side, or infinity. */
static double graph_limit(const cJSON *panel, const char *level, const char *side) {
	double limit = *side == 'g' ? INFINITY : -INFINITY;
	for_each_at(threshold, panel, "thresholds") {
		double value = number_at(threshold, "value");
		if (text_at_is(threshold, "colorMode", level) && text_at_is(threshold, "op", side)) {
			limit = *side == 'g' ? fmin(limit, value) : fmax(limit, value);
		}
	}
	return limit;
}

static void upgrade_graph_thresholds(const cJSON *panel, cJSON *config) {
	double low_crit = graph_limit(panel, "critical", "lt");
	double high_crit = graph_limit(panel, "critical", "gt");
	const struct {
		double from;
		const char *color;
	} steps[] = {
		{-INFINITY, "red"},
		{low_crit, "orange"},
		{fmax(low_crit, graph_limit(panel, "warning", "lt")), "green"},
		{fmin(high_crit, graph_limit(panel, "warning", "gt")), "orange"},
		{high_crit, "red"},
	};
	cJSON *thresholds = cJSON_AddObjectToObject(config, "thresholds");
	for (size_t i = 0; i < ARRAY_LENGTH(steps) && steps[i].from < INFINITY; i++) {
		add_step(thresholds, steps[i].from, steps[i].color);
	}
	upgrade_set_text(config, "custom.thresholdsStyle.mode", "line");
}

static const char *draw_style(const cJSON *json) {
	return is_on(json, "bars")     ? "bars"
	       : is_on(json, "lines")  ? "line"
	       : is_on(json, "points") ? "points"
	                               : NULL;
}

static void upgrade_series(cJSON *panel, const cJSON *old) {
	cJSON *override = upgrade_add_override(panel, text_at(old, "alias"));
	const cJSON *stack = json_at(old, "stack");
	const cJSON *right = cJSON_GetArrayItem(json_at(panel, "yaxes"), 1);
	if (*text_at(old, "color")) {
		upgrade_add_property(override, "color", fixed_color(text_at(old, "color")));
	}
	if (number_at(old, "fill") >= 0) {
		upgrade_add_property(override, "custom.fillOpacity",
		                     cJSON_CreateNumber(10 * number_at(old, "fill")));
	}
	if (draw_style(old)) {
		upgrade_add_property(override, "custom.drawStyle", cJSON_CreateString(draw_style(old)));
	}
	if (is_on(old, "dashes")) {
		upgrade_add_property(override, "custom.lineStyle.fill", cJSON_CreateString("dash"));
	}
	if (stack) {
		upgrade_add_property(override, "custom.stacking.mode",
		                     cJSON_CreateString(cJSON_IsFalse(stack) ? "none" : "normal"));
		upgrade_add_property(override, "custom.stacking.group",
		                     cJSON_IsString(stack) ? copy_at(stack, "") : NULL);
	}
	upgrade_add_property(override, "custom.transform", copy_at(old, "transform"));
	upgrade_add_property(override, "custom.hideFrom.viz", copy_at(old, "hiddenSeries"));
	if (number_at(old, "yaxis") == 2) {
		upgrade_add_property(override, "custom.axisPlacement", cJSON_CreateString("right"));
		upgrade_add_property(override, "unit", copy_at(right, "format"));
		upgrade_add_property(override, "min", copy_at(right, "min"));
		upgrade_add_property(override, "max", copy_at(right, "max"));
	}
}

static void upgrade_legend(cJSON *panel) {
	static const char *const figures[] = {"min", "max", "avg", "current", "total"};
	const cJSON *legend = json_at(panel, "legend");
	cJSON *calculations = cJSON_CreateArray();
	for (size_t i = 0; is_on(legend, "values") && i < ARRAY_LENGTH(figures); i++) {
		if (is_on(legend, figures[i])) {
			cJSON_AddItemToArray(calculations, cJSON_CreateString(figures[i]));
		}
	}
	json_set_at(panel, "options.legend.calcs", calculations);
	upgrade_copy(panel, "options.legend.showLegend", legend, "show");
}

void upgrade_graph(struct importer *importer, cJSON *panel) {
	const char *mode = text_at(panel, "xaxis.mode");
	if (is_one_of(mode, "series histogram")) {
		json_set_string(panel, "type", importer_format(importer, "graph by %s", mode));
		return;
	}
	cJSON *config = start_config(panel, "timeseries");
	const cJSON *left = json_first_at(panel, "yaxes"), *color;
	upgrade_copy(config, "unit", json_first_at(panel, "y_formats"), "");
	upgrade_copy(config, "unit", left, "format");
	upgrade_copy(config, "min", left, "min");
	upgrade_copy(config, "max", left, "max");
	upgrade_copy(config, "decimals", panel, "decimals");
	upgrade_set_text(config, "custom.drawStyle", draw_style(panel) ?: "line");
	json_set_at(config, "custom.fillOpacity", cJSON_CreateNumber(10 * number_at(panel, "fill")));
	upgrade_set_text(config, "custom.lineStyle.fill", is_on(panel, "dashes") ? "dash" : "solid");
	upgrade_set_text(config, "custom.lineInterpolation",
	                 is_on(panel, "steppedLine") ? "stepAfter" : "linear");
	upgrade_set_text(config, "custom.scaleDistribution.type",
	                 number_at(left, "logBase") > 1 ? "log" : "linear");
	if (is_on(panel, "stack")) {
		upgrade_set_text(config, "custom.stacking.group", "A");
		upgrade_set_text(config, "custom.stacking.mode",
		                 is_on(panel, "percentage") ? "percent" : "normal");
	}
	upgrade_graph_thresholds(panel, config);
	upgrade_legend(panel);
	cJSON_ArrayForEach(color, json_at(panel, "aliasColors")) {
		if (color->string) {
			upgrade_add_property(upgrade_add_override(panel, color->string), "color",
			                     fixed_color(text_at(color, "")));
		}
	}
	for_each_at(old, panel, "seriesOverrides") {
		if (*text_at(old, "alias")) {
			upgrade_series(panel, old);
		}
	}
}

/* From `colors`, and from `thresholds`, which is "50,80" or an array of such numbers. */
static cJSON *upgrade_thresholds(const cJSON *old) {
	cJSON *thresholds = cJSON_CreateObject();
	const cJSON *item = json_first_at(old, "thresholds");
	const char *text = text_at(old, "thresholds");
	double from = -INFINITY;
	for_each_at(color, old, "colors") {
		if (isnan(from)) {
			break;
		}
		add_step(thresholds, from, text_at(color, ""));
		char *end;
		from = strtod(text, &end);
		from = item ? number_at(item, "") : end > text ? from : NAN;
		item = item ? item->next : NULL;
		text = end + strspn(end, ", ");
	}
	return thresholds;
}

void upgrade_singlestat(struct importer *importer, cJSON *panel) {
	bool is_gauge = is_on(panel, "gauge.show");
	cJSON *config = start_config(panel, is_gauge ? "gauge" : "stat");
	const char *calculation = *text_at(panel, "valueName") ? text_at(panel, "valueName") : "avg";
	const char *unit = text_at(panel, "format"), *suffix = text_at(panel, "postfix");
	suffix += strspn(suffix, " ");
	if (strcmp(calculation, "name") == 0) {
		upgrade_set_text(panel, "options.textMode", "name");
		calculation = "current";
	}
	json_set_at(panel, "options.reduceOptions.calcs", cJSON_CreateStringArray(&calculation, 1));
	if (text_at_is(json_first_at(panel, "targets"), "format", "table")) {
		upgrade_copy(panel, "options.reduceOptions.fields", panel, "tableColumn");
	}
	if (*suffix && (!*unit || is_one_of(unit, "none short"))) {
		unit = importer_format(importer, "%s:%s", *unit == 's' ? "count" : "suffix", suffix);
	}
	json_set_string(config, "unit", unit);
	upgrade_copy(config, "decimals", panel, "decimals");
	upgrade_copy(config, "min", panel, "gauge.minValue");
	upgrade_copy(config, "max", panel, "gauge.maxValue");
	json_set(config, "thresholds", upgrade_thresholds(panel));
	json_set_at(config, "mappings", upgrade_mappings(panel));
	bool is_colored = is_gauge || is_on(panel, "colorValue") || is_on(panel, "colorBackground");
	upgrade_set_text(panel, "options.colorMode", is_colored ? "value" : "none");
	upgrade_set_text(panel, "options.graphMode", is_on(panel, "sparkline.show") ? "area" : "none");
}

static void upgrade_style(cJSON *panel, const cJSON *style) {
	cJSON *override = upgrade_add_override(panel, text_at(style, "pattern"));
	bool is_number = text_at_is(style, "type", "number");
	const char *unit = is_number                           ? text_at(style, "unit")
	                   : text_at_is(style, "type", "date") ? "dateTimeAsIso"
	                                                       : "";
	upgrade_add_property(override, "custom.hidden",
	                     cJSON_CreateBool(text_at_is(style, "type", "hidden")));
	upgrade_add_property(override, "unit", cJSON_CreateString(unit));
	upgrade_add_property(override, "decimals", is_number ? copy_at(style, "decimals") : NULL);
	upgrade_add_property(override, "mappings", upgrade_mappings(style));
	upgrade_add_property(override, "thresholds", upgrade_thresholds(style));
	upgrade_add_property(override, "custom.cellOptions.type",
	                     cJSON_CreateString(*text_at(style, "colorMode") ? "color-text" : "auto"));
	if (text_at_is(override, "matcher.id", "byName")) {
		upgrade_add_property(override, "displayName", copy_at(style, "alias"));
	}
}

static void upgrade_aggregations(cJSON *panel) {
	cJSON *reduce = upgrade_append(panel, "transformations"), *reducers = cJSON_CreateArray();
	cJSON *organize = upgrade_append(panel, "transformations");
	json_set_string(reduce, "id", "reduce");
	json_set_at(reduce, "options.reducers", reducers);
	json_set_string(organize, "id", "organize");
	upgrade_set_text(organize, "options.renameByName.Field", "Metric");
	for_each_at(column, panel, "columns") {
		const char *word = reducer_word(text_at(column, "value")) ?: text_at(column, "value");
		cJSON_AddItemToArray(reducers, cJSON_CreateString(word));
		json_set_string(json_at(organize, "options.renameByName"), calculation_heading(word),
		                text_at(column, "text"));
	}
}

void upgrade_table(struct importer *importer, cJSON *panel) {
	start_config(panel, "table");
	if (text_at_is(panel, "transform", "timeseries_aggregations")) {
		upgrade_aggregations(panel);
	}
	/* The first style that matches wins, and of overrides the last. */
	const cJSON *first = json_first_at(panel, "styles");
	for (const cJSON *style = first ? first->prev : NULL; style;
	     style = style == first ? NULL : style->prev) {
		upgrade_style(panel, style);
	}
}
