#pragma once

#include <cJSON.h>

#include "client/data/options.h"

/*
 * Data is a JSON value: a table is an array of objects whose cells are strings, and text is a
 * string. A parsed number keeps its digits in `valuestring`, and a parsed row its line in
 * `valueint`. Data that was computed has neither, and serves as well.
 */

/* A text with more values or cells is refused, since each takes about 100 bytes. */
#define DATA_MAX_VALUES 2000000

/* A place in a text that has LF line ends. */
struct text_line {
	const char *at;
	unsigned long line;
};

/* What the caller knows of the first row of a table. */
enum header {
	HEADER_GIVES_KEYS, /* It is the header, and the table becomes an array of objects. */
	/* With these, the table becomes an array of arrays, unless the text marks its own header. */
	HEADER_PRESENT,
	HEADER_ABSENT,
	HEADER_UNKNOWN,
};

/* What to take a text for when no option, content type or ending names its format. */
enum fallback {
	FALLBACK_JSON_OR_TEXT,
	FALLBACK_TEXT,
	FALLBACK_TABS,          /* A table with tabs or with rules. */
	FALLBACK_TABS_OR_WORDS, /* The same, or else one with spaces. */
};

struct data_request {
	struct read_options options;
	const char *path;         /* Of a file or a URL, for its ending. May be NULL. */
	const char *content_type; /* As HTTP gives it. May be NULL. */
	double now;               /* In seconds since 1970. */
	char *warning;            /* Gets a doubt that the text raised, if there is one. May be NULL. */
	size_t warning_bytes;
	/* The rest may be zero. binding_prepare sets it for data that goes straight to one op. */
	const char *implied_format; /* It goes before the fallback. */
	enum fallback fallback;
	enum header header;
	size_t column_count; /* Of a table that has no header. 0 if it is not known. */
};

/* The caller deletes the result. NULL on a fault, which has the line where there is one. */
cJSON *data_parse(const struct data_request *request, const char *bytes, size_t length,
                  struct fault *fault);

/* For parsers: replaces the request's warning. */
void data_warn(const struct data_request *request, const char *format, ...) PRINTF_LIKE(2, 3);

/* Returns `data` if it is there and `complete`. Otherwise deletes it, and blames the memory. */
cJSON *data_complete(cJSON *data, bool complete, struct fault *fault);

/* The faults of a text that has nothing in it, and of one past DATA_MAX_VALUES. */
bool data_refuse_empty(struct fault *fault);
bool data_refuse_size(struct fault *fault);

/* The line that a row started on, or 0. */
static inline unsigned long data_line(const cJSON *row) {
	return (cJSON_IsNumber(row) && !row->valuestring) || cJSON_IsBool(row)
	           ? 0
	           : (unsigned long)row->valueint;
}
