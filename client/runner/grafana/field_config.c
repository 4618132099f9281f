#include "client/runner/grafana/field_config.h"

#include <math.h>
#include <string.h>

#include "client/runner/grafana/colors.h"
#include "client/runner/grafana/units.h"
#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/pattern.h"

void config_write_format(struct line *line, const char *key, const cJSON *config) {
	double decimals = number_at(config, "decimals");
	unit_write(line, key, text_at(config, "unit"));
	if (decimals >= 0 && decimals <= 10) {
		line_set_number(line, key, "decimals", floor(decimals));
	}
}

/* A share above 1 is written as a percentage, since a bare one looks like a mistake. */
static const char *reading(struct importer *importer, const cJSON *config, double number) {
	bool is_percentage = text_at_is(config, "unit", "percentunit") && fabs(number) > 1;
	return importer_format(importer, is_percentage ? "%.12g%%" : "%.12g",
	                       is_percentage ? number * 100 : number);
}

void config_write_range(struct line *line, const char *key, const cJSON *config) {
	double min = number_at(config, "min"), max = number_at(config, "max");
	if (!isnan(min)) {
		line_put(line, WORD_PLAIN, key, "min", reading(line->importer, config, min));
	}
	if (!isnan(max) && !(max <= min)) {
		line_put(line, WORD_PLAIN, key, "max", reading(line->importer, config, max));
	}
}

/* The value from which a step of the thresholds holds. NAN if the scale of percentages is open. */
static double step_value(const cJSON *config, const cJSON *step) {
	double value = number_at(step, "value");
	if (isnan(value) || step == json_first_at(config, "thresholds.steps")) {
		return -INFINITY;
	}
	if (!text_at_is(config, "thresholds.mode", "percentage")) {
		return value;
	}
	double min = number_at(config, "min"), max = number_at(config, "max");
	min = isnan(min) ? 0 : min;
	if (isnan(max) && is_one_of(text_at(config, "unit"), "percent percentunit")) {
		max = text_at_is(config, "unit", "percent") ? 100 : 1;
	}
	return min + (max - min) * value / 100;
}

/* The values that are better than `level`, from `low` up to but not including `high`. */
struct band {
	double low, high;
	int count; /* Of the separate stretches. */
};

static struct band find_band(const cJSON *config, enum meaning level) {
	struct band band = {-INFINITY, INFINITY};
	bool was_fine = false;
	for_each_at(step, config, "thresholds.steps") {
		double value = step_value(config, step);
		bool is_fine = color_meaning(text_at(step, "color")) < level;
		if (step->next && step_value(config, step->next) <= value) {
			continue; /* The next step hides this one. */
		}
		if (is_fine && !was_fine) {
			band = (struct band){value, INFINITY, band.count + 1};
		} else if (!is_fine && was_fine) {
			band.high = value;
		}
		was_fine = is_fine;
	}
	return band;
}

/* A limit cannot be fine in two separate ranges, so such thresholds only give colours. */
static bool is_scattered(const cJSON *config) {
	return find_band(config, MEANS_CRIT).count > 1 || find_band(config, MEANS_WARN).count > 1;
}

/* NULL if no value is as bad as the level, or if all are, which makes the colour a decoration. */
static const char *limit_text(struct importer *importer, const cJSON *config, enum meaning level) {
	struct band band = find_band(config, level);
	if (isnan(band.low) || isnan(band.high)) {
		importer_note(importer, "thresholds in percent of a scale that has no max");
	} else if (isfinite(band.low) && isfinite(band.high)) {
		/* A band includes its upper end, at which Grafana's next step has begun. */
		return importer_format(importer, "%s..%s", reading(importer, config, band.low),
		                       reading(importer, config, band.high - (band.high - band.low) / 1e6));
	} else if (isfinite(band.low)) {
		return importer_format(importer, "%s..", reading(importer, config, band.low));
	} else if (isfinite(band.high)) {
		return reading(importer, config, band.high);
	}
	return NULL;
}

