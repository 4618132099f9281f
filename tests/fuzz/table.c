/* A file, read in every format for every kind of widget. */

#include "client/data/payload.h"
#include "protocol/limits.h"
#include "tests/fuzz/client_checks.h"

#define MAX_WORDS 6

static void check_rectangular(const cJSON *header, const cJSON *rows) {
	const cJSON *first = cJSON_GetArrayItem(rows, 0);
	int width = cJSON_GetArraySize(header ? header : first);
	require(width <= LIMIT_CELLS);
	for (const cJSON *row = first; row; row = row->next) {
		require(cJSON_GetArraySize(row) == width);
	}
}

static void check_times(const cJSON *times, const cJSON *samples) {
	require(cJSON_GetArraySize(times) == cJSON_GetArraySize(samples));
	for (const cJSON *time = times->child; time; time = time->next) {
		require(cJSON_IsNumber(time) &&
		        (!time->next || time->valuedouble <= time->next->valuedouble));
	}
}

static void check_command(const struct command *command, const struct buffer *line) {
	cJSON *json = require_json(line);
	const cJSON *payload = json_member(json, fields[command->op->payload].name);
	const cJSON *header = json_member(json, "columns"), *times = json_member(json, "times");
	require(payload || json_member(json, "datasets") || json_member(json, "rows") ||
	        json_member(json, "value"));
	if (command->op->payload == F_ROWS) {
		check_rectangular(cJSON_IsArray(header) ? header : NULL, payload);
	}
	if (times && payload) {
		check_times(times, payload);
	}
	cJSON_Delete(json);
}

static void read_as(const char *widget, const char *const *options, const uint8_t *data,
                    size_t bytes) {
	const char *words[MAX_WORDS] = {widget, "id", "file=-"};
	int count = 3;
	for (; *options; options++) {
		words[count++] = *options;
	}
	struct command command;
	struct buffer line = {0};
	struct fault fault;
	if (command_parse(&command, (char *const *)words, count, &fault) &&
	    payload_put(&command, (const char *)data, bytes, &fault) &&
	    command_write(&command, &line, &fault)) {
		check_command(&command, &line);
	} else {
		require(*fault.message);
		require_unquoted(&fault);
	}
	buffer_finish(&line);
	command_finish(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	static const char *const widgets[] = {"table", "status", "chart",   "stat",
	                                      "log",   "items",  "timeline"};
	static const char *const options[][4] = {
		{NULL},
		{"format=csv"},
		{"separator=;", "skip=1"},
		{"format=words"},
		{"format=words", "skip=0"},
		{"format=words", "columns=a,b,c"},
		{"format=words", "pick=2,name"},
		{"format=json"},
		{"format=json", "series=a,b"},
		{"format=prometheus"},
		{"by=job,instance"},
		{"format=csv", "by=1"},
		{"format=json", "pick=a.0.b,a.c"},
		{"format=json", "pick=a", "timezone=UTC"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(widgets); i++) {
		for (size_t j = 0; j < ARRAY_LENGTH(options); j++) {
			read_as(widgets[i], options[j], data, bytes);
		}
	}
	return 0;
}
