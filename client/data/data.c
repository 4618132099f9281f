#include "client/data/data.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client/data/encoding.h"
#include "client/data/parser.h"
#include "client/data/parsers/lines.h"
#include "client/data/times.h"
#include "protocol/words.h"

void data_warn(const struct data_request *request, const char *format, ...) {
	if (request->warning) {
		va_list arguments;
		va_start(arguments, format);
		vsnprintf(request->warning, request->warning_bytes, format, arguments);
		va_end(arguments);
	}
}

/* Lines of numbers are a text, though each is JSON, and so is a number such as 007. */
static cJSON *parse_json_or_text(const struct data_request *request, struct text_line text,
                                 struct fault *fault) {
	const char *start = words_skip_space(text.at);
	bool is_container = *start == '{' || *start == '[';
	bool has_leading_zero = *start == '0' && isdigit((unsigned char)start[1]);
	cJSON *data = has_leading_zero ? NULL : json_data_parse(request, text, fault);
	if (data && (is_container || !cJSON_IsArray(data))) {
		return data;
	}
	cJSON_Delete(data);
	return text_parse(request, text, fault);
}

/* With by=, an answer of Prometheus needs no format=. */
static bool is_query_answer(const struct data_request *request, const char *text) {
	return request->options.by && !request->options.format && *words_skip_space(text) == '{' &&
	       (strstr(text, "\"resultType\"") || strstr(text, "\"errorType\""));
}

static parse_function *choose_parse(const struct data_request *request, const struct parser *parser,
                                    const char *text) {
	if (is_query_answer(request, text)) {
		parser = parser_find("prometheus");
	}
	return parser                                       ? parser->parse
	       : request->fallback == FALLBACK_JSON_OR_TEXT ? parse_json_or_text
	       : request->fallback == FALLBACK_TEXT         ? text_parse
	                                                    : unnamed_table_parse;
}

/*
 * In plain text, a progress meter redraws its line with a carriage return. A return ends a line
 * there only if the text has no newline and does not start with a return.
 */
static bool keeps_returns(parse_function *parse, const char *bytes, size_t length) {
	return (parse == text_parse || parse == parse_json_or_text) && length &&
	       (*bytes == '\r' || memchr(bytes, '\n', length));
}

static cJSON *parse_text(const struct data_request *request, const struct parser *parser,
                         const char *bytes, size_t length, struct fault *fault) {
	struct buffer text = {0};
	unsigned long skipped = 0;
	if (!read_options_skip(&request->options, &skipped, fault) ||
	    !input_as_raw_text(&text, bytes, length, fault)) {
		buffer_finish(&text);
		return NULL;
	}
	parse_function *parse = choose_parse(request, parser, text.data);
	input_unify_line_ends(text.data, keeps_returns(parse, text.data, text.length));
	if (parse != text_parse && parse != parse_json_or_text) {
		line_blank_fences(text.data);
	}
	struct text_line start = {text.data, 1};
	while (start.line <= skipped && *start.at) {
		start = line_next(start);
	}
	cJSON *data = parse(request, start, fault);
	buffer_finish(&text);
	return data;
}

static cJSON *parse_decoded(const struct data_request *request, const char *bytes, size_t length,
                            struct fault *fault) {
	const struct parser *parser = parser_for_request(request);
	if (parser && parser->parse_bytes) {
		return parser->parse_bytes(request, bytes, length, fault);
	}
	cJSON *data = parse_text(request, parser, bytes, length, fault);
	if (data && request->options.timezone && !times_add_offsets(data, request->options.timezone)) {
		cJSON_Delete(data);
		fault_no_memory(fault);
		return NULL;
	}
	return data;
}

cJSON *data_parse(const struct data_request *request, const char *bytes, size_t length,
                  struct fault *fault) {
	if (!read_options_check(&request->options, fault) ||
	    !encoding_check_not_packed(bytes, length, fault)) {
		return NULL;
	}
	struct encoding encoding = encoding_of(request);
	if (!*encoding.name || words_equal(encoding.name, "utf-8")) {
		return parse_decoded(request, bytes, length, fault);
	}
	struct buffer converted = {0};
	cJSON *data = encoding_convert(&converted, encoding.name, bytes, length, fault)
	                  ? parse_decoded(request, converted.data, converted.length, fault)
	                  : NULL;
	buffer_finish(&converted);
	return data;
}

cJSON *data_complete(cJSON *data, bool complete, struct fault *fault) {
	if (data && complete) {
		return data;
	}
	cJSON_Delete(data);
	fault_no_memory(fault);
	return NULL;
}

bool data_refuse_empty(struct fault *fault) {
	return fault_at(fault, 0, "it is empty: did the command before this one fail?");
}

bool data_refuse_size(struct fault *fault) {
	fault_at(fault, 0, "it is past the limit of %d cells or values: shorten it with tail or jq",
	         DATA_MAX_VALUES);
	return fault_brief(fault, "too much data");
}