void config_write_limits(struct line *line, const char *key, const cJSON *config) {
	if (unit_is_time(text_at(config, "unit"))) {
		return;
	}
	if (is_scattered(config)) {
		if (strcmp(line->op, "chart") == 0) {
			importer_note(line->importer, "thresholds that are fine in more than one range");
		}
		return;
	}
	size_t noted = line->importer->notes->length;
	const char *crit = limit_text(line->importer, config, MEANS_CRIT);
	const char *warn = noted == line->importer->notes->length
	                       ? limit_text(line->importer, config, MEANS_WARN)
	                       : NULL;
	if (warn && !(crit && strcmp(warn, crit) == 0)) {
		line_put(line, WORD_PLAIN, key, "warn", warn);
	}
	if (crit) {
		line_put(line, WORD_PLAIN, key, "crit", crit);
	}
}

/* A `map`, in both its forms. The short one serves unless a text has a mark that it uses. */
struct map {
	struct line *line;
	const cJSON *scattered; /* The config, if its thresholds give colours by way of the map. */
	bool is_colored, needs_json;
	struct buffer brief, json;
	size_t count;
};

static const char *look_of(const struct map *map, const cJSON *result) {
	static const char *const looks[] = {NULL, "ok", "warn", "crit"};
	const char *color = map->is_colored ? text_at(result, "color") : "";
	return looks[color_meaning(color)] ?: color_convert(map->line->importer, color);
}

/* The colour of the last step that has begun at a value, or NULL. */
static const char *step_color(const struct map *map, const char *value) {
	const char *color = "";
	double number;
	for_each_at(step, number_scan(&value, &number) ? map->scattered : NULL, "thresholds.steps") {
		color = step_value(map->scattered, step) <= number ? text_at(step, "color") : color;
	}
	return color_convert(map->line->importer, color);
}

static void add_text(struct map *map, const char *value, const char *text, const char *look) {
	struct importer *importer = map->line->importer;
	look = look ?: step_color(map, value);
	if ((!*text && !look) || map->count++ >= LIMIT_MAPPINGS) {
		return;
	}
	map->needs_json |= !*value || strpbrk(value, ",=:\\") || strpbrk(text, ",=:\\");
	buffer_append_text(&map->brief,
	                   importer_format(importer, "%s%s=%s%s%s", map->brief.length ? "," : "", value,
	                                   text, look ? ":" : "", look ?: ""));
	jq_append_item(
		&map->json,
		importer_format(importer, "{\"value\": %s%s%s%s%s}", jq_string(importer, value),
	                    *text ? ", \"text\": " : "", *text ? jq_string(importer, text) : "",
	                    look ? ", \"look\": " : "", look ? jq_string(importer, look) : ""));
}

static void add_mapping(struct map *map, const char *value, const cJSON *result) {
	add_text(map, value, one_line(map->line->importer, text_at(result, "text"), 200),
	         look_of(map, result));
}

/* The first range that fits wins, so they go from the highest step down. */
static void add_steps(struct map *map, const char *text) {
	struct importer *importer = map->line->importer;
	const cJSON *first = json_first_at(map->scattered, "thresholds.steps");
	for (const cJSON *step = first->prev; step != first; step = step->prev) {
		double from = step_value(map->scattered, step);
		if (isfinite(from)) {
			add_text(map, importer_format(importer, "%.12g..", from), text,
			         color_convert(importer, text_at(step, "color")));
		}
	}
	add_text(map, "*", text, color_convert(importer, text_at(first, "color")));
}

static void add_range(struct map *map, const cJSON *options) {
	struct importer *importer = map->line->importer;
	double from = number_at(options, "from"), to = number_at(options, "to");
	if (!(from > to) && !(isnan(from) && isnan(to))) {
		add_mapping(map,
		            importer_format(importer, "%s..%s",
		                            isnan(from) ? "" : importer_format(importer, "%.12g", from),
		                            isnan(to) ? "" : importer_format(importer, "%.12g", to)),
		            json_at(options, "result"));
	}
}

/* N/A is what old panels say by default, and "No data" says it better. */
static void write_empty(const struct map *map, const char *text, const char *look) {
	struct importer *importer = map->line->importer;
	if (*text && strcmp(text, "N/A") != 0) {
		line_set(map->line, "empty",
		         importer_format(importer, "%s%s%s", one_line(importer, text, 200),
		                         look || strchr(text, ':') ? ":" : "", look ?: ""));
	}
}

