#include "command.h"

#include <stdarg.h>
#include <string.h>

#include "check.h"
#include "protocol/decode.h"

struct record *command_parse(const char *format, ...) {
	char *text;
	va_list arguments;
	va_start(arguments, format);
	CHECK(vasprintf(&text, format, arguments) > 0);
	va_end(arguments);
	for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
		*quote = '"';
	}
	cJSON *json = cJSON_Parse(text);
	CHECK_THAT(json, "%s", text);
	cJSON_AddStringToObject(json, "id", "it");
	struct buffer out = {0};
	struct error error;
	CHECK_THAT(record_decode(&out, json, &error), "%s: %s", text, error.message);
	cJSON_Delete(json);
	free(text);
	return (struct record *)out.data;
}
