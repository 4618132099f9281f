#include "client/runner/expressions/functions.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/embed.h"
#include "client/runner/base/memory.h"
#include "client/runner/expressions/weather.h"
#include "protocol/json.h"
#include "protocol/number.h"
#include "protocol/quantity.h"

/* No time in seconds is this large, so one that is counts milliseconds, as JavaScript's do. */
#define LEAST_MILLISECONDS 1e11
#define MAX_SECONDS 1e11

EMBED(own_functions, "client/runner/expressions/functions.jq");
EMBED(grafana_functions, "client/runner/grafana/functions.jq");

static const char *const libraries[] = {own_functions, grafana_functions};

static const char *next_definition(const char *definition) {
	const char *next = strstr(definition, "\ndef ");
	return next ? next + 1 : definition + strlen(definition);
}

static bool is_name_character(char c) {
	return isalnum((unsigned char)c) || c == '_';
}

static char *name_of(const char *definition) {
	return text_format("%.*s", (int)strcspn(definition + 4, "(: "), definition + 4);
}

static bool mentions(const char *text, const char *name) {
	for (const char *at = text; (at = strstr(at, name)); at++) {
		if ((at == text || !(is_name_character(at[-1]) || at[-1] == '$')) &&
		    !is_name_character(at[strlen(name)])) {
			return true;
		}
	}
	return false;
}

/* Goes through the later definitions first, since they say which of the earlier ones are needed. */
static void prepend_used(struct buffer *used, const char *definition, const char *program) {
	if (!*definition) {
		return;
	}
	const char *next = next_definition(definition);
	prepend_used(used, next, program);
	char *name = strncmp(definition, "def ", 4) == 0 ? name_of(definition) : NULL;
	if (name && !used->failed && (mentions(program, name) || mentions(used->data, name))) {
		buffer_prepend(used, definition, next - definition);
	}
	free(name);
}

void functions_write_used(struct buffer *out, const char *program) {
	struct buffer used = {0};
	buffer_append(&used, "\n", 2);
	for (size_t i = ARRAY_LENGTH(libraries); i-- > 0;) {
		prepend_used(&used, libraries[i], program);
	}
	buffer_append_text(out, memory_check(used.failed ? NULL : used.data));
	buffer_finish(&used);
}

void functions_write_names(struct buffer *out) {
	for (const char *at = next_definition(own_functions); *at; at = next_definition(at)) {
		char *name = name_of(at), *item = text_format(",\"%s\"", name);
		buffer_append_text(out, item);
		free(item);
		free(name);
	}
}

static bool read_number(jv value, double *number) {
	if (jv_get_kind(value) == JV_KIND_NUMBER) {
		*number = jv_number_value(value);
		return isfinite(*number);
	}
	return jv_get_kind(value) == JV_KIND_STRING &&
	       number_parse(jv_string_value(value), NULL, number, NULL);
}

static jv format_date(const struct functions *functions, jv input, jv format) {
	double seconds = 0;
	if (read_number(input, &seconds)) {
		seconds /= fabs(seconds) >= LEAST_MILLISECONDS ? 1000 : 1;
	} else if (jv_get_kind(input) != JV_KIND_STRING ||
	           !quantity_parse_time(jv_string_value(input), &seconds)) {
		return jv_invalid_with_msg(jv_string("date needs seconds since 1970, or an ISO 8601 time"));
	}
	time_t moment = (time_t)floor(CLAMP(seconds, -MAX_SECONDS, MAX_SECONDS));
	struct tm local;
	char text[256];
	tzset();
	if (jv_get_kind(format) != JV_KIND_STRING || !localtime_r(&moment, &local)) {
		return jv_invalid_with_msg(jv_string("date needs a format, as in date(\"%a\")"));
	}
	return jv_string_sized(text, (int)strftime_l(text, sizeof text, jv_string_value(format), &local,
	                                             functions->locale));
}

static jv name_weather(const struct functions *functions, bool as_icon, jv input, jv day) {
	double code = 0, is_day = 1;
	if (!read_number(input, &code) || code < 0 || code > 99) {
		return jv_null();
	}
	read_number(day, &is_day);
	const char *name =
		as_icon ? weather_icon((int)code, is_day != 0 && jv_get_kind(day) != JV_KIND_FALSE)
				: weather_text((int)code, functions->locale_name);
	return name ? jv_string(name) : jv_null();
}

static jv compute(const struct functions *functions, const char *name, jv input, jv argument) {
	if (strcmp(name, "now") == 0) {
		return jv_number(functions->wall);
	}
	if (jv_get_kind(input) == JV_KIND_NULL) {
		return jv_null();
	}
	return strcmp(name, "date") == 0
	           ? format_date(functions, input, argument)
	           : name_weather(functions, strcmp(name, "wmo_icon") == 0, input, argument);
}

static void take_call(void *owner, jv call) {
	struct functions *functions = owner;
	jv_free(functions->call);
	functions->call = call;
}

/* An expression may use `debug` and `input` itself, so the call may be anything. */
static jv give_result(jq_state *program, void *owner) {
	struct functions *functions = owner;
	jv call = functions->call;
	functions->call = jv_null();
	jv name = jv_get(jv_copy(call), jv_number(0)), input = jv_get(jv_copy(call), jv_number(1));
	jv argument = jv_get(call, jv_number(2));
	jv result = jv_get_kind(name) == JV_KIND_STRING && jv_is_valid(input) && jv_is_valid(argument)
	                ? compute(functions, jv_string_value(name), input, argument)
	                : jv_invalid_with_msg(jv_string("there is no more input"));
	jv_free(name);
	jv_free(input);
	jv_free(argument);
	return jv_is_valid(result) ? JV_OBJECT(jv_string("result"), result)
	                           : JV_OBJECT(jv_string("error"), jv_invalid_get_msg(result));
}

void functions_attach(struct functions *functions, jq_state *program) {
	jq_set_debug_cb(program, take_call, functions);
	jq_set_input_cb(program, give_result, functions);
}

void functions_init(struct functions *functions, const struct screen_file *file) {
	*functions = (struct functions){.call = jv_null()};
	file_for_each_line(line, file) {
		if (line->kind == LINE_SETTING && line->op == &ops[OP_THEME]) {
			functions->locale_name = json_string(line->fields, "locale");
		}
	}
	const char *name = functions->locale_name ? functions->locale_name : "C";
	char *unicode = text_format("%.*s.UTF-8", (int)strcspn(name, ".@"), name);
	functions->locale = newlocale(LC_TIME_MASK, unicode, (locale_t)0);
	functions->locale = functions->locale ? functions->locale
	                                      : memory_check(newlocale(LC_TIME_MASK, "C", (locale_t)0));
	free(unicode);
}
