#pragma once

#include "client/command/input.h"
#include "client/data/data.h"

/*
 * Makes data of a text, or returns NULL with a fault. The text is a C string with LF line ends and
 * no BOM, and starts after the lines that skip= names.
 */
typedef cJSON *parse_function(const struct data_request *request, struct text_line text,
                              struct fault *fault);

/* How a stream in some format is cut into messages. */
enum framing {
	FRAMING_LINES,
	FRAMING_ROWS, /* Lines, of which the first may be a header for the others. */
	FRAMING_JSON,
	FRAMING_NONE, /* Only a whole document can be read. */
};

struct parser {
	const char *name; /* What format= takes. */
	parse_function *parse;
	enum framing framing;
	const char *endings, *content_types; /* Lists separated by spaces, or NULL. */
	/* For a format whose bytes need not be text yet. It takes the place of `parse`. */
	cJSON *(*parse_bytes)(const struct data_request *request, const char *bytes, size_t length,
	                      struct fault *fault);
	bool needs_runner; /* It uses a library that the plain CLI does not link. */
};

/* The last has no name. */
extern const struct parser parsers[];

/* These return NULL where no parser is named. */
const struct parser *parser_find(const char *name);
const struct parser *parser_for_request(const struct data_request *request);

/* Their names, as in "tsv, csv or words". */
void parser_list_names(char *text, size_t bytes);

parse_function csv_parse, tsv_parse, words_parse, json_data_parse, text_parse;

/* These are in client/runner/formats/. */
parse_function ics_parse;
cJSON *feed_parse(const struct data_request *request, const char *bytes, size_t length,
                  struct fault *fault);

/* Reads a table whose format nobody named, as the request's fallback says. */
parse_function unnamed_table_parse;
