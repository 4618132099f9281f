#include "client/runner/grafana/panel.h"

#include <string.h>

#include "client/runner/grafana/field_config.h"
#include "client/runner/grafana/template.h"

static const struct panel_type {
	const char *names;
	void (*convert)(struct panel *panel);
	bool has_queries;
} types[] = {
	{"timeseries", convert_chart, true}, {"state-timeline status-history", convert_timeline, true},
	{"heatmap", convert_heatmap, true},  {"stat", convert_stat, true},
	{"gauge", convert_gauge, true},      {"bargauge", convert_bar_gauge, true},
	{"piechart", convert_pie, true},     {"table", convert_table, true},
	{"text", convert_text, false},
};

static const struct panel_type *find_type(struct panel *panel) {
	const char *name = text_at(panel->json, "type");
	for (size_t i = 0; i < ARRAY_LENGTH(types); i++) {
		if (is_one_of(name, types[i].names)) {
			return &types[i];
		}
	}
	if (json_at(panel->json, "libraryPanel")) {
		importer_refuse(panel->importer, "a library panel; export it for sharing externally");
	}
	importer_refuse(panel->importer, "a panel of the type %.60s", *name ? name : "that has none");
	return NULL;
}

static void start_line(struct line *line, const struct line *place, const cJSON *json) {
	*line = (struct line){place->importer, "text", place->id};
	buffer_append(&line->words, place->words.data, place->words.length);
	line_set_template(line, "label", one_line(line->importer, text_at(json, "title"), 200));
}

/* An override for every number is no different from a default. */
static void apply_general_overrides(struct panel *panel) {
	for_each_at(override, panel->json, "fieldConfig.overrides") {
		if (text_at_is(override, "matcher.id", "byType") &&
		    text_at_is(override, "matcher.options", "number")) {
			config_apply(panel->config, override);
		}
	}
}

static bool convert(struct panel *panel) {
	struct importer *importer = panel->importer;
	const struct panel_type *type = find_type(panel);
	if (cJSON_GetArraySize(json_at(panel->json, "fieldConfig.overrides")) > MAX_OVERRIDES) {
		return importer_refuse(importer, "more than %d overrides", MAX_OVERRIDES);
	}
	if (!type || (type->has_queries && !targets_read(panel))) {
		return false;
	}
	apply_general_overrides(panel);
	type->convert(panel);
	if (type->has_queries) {
		targets_write(panel);
	}
	if (panel->from.length) {
		line_put(&panel->line, WORD_SETTING, NULL, "from", importer_keep(importer, &panel->from));
	}
	if (cJSON_IsTrue(json_at(panel->json, "transparent"))) {
		line_set(&panel->line, "plate", "false");
	}
	return !importer->refusal && line_check(&panel->line);
}

static void write_placeholder(const struct line *place, const cJSON *json) {
	struct importer *importer = place->importer;
	struct line line;
	importer_note(importer, "%s", importer->refusal);
	start_line(&line, place, json);
	line_set(&line, "text", importer_format(importer, "Not carried over: %s", importer->refusal));
	line_set(&line, "color", "gray");
	line_set(&line, "align", "center");
	line_write(&line);
}

void panel_write(struct importer *importer, const cJSON *json, struct line *place) {
	size_t text_length = importer->text->length, notes_length = importer->notes->length;
	struct panel panel = {importer, json, config_of_panel(json)};
	importer->subject = importer_format(importer, "%s (%s)", place->id,
	                                    one_line(importer, text_at(json, "title"), 80));
	start_line(&panel.line, place, json);
	if (!importer->refusal && convert(&panel)) {
		line_write(&panel.line);
	} else {
		/* The notes on its details are beside the point now. */
		buffer_truncate(importer->text, text_length);
		buffer_truncate(importer->notes, notes_length);
		write_placeholder(place, json);
	}
	importer->refusal = NULL;
	line_finish(&panel.line);
	line_finish(place);
	buffer_finish(&panel.from);
	cJSON_Delete(panel.config);
}
