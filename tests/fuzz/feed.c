/* RSS or Atom, through to its rows. */

#include "client/data/data.h"
#include "tests/fuzz/client_checks.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	struct fault fault;
	cJSON *rows = data_parse(&(struct data_request){{"feed"}}, (const char *)data, bytes, &fault);
	if (!rows) {
		require_unquoted(&fault);
		return 0;
	}
	for (const cJSON *row = rows->child; row; row = row->next) {
		for (const cJSON *cell = row->child; cell; cell = cell->next) {
			char *text = cJSON_IsNull(cell) ? "" : cell->valuestring;
			require_printable(&(struct buffer){.data = text, .length = strlen(text)});
		}
	}
	cJSON_Delete(rows);
	return 0;
}
