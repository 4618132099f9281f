#include "client/data/parser.h"

#include <stdio.h>
#include <string.h>

#include "client/data/prometheus.h"
#include "protocol/words.h"

static cJSON *parse_prometheus(const struct data_request *request, struct text_line text,
                               struct fault *fault) {
	return prometheus_parse(request, text.at, strlen(text.at), fault);
}

const struct parser parsers[] = {
	{"tsv", tsv_parse, FRAMING_ROWS, "tsv", "text/tab-separated-values"},
	{"csv", csv_parse, FRAMING_ROWS, "csv", "text/csv application/csv"},
	{"words", words_parse, FRAMING_ROWS},
	{"json", json_data_parse, FRAMING_JSON, "json jsonl ndjson geojson",
     "application/json text/json application/x-ndjson application/jsonl +json"},
	{"prometheus", parse_prometheus, FRAMING_JSON},
	{"ics", ics_parse, FRAMING_NONE, "ics ical ifb", "text/calendar", .needs_runner = true},
	{"feed", NULL, FRAMING_NONE, "rss atom rdf xml",
     "application/rss+xml application/atom+xml application/rdf+xml application/xml text/xml",
     feed_parse, .needs_runner = true},
	{"text", text_parse, FRAMING_LINES},
	{0},
};

const struct parser *parser_find(const char *name) {
	const struct parser *parser = parsers;
	while (parser->name && !words_equal(name, parser->name)) {
		parser++;
	}
	return parser->name ? parser : NULL;
}

static bool list_has(const char *list, const char *word, size_t length) {
	for (size_t own; list && *list; list += own + (list[own] == ' ')) {
		own = strcspn(list, " ");
		if (own == length && strncasecmp(list, word, length) == 0) {
			return true;
		}
	}
	return false;
}

/* A type such as application/geo+json is also known by its suffix. */
static bool has_content_type(const struct parser *parser, const char *type) {
	size_t length = strcspn(type = words_skip_space(type), "; \t");
	const char *plus = memrchr(type, '+', length);
	return list_has(parser->content_types, type, length) ||
	       (plus && list_has(parser->content_types, plus, type + length - plus));
}

const struct parser *parser_for_request(const struct data_request *request) {
	if (request->options.format || request->options.separator) {
		return parser_find(request->options.format ? request->options.format : "csv");
	}
	for (const struct parser *parser = parsers; request->content_type && parser->name; parser++) {
		if (has_content_type(parser, request->content_type)) {
			return parser;
		}
	}
	const char *dot = request->path ? strrchr(request->path, '.') : NULL;
	for (const struct parser *parser = parsers; dot && parser->name; parser++) {
		if (list_has(parser->endings, dot + 1, strlen(dot + 1))) {
			return parser;
		}
	}
	return request->implied_format ? parser_find(request->implied_format) : NULL;
}

void parser_list_names(char *text, size_t bytes) {
	*text = '\0';
	for (const struct parser *parser = parsers; parser->name; parser++) {
		size_t used = strlen(text);
		snprintf(text + used, bytes - used, "%s%s",
		         !used            ? ""
		         : parser[1].name ? ", "
		                          : " or ",
		         parser->name);
	}
}
