#include "client/runner/grafana/upgrade.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COLUMNS 24
#define ROW_PIXELS 38

void upgrade_copy(cJSON *to, const char *to_path, const cJSON *from, const char *from_path) {
	json_set_at(to, to_path, cJSON_Duplicate(json_at(from, from_path), true));
}

void upgrade_set_text(cJSON *json, const char *path, const char *text) {
	json_set_at(json, path, cJSON_CreateString(text));
}

cJSON *upgrade_append(cJSON *json, const char *path) {
	if (!cJSON_IsArray(json_at(json, path))) {
		json_set_at(json, path, cJSON_CreateArray());
	}
	cJSON *item = cJSON_CreateObject();
	cJSON_AddItemToArray(json_at(json, path), item);
	return item;
}

cJSON *upgrade_add_override(cJSON *panel, const char *name) {
	cJSON *override = upgrade_append(panel, "fieldConfig.overrides");
	bool is_pattern = *name == '/' && strchr(name + 1, '/');
	upgrade_set_text(override, "matcher.id", is_pattern ? "byRegexp" : "byName");
	upgrade_set_text(override, "matcher.options", name);
	return override;
}

void upgrade_add_property(cJSON *override, const char *id, cJSON *value) {
	if (value) {
		cJSON *property = upgrade_append(override, "properties");
		json_set_string(property, "id", id);
		json_set(property, "value", value);
	}
}

static void add_mapping(cJSON *holder, const cJSON *old, bool is_range) {
	cJSON *mapping = upgrade_append(holder, "mappings"), *result = cJSON_CreateObject();
	upgrade_copy(result, "text", old, "text");
	if (text_at_is(old, is_range ? "from" : "value", "null")) {
		json_set_string(mapping, "type", "special");
		upgrade_set_text(mapping, "options.match", "null");
		json_set_at(mapping, "options.result", result);
	} else if (is_range) {
		json_set_string(mapping, "type", "range");
		upgrade_copy(mapping, "options.from", old, "from");
		upgrade_copy(mapping, "options.to", old, "to");
		json_set_at(mapping, "options.result", result);
	} else {
		json_set_string(mapping, "type", "value");
		json_set(cJSON_AddObjectToObject(mapping, "options"), text_at(old, "value"), result);
	}
}

cJSON *upgrade_mappings(const cJSON *json) {
	cJSON *holder = cJSON_CreateObject();
	bool has_ranges = number_at(json, "mappingType") == 2;
	for_each_at(old, json, has_ranges ? "rangeMaps" : "valueMaps") {
		add_mapping(holder, old, has_ranges);
	}
	for_each_at(old, json, "mappings") {
		if (cJSON_IsNumber(json_at(old, "type"))) {
			add_mapping(holder, old, number_at(old, "type") == 2);
		}
	}
	cJSON *mappings = cJSON_DetachItemFromObjectCaseSensitive(holder, "mappings");
	cJSON_Delete(holder);
	return mappings;
}

/* Grafana 6 kept the config of a gauge among its options. */
static void upgrade_field_options(cJSON *panel) {
	const cJSON *options = json_at(panel, "options.fieldOptions");
	if (!options || json_at(panel, "options.reduceOptions")) {
		return;
	}
	upgrade_copy(panel, "options.reduceOptions.calcs", options, "calcs");
	upgrade_copy(panel, "options.reduceOptions.values", options, "values");
	upgrade_copy(panel, "fieldConfig.defaults", options, "defaults");
	upgrade_copy(panel, "fieldConfig.defaults.mappings", options, "mappings");
	upgrade_copy(panel, "fieldConfig.defaults.thresholds", options, "thresholds");
	if (cJSON_IsArray(json_at(panel, "fieldConfig.defaults.thresholds"))) {
		upgrade_copy(panel, "fieldConfig.defaults.thresholds.steps", panel,
		             "fieldConfig.defaults.thresholds");
	}
}

static void upgrade_pie(cJSON *panel) {
	const char *calculation =
		*text_at(panel, "valueName") ? text_at(panel, "valueName") : "current";
	json_set_string(panel, "type", "piechart");
	json_set_at(panel, "options.reduceOptions.calcs", cJSON_CreateStringArray(&calculation, 1));
	upgrade_copy(panel, "fieldConfig.defaults.unit", panel, "format");
	upgrade_copy(panel, "fieldConfig.defaults.decimals", panel, "decimals");
}

