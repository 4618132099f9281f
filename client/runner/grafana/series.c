/* The overrides and transformations of the panels that show series. */

#include <string.h>

#include "client/runner/grafana/field_config.h"
#include "client/runner/grafana/panel.h"

#define EVERY_SERIES "/^/"

/* Grafana's automatic names differ from ours, so a choice by name needs a legend on each query. */
static void pipe_by_name(struct panel *panel, const char *stage) {
	for (size_t i = 0; i < panel->target_count; i++) {
		if (!panel->targets[i].legend || panel->targets[i].is_table) {
			importer_refuse(panel->importer, "a choice by name among series that have no legend");
		}
	}
	panel->needs_names = true;
	jq_pipe(&panel->from, stage);
}

void series_keep_matching(struct panel *panel, const char *expression, bool keeps) {
	struct importer *importer = panel->importer;
	pipe_by_name(panel, importer_format(importer, "map(select(.__series__ | test(%s; \"%s\")%s))",
	                                    jq_string(importer, regex_body(importer, expression)),
	                                    regex_flags(expression), keeps ? "" : " | not"));
}

static void keep_named(struct panel *panel, struct buffer *names, bool keeps) {
	if (names->length) {
		pipe_by_name(panel,
		             importer_format(panel->importer, "map(select(.__series__ | IN(%s)%s))",
		                             importer_keep(panel->importer, names), keeps ? "" : " | not"));
	}
}

static void filter_by_name(struct panel *panel, const cJSON *choice, bool keeps) {
	struct buffer names = {0};
	for_each_at(name, choice, "names") {
		jq_append_item(&names, jq_string(panel->importer, text_at(name, "")));
	}
	if (*text_at(choice, "pattern")) {
		if (names.length && keeps) {
			importer_refuse(panel->importer, "a filter by both names and a pattern");
		}
		series_keep_matching(panel, text_at(choice, "pattern"), keeps);
	}
	keep_named(panel, &names, keeps);
}

static void organize(struct panel *panel, const cJSON *options) {
	struct importer *importer = panel->importer;
	struct buffer hidden = {0}, renamed = {0};
	const cJSON *member;
	cJSON_ArrayForEach(member, json_at(options, "excludeByName")) {
		if (member->string && cJSON_IsTrue(member) && strcmp(member->string, "Time") != 0) {
			jq_append_item(&hidden, jq_string(importer, member->string));
		}
	}
	keep_named(panel, &hidden, false);
	cJSON_ArrayForEach(member, json_at(options, "renameByName")) {
		if (member->string && *text_at(member, "")) {
			jq_append_item(&renamed,
			               importer_format(importer, "%s: %s", jq_string(importer, member->string),
			                               jq_string(importer, member->valuestring)));
		}
	}
	if (renamed.length) {
		pipe_by_name(panel, importer_format(importer, "map(.__series__ |= ({%s}[.] // .))",
		                                    importer_keep(importer, &renamed)));
	}
}

static void transform(struct panel *panel, const char *id, const cJSON *options) {
	struct importer *importer = panel->importer;
	const char *regex = text_at(options, "regex");
	if (strcmp(id, "filterFieldsByName") == 0) {
		filter_by_name(panel, json_at(options, "include"), true);
		filter_by_name(panel, json_at(options, "exclude"), false);
	} else if (strcmp(id, "organize") == 0) {
		organize(panel, options);
	} else if (strcmp(id, "renameByRegex") == 0) {
		pipe_by_name(panel,
		             importer_format(importer, "map(.__series__ |= replaced(%s; %s))",
		                             jq_string(importer, regex_body(importer, regex)),
		                             jq_string(importer, text_at(options, "renamePattern"))));
	} else if (!is_one_of(id, "joinByField seriesToColumns") ||
	           !is_one_of(*text_at(options, "byField") ? text_at(options, "byField") : "Time",
	                      "Time") ||
	           text_at_is(options, "mode", "inner")) {
		/* An outer join by time is the exception, since it leaves each series as it is. */
		importer_refuse(importer, "the transformation %.60s", id);
	}
}

