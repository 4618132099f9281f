/* An iCalendar file, through to its rows. */

#include "client/data/data.h"
#include "protocol/limits.h"
#include "protocol/quantity.h"
#include "tests/fuzz/client_checks.h"

#define NOW 1768478400

static void check_rows(const cJSON *rows) {
	require(cJSON_GetArraySize(rows) <= LIMIT_HISTORY);
	double previous = -LIMIT_EPOCH, start, end;
	for (const cJSON *row = rows->child; row; row = row->next) {
		require(quantity_parse_time(json_string(row, "start"), &start) && start >= previous);
		/* An end past the year 9999 cannot be read back. */
		require(!quantity_parse_time(json_string(row, "end"), &end) || end >= start);
		require(json_string(row, "title") && json_string(row, "place"));
		previous = start;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	struct data_request request = {{"ics", .until = "60d"}, .now = NOW};
	struct fault fault;
	cJSON *rows = data_parse(&request, (const char *)data, bytes, &fault);
	if (rows) {
		check_rows(rows);
	} else {
		require_unquoted(&fault);
	}
	cJSON_Delete(rows);
	return 0;
}