static void add_entry(struct map *map, const char *key, const cJSON *mapping) {
	const cJSON *options = json_at(mapping, "options");
	const char *type = text_at(mapping, "type");
	if (strcmp(type, "value") == 0 && cJSON_IsObject(options)) {
		for (const cJSON *result = options->child; result; result = result->next) {
			if (strcmp(result->string, "null") != 0) {
				add_mapping(map, one_line(map->line->importer, result->string, 100), result);
			}
		}
	} else if (strcmp(type, "range") == 0) {
		add_range(map, options);
	} else if (strcmp(type, "regex") == 0) {
		importer_note(map->line->importer, "a value mapping by regular expression");
	} else if (!key && is_one_of(text_at(options, "match"), "null null+nan")) {
		write_empty(map, text_at(options, "result.text"), look_of(map, json_at(options, "result")));
	}
}

void config_write_mappings(struct line *line, const char *key, const cJSON *config,
                           bool is_colored) {
	bool has_steps = is_colored && config_follows_thresholds(config) && is_scattered(config);
	struct map map = {line, has_steps ? config : NULL, is_colored};
	if (!key) {
		write_empty(&map, text_at(config, "noValue"), NULL);
	}
	for_each_at(mapping, config, "mappings") {
		add_entry(&map, key, mapping);
	}
	const char *const *words = map.count ? NULL : unit_words(text_at(config, "unit"));
	if (words) {
		add_text(&map, "0", words[0], NULL);
	}
	if (has_steps) {
		add_steps(&map, words ? words[1] : "");
	} else if (words) {
		add_text(&map, "*", words[1], NULL);
	}
	const char *brief = importer_keep(line->importer, &map.brief);
	const char *json = importer_keep(line->importer, &map.json);
	if (map.needs_json) {
		line_put(line, WORD_JSON, key, "map", importer_format(line->importer, "[%s]", json));
	} else if (*brief) {
		line_put(line, WORD_PLAIN, key, "map", brief);
	}
}

void config_write_color(struct line *line, const char *key, const cJSON *config) {
	const char *color = color_convert(line->importer, text_at(config, "color.fixedColor"));
	if (color && is_one_of(text_at(config, "color.mode"), "fixed shades")) {
		line_put(line, WORD_PLAIN, key, "color", color);
	}
}

bool config_follows_thresholds(const cJSON *config) {
	const char *mode = text_at(config, "color.mode");
	return !*mode || strcmp(mode, "thresholds") == 0;
}

void config_apply(cJSON *config, const cJSON *override) {
	for_each_at(property, override, "properties") {
		const char *id = text_at(property, "id");
		/* A property with no value takes the default away. */
		if (*id && strlen(id) < 64) {
			json_set_at(config, id,
			            cJSON_Duplicate(json_at(property, "value"), true) ?: cJSON_CreateNull());
		}
	}
}

cJSON *config_of_panel(const cJSON *panel) {
	const cJSON *defaults = json_at(panel, "fieldConfig.defaults");
	return cJSON_IsObject(defaults) ? cJSON_Duplicate(defaults, true) : cJSON_CreateObject();
}

static bool is_listed(const cJSON *matcher, const char *name) {
	for_each_at(listed, matcher, "options.names") {
		if (text_at_is(listed, "", name)) {
			return true;
		}
	}
	return false;
}

bool override_selects(struct importer *importer, const cJSON *override, const char *name,
                      const char *ref_id) {
	const cJSON *matcher = json_at(override, "matcher");
	const char *id = text_at(matcher, "id");
	if (strcmp(id, "byRegexp") == 0) {
		const char *key = pattern_key(importer, text_at(matcher, "options"));
		struct pattern pattern;
		struct syntax_error error;
		return key && pattern_compile(&pattern, key, &error) && pattern_matches(&pattern, name);
	}
	if (strcmp(id, "byNames") == 0) {
		return is_listed(matcher, name) != text_at_is(matcher, "options.mode", "exclude");
	}
	const char *wanted = strcmp(id, "byName") == 0         ? name
	                     : strcmp(id, "byFrameRefID") == 0 ? ref_id
	                     : strcmp(id, "byType") == 0       ? (ref_id ? "number" : "string")
	                                                       : NULL;
	return wanted && text_at_is(matcher, "options", wanted);
}

bool override_changes_meaning(const cJSON *override) {
	for_each_at(property, override, "properties") {
		if (is_one_of(text_at(property, "id"),
		              "unit decimals mappings thresholds displayName custom.transform") ||
		    cJSON_IsTrue(json_at(property, "value.viz"))) {
			return true;
		}
	}
	return false;
}
