#include "client/runner/grafana/import.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/input.h"
#include "client/runner/grafana/layout.h"
#include "client/runner/grafana/upgrade.h"
#include "client/runner/grafana/variables.h"
#include "client/runner/sources/prometheus_steps.h"
#include "protocol/quantity.h"
#include "protocol/utf8.h"

#define DEFAULT_WINDOW (6 * 3600)
#define DEFAULT_EVERY 30

/* A dashboard nests deeper than a command may, so this is not json_read. */
static cJSON *parse(const char *json, size_t bytes, struct fault *fault) {
	struct buffer text = {0};
	cJSON *parsed = NULL;
	if (bytes > MAX_DASHBOARD_BYTES) {
		fault_at(fault, 0, "the dashboard is past the limit of %d MiB", MAX_DASHBOARD_BYTES >> 20);
	} else if (input_as_text(&text, json, bytes, fault)) {
		size_t length = strlen(text.data);
		const char *end = text.data + utf8_valid_length(text.data, length);
		if (*end) {
			fault_at(fault, input_line_at(text.data, end), "this is not UTF-8");
		} else if (!(parsed = cJSON_ParseWithOpts(text.data, &end, true))) {
			fault_at(fault, input_line_at(text.data, end), "this is not valid JSON");
		}
	}
	buffer_finish(&text);
	return parsed;
}

/* Grafana's API wraps a dashboard in `dashboard`, and its newer API in `spec`. */
static cJSON *unwrap(cJSON *json, struct fault *fault) {
	cJSON *dashboard = json_at(json, "dashboard") ?: json_at(json, "spec") ?: json;
	if (json_at(dashboard, "elements") && json_at(dashboard, "layout")) {
		fault_at(fault, 0, "this dashboard has the V2 schema: export it as the Classic model");
		return NULL;
	}
	if (!cJSON_IsArray(json_at(dashboard, "panels")) &&
	    !cJSON_IsArray(json_at(dashboard, "rows"))) {
		fault_at(fault, 0, "this is not a Grafana dashboard: it has neither panels nor rows");
		return NULL;
	}
	return dashboard;
}

/* A range that does not end now, such as today or one that was saved with dates, has no like. */
static double saved_window(struct importer *importer) {
	const char *from = text_at(importer->dashboard, "time.from");
	const char *to = text_at(importer->dashboard, "time.to");
	double seconds = DEFAULT_WINDOW, start, end;
	bool is_relative = strncmp(from, "now-", 4) == 0 && steps_parse(from + 4, &seconds);
	if (!*from || (is_relative && (!*to || strcmp(to, "now") == 0))) {
		return seconds;
	}
	if (quantity_parse_time(from, &start) && quantity_parse_time(to, &end) && end > start) {
		seconds = MIN(end - start, 365 * 86400);
	} else if (!is_relative) {
		seconds = strstr(from, "/w") ? 7 * 86400 : strstr(from, "/M") ? 30 * 86400 : 86400;
	}
	char text[NUMBER_TEXT_BYTES];
	importer_note(importer, "the time from %.40s to %.40s; it shows the last %s", from, to,
	              steps_format(text, ceil(seconds)));
	return seconds;
}

static bool read_times(struct importer *importer, const char *window, struct fault *fault) {
	char text[NUMBER_TEXT_BYTES];
	double seconds, every;
	if (window && !steps_parse(window, &seconds)) {
		return fault_usage(fault, "--window takes a duration, such as 6h or 7d");
	}
	importer->window_seconds = ceil(window ? seconds : saved_window(importer));
	importer->window =
		importer_format(importer, "%s", steps_format(text, importer->window_seconds));
	if (steps_parse(text_at(importer->dashboard, "refresh"), &every) && every != DEFAULT_EVERY) {
		importer->every =
			importer_format(importer, "%s", steps_format(text, CLAMP(ceil(every), 1, 86400)));
	}
	return true;
}

static bool write_screen(struct importer *importer, const struct import_options *options,
                         struct fault *fault) {
	const char *title = text_at(importer->dashboard, "title");
	write_comment(importer, importer_format(importer, "%s, imported from Grafana.",
	                                        *title ? title : "A dashboard"));
	write_comment(importer,
	              "It asks $PROMETHEUS, or localhost:9090, unless you add a line such as");
	write_comment(importer, "  server prometheus url=http://HOST:9090");
	if (!read_times(importer, options->window, fault)) {
		return false;
	}
	upgrade_dashboard(importer);
	buffer_append_text(importer->text, "\n");
	write_comment(importer,
	              "As in the settings of Grafana's data source. $__rate_interval needs it.");
	buffer_append_text(importer->text, "let scrape_interval=15s\n");
	variables_write(importer);
	return layout_write(importer, options->rows, fault) &&
	       (importer->text->length <= MAX_SCREEN_BYTES ||
	        fault_at(fault, 0,
	                 "its screen file would be past the limit of %d MiB: pick some --rows",
	                 MAX_SCREEN_BYTES >> 20)) &&
	       (!(importer->text->failed || importer->notes->failed) || fault_no_memory(fault));
}

bool grafana_import(struct buffer *text, struct buffer *notes, const char *json, size_t bytes,
                    const struct import_options *options, struct fault *fault) {
	cJSON *parsed = parse(json, bytes, fault);
	struct importer importer = {.text = text, .notes = notes, .subject = "the dashboard"};
	bool done = parsed && (importer.dashboard = unwrap(parsed, fault)) &&
	            write_screen(&importer, options, fault);
	char **kept = (char **)importer.kept.data;
	for (size_t i = 0; i < importer.kept.length / sizeof *kept; i++) {
		free(kept[i]);
	}
	buffer_finish(&importer.kept);
	cJSON_Delete(parsed);
	return done;
}

void grafana_report_notes(const struct buffer *notes, const char *name) {
	for (size_t start = 0; start < notes->length;) {
		const char *line = notes->data + start;
		size_t length = (const char *)memchr(line, '\n', notes->length - start) - line;
		report(STATUS_DONE, "%s: %.*s", name, (int)length, line);
		start += length + 1;
	}
}
