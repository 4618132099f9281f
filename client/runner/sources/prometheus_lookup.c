#include "client/runner/sources/prometheus_lookup.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/data/prometheus.h"
#include "protocol/json.h"
#include "protocol/number.h"
#include "protocol/words.h"

static const char *trim_end(const char *start, const char *end) {
	while (end > start && isspace((unsigned char)end[-1])) {
		end--;
	}
	return end;
}

/* The label is what follows the last comma, if there is one. */
static bool split_label(struct lookup *lookup) {
	const char *end = lookup->inner + lookup->inner_length, *label = end;
	while (label > lookup->inner &&
	       (isalnum((unsigned char)label[-1]) || strchr("_${}", label[-1]))) {
		label--;
	}
	const char *comma = trim_end(lookup->inner, label);
	if (label == end || (*label != '$' && memchr(label, '}', end - label)) ||
	    end - label >= (int)sizeof lookup->label || (comma > lookup->inner && comma[-1] != ',')) {
		return false;
	}
	snprintf(lookup->label, sizeof lookup->label, "%.*s", (int)(end - label), label);
	lookup->inner_length = comma > lookup->inner ? comma - 1 - lookup->inner : 0;
	return true;
}

bool lookup_parse(struct lookup *lookup, const char *query) {
	*lookup = (struct lookup){0};
	int kind = words_take_any(&query, (const char *const[]){"label_values", "query_result", NULL});
	query = words_skip_space(query);
	if (kind < 0 || *query != '(') {
		return true;
	}
	lookup->kind = kind ? LOOKUP_QUERY_RESULT : LOOKUP_LABEL_VALUES;
	const char *end = trim_end(query, query + strlen(query));
	if (end[-1] != ')') {
		return false;
	}
	lookup->inner = words_skip_space(query + 1);
	lookup->inner_length = trim_end(lookup->inner, end - 1) - lookup->inner;
	return lookup->kind == LOOKUP_LABEL_VALUES ? split_label(lookup) : lookup->inner_length > 0;
}

static void write_line(struct buffer *line, const struct time_series *series) {
	buffer_append_text(line, json_string(series->labels, METRIC_NAME) ?: "");
	buffer_append_text(line, "{");
	size_t start = line->length;
	for (const cJSON *label = series->labels->child; label; label = label->next) {
		if (strcmp(label->string, METRIC_NAME) != 0) {
			buffer_append_text(line, line->length > start ? "," : "");
			buffer_append_text(line, label->string);
			buffer_append_text(line, "=\"");
			buffer_append_text(line, label->valuestring);
			buffer_append_text(line, "\"");
		}
	}
	struct point point = time_series_last(series);
	char value[NUMBER_TEXT_BYTES], end[3 * NUMBER_TEXT_BYTES];
	snprintf(end, sizeof end, "} %s %.0f",
	         isfinite(point.value) ? number_format(value, point.value) : "NaN", point.time * 1000);
	buffer_append(line, end, strlen(end) + 1);
}

cJSON *lookup_result_lines(const struct answer *answer) {
	cJSON *lines = cJSON_CreateArray();
	struct buffer line = {0};
	for (size_t i = 0; lines && i < answer->count; i++) {
		buffer_truncate(&line, 0);
		write_line(&line, &answer->series[i]);
		if (line.failed || !cJSON_AddItemToArray(lines, cJSON_CreateString(line.data))) {
			cJSON_Delete(lines);
			lines = NULL;
		}
	}
	buffer_finish(&line);
	return lines;
}
