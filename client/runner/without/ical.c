#include "client/data/parser.h"
#include "client/runner/without/without.h"

cJSON *ics_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	fault_at(fault, 0, NEEDS_SWITCH("calendars", "ICAL"));
	return NULL;
}