/* An export for sharing has the models of its library panels in `__elements`. */
static void take_library_model(struct importer *importer, cJSON *panel) {
	const cJSON *element, *member;
	if (!json_at(panel, "libraryPanel") || json_at(panel, "targets") ||
	    importer->library_bytes > MAX_DASHBOARD_BYTES) {
		return;
	}
	cJSON_ArrayForEach(element, json_at(importer->dashboard, "__elements")) {
		if (text_at_is(element, "uid", text_at(panel, "libraryPanel.uid"))) {
			char *text = memory_check(cJSON_PrintUnformatted(element));
			importer->library_bytes += strlen(text);
			free(text);
			cJSON_ArrayForEach(member, json_at(element, "model")) {
				if (member->string && !is_one_of(member->string, "id gridPos panels")) {
					json_set(panel, member->string, cJSON_Duplicate(member, true));
				}
			}
			return;
		}
	}
}

static void upgrade_panel(struct importer *importer, cJSON *panel) {
	take_library_model(importer, panel);
	const char *type = text_at(panel, "type");
	bool is_old_table = strcmp(type, "table") == 0 && *text_at(panel, "transform") &&
	                    !json_at(panel, "fieldConfig.defaults.custom");
	if (strcmp(type, "graph") == 0) {
		upgrade_graph(importer, panel);
	} else if (is_one_of(type, "singlestat grafana-singlestat-panel")) {
		upgrade_singlestat(importer, panel);
	} else if (strcmp(type, "table-old") == 0 || is_old_table) {
		upgrade_table(importer, panel);
	} else if (strcmp(type, "grafana-piechart-panel") == 0) {
		upgrade_pie(panel);
	} else if (strcmp(type, "heatmap") == 0 && !json_at(panel, "options.yAxis")) {
		json_set_at(panel, "options.calculate",
		            cJSON_CreateBool(text_at_is(panel, "dataFormat", "timeseries")));
		upgrade_copy(panel, "options.yAxis.unit", panel, "yAxis.format");
	} else {
		upgrade_field_options(panel);
		json_set_at(panel, "fieldConfig.defaults.mappings",
		            upgrade_mappings(json_at(panel, "fieldConfig.defaults")));
	}
}

static void set_place(cJSON *panel, int x, int y, int width, int height) {
	json_set_at(panel, "gridPos.x", cJSON_CreateNumber(x));
	json_set_at(panel, "gridPos.y", cJSON_CreateNumber(y));
	json_set_at(panel, "gridPos.w", cJSON_CreateNumber(width));
	json_set_at(panel, "gridPos.h", cJSON_CreateNumber(height));
}

/* A height is 250 or "250px". */
static int grid_height(const cJSON *json, int otherwise) {
	double pixels = cJSON_GetNumberValue(json_at(json, "height"));
	pixels = isnan(pixels) ? strtod(text_at(json, "height"), NULL) : pixels;
	return pixels > 0 ? (int)ceil(CLAMP(pixels, 3 * ROW_PIXELS, 2000) / ROW_PIXELS) : otherwise;
}

/* The panels of an old row flow from left to right, in twelfths of the width. */
static void upgrade_row(cJSON *dashboard, cJSON *old, int number) {
	cJSON *row = upgrade_append(dashboard, "panels");
	json_set_string(row, "type", "row");
	upgrade_copy(row, "title", old, "title");
	upgrade_copy(row, "repeat", old, "repeat");
	upgrade_copy(row, "repeatPanelId", old, "repeatRowId");
	bool has_title =
		cJSON_IsTrue(json_at(old, "showTitle")) || cJSON_IsTrue(json_at(old, "collapse"));
	cJSON_AddBoolToObject(row, "hidesTitle", !has_title);
	set_place(row, 0, number, COLUMNS, 1);
	int x = 0, y = 0, line_height = 0;
	for_each_at(panel, old, "panels") {
		double span = number_at(panel, "span");
		int width = span > 0 ? (int)CLAMP(floor(span * 2), 1, COLUMNS) : 8;
		int height = grid_height(panel, grid_height(old, 7));
		if (x + width > COLUMNS) {
			y += line_height;
			x = line_height = 0;
		}
		if (cJSON_IsObject(panel)) {
			set_place(panel, x, y, width, height);
		}
		x += width;
		line_height = MAX(line_height, height);
	}
	if (json_first_at(old, "panels")) {
		json_set(row, "panels", cJSON_DetachItemFromObjectCaseSensitive(old, "panels"));
	}
}

void upgrade_dashboard(struct importer *importer) {
	cJSON *dashboard = importer->dashboard;
	int number = 0;
	for_each_at(row, json_first_at(dashboard, "panels") ? NULL : dashboard, "rows") {
		upgrade_row(dashboard, row, number++);
	}
	for_each_at(panel, dashboard, "panels") {
		for_each_at(member, panel, "panels") {
			if (cJSON_IsObject(member)) {
				upgrade_panel(importer, member);
			}
		}
		if (cJSON_IsObject(panel)) {
			upgrade_panel(importer, panel);
		}
	}
}