void series_transform(struct panel *panel) {
	for_each_at(transformation, panel->json, "transformations") {
		if (json_at(transformation, "filter")) {
			importer_refuse(panel->importer, "a transformation of only some queries");
		}
		if (!cJSON_IsTrue(json_at(transformation, "disabled"))) {
			transform(panel, text_at(transformation, "id"), json_at(transformation, "options"));
		}
	}
}

typedef void write_fn(struct panel *, const char *key, const cJSON *config);

static void write_key(struct panel *panel, const char *key, const cJSON *override,
                      write_fn *write) {
	if (!key || !line_has_room(&panel->line, key)) {
		if (override_changes_meaning(override)) {
			importer_note(panel->importer, "an override of the series %s %.60s",
			              text_at(override, "matcher.id"), text_at(override, "matcher.options"));
		}
		return;
	}
	cJSON *config = cJSON_CreateObject();
	config_apply(config, override);
	const char *name = text_at(config, "displayName");
	if (strchr(name, '$')) {
		importer_note(panel->importer, "the display name %.60s", name);
	} else if (*name) {
		line_put(&panel->line, WORD_PLAIN, key, "label", one_line(panel->importer, name, 100));
	}
	write(panel, key, config);
	cJSON_Delete(config);
}

/* Dashboards collect overrides for series that they no longer have. */
static bool may_select(struct panel *panel, const cJSON *override) {
	for (size_t i = 0; i < panel->target_count; i++) {
		const struct target *target = &panel->targets[i];
		if (!target_has_fixed_name(target) || panel->from.length ||
		    override_selects(panel->importer, override, target->legend, target->ref_id)) {
			return true;
		}
	}
	return false;
}

/* Clicking one series of a legend saves an override that hides all the others. */
static void write_all_except(struct panel *panel, const cJSON *override) {
	cJSON *config = cJSON_CreateObject();
	config_apply(config, override);
	bool hides = cJSON_IsTrue(json_at(config, "custom.hideFrom.viz"));
	cJSON_Delete(config);
	if (!hides) {
		write_key(panel, NULL, override, NULL);
		return;
	}
	line_put(&panel->line, WORD_PLAIN, EVERY_SERIES, "visible", "false");
	for_each_at(name, override, "matcher.options.names") {
		const char *key = series_key(panel->importer, text_at(name, ""));
		if (key) {
			line_put(&panel->line, WORD_PLAIN, key, "visible", "true");
		}
	}
}

static void write_override(struct panel *panel, const cJSON *override, write_fn *write) {
	struct importer *importer = panel->importer;
	const char *id = text_at(override, "matcher.id"), *text = text_at(override, "matcher.options");
	if (strcmp(id, "byName") == 0) {
		write_key(panel, series_key(importer, text), override, write);
	} else if (strcmp(id, "byRegexp") == 0) {
		write_key(panel, pattern_key(importer, text), override, write);
	} else if (strcmp(id, "byFrameRefID") == 0) {
		for (size_t i = 0; i < panel->target_count; i++) {
			if (strcmp(panel->targets[i].ref_id, text) == 0) {
				panel->needs_keys = true;
				write_key(panel, panel->targets[i].key, override, write);
			}
		}
	} else if (text_at_is(override, "matcher.options.mode", "exclude")) {
		write_all_except(panel, override);
	} else if (strcmp(id, "byNames") == 0) {
		for_each_at(name, override, "matcher.options.names") {
			write_key(panel, series_key(importer, text_at(name, "")), override, write);
		}
	} else if (strcmp(id, "byType") != 0 &&
	           !text_at_is(override, "matcher.options.reducer", "allIsNull")) {
		write_key(panel, NULL, override, write);
	}
}

void series_write_overrides(struct panel *panel, write_fn *write) {
	for_each_at(override, panel->json, "fieldConfig.overrides") {
		if (may_select(panel, override)) {
			write_override(panel, override, write);
		}
	}
}
