#include "client/data/parser.h"
#include "client/runner/without/without.h"

cJSON *feed_parse(const struct data_request *request, const char *bytes, size_t length,
                  struct fault *fault) {
	fault_at(fault, 0, NEEDS_SWITCH("feeds", "FEED"));
	return NULL;
}
