/* A table's file, read in every format, with a header and without. */

#include "client/table.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "tests/fuzz/client_checks.h"

static void check_rectangular(const struct buffer *out, bool has_header) {
	cJSON *json = require_json(out);
	const cJSON *header = json_member(json, "columns"), *rows = json_member(json, "rows");
	require(rows && has_header == (header != NULL));
	int width = cJSON_GetArraySize(header ? header : rows->child);
	require(width >= 1 && width <= LIMIT_CELLS);
	for (const cJSON *row = rows->child; row; row = row->next) {
		require(cJSON_GetArraySize(row) == width);
	}
	cJSON_Delete(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	static const struct table_options readings[] = {
		{0},
		{.format = "csv"},
		{.separator = ";", .skip = "1", .given_columns = 2},
		{.format = "words"},
		{.format = "words", .skip = "0"},
		{.format = "words", .given_columns = 3},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(readings); i++) {
		struct buffer out = {0};
		struct fault fault;
		json_open(&out, NULL, '{');
		if (table_read(&out, (const char *)data, bytes, &readings[i], &fault)) {
			json_close(&out, '}');
			check_rectangular(&out, !readings[i].given_columns);
		} else {
			require(*fault.message);
		}
		buffer_finish(&out);
	}
	return 0;
}
