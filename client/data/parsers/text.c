#include <string.h>

#include "client/data/parser.h"

cJSON *text_parse(const struct data_request *request, struct text_line text, struct fault *fault) {
	cJSON *data = cJSON_CreateString(text.at);
	size_t length = strlen(text.at);
	if (data && length && text.at[length - 1] == '\n') {
		data->valuestring[length - 1] = '\0';
	}
	return data_complete(data, true, fault);
}
