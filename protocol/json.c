#include "protocol/json.h"

#include <ctype.h>
#include <string.h>

#include "protocol/limits.h"
#include "protocol/utf8.h"

struct scan {
	const char *start, *at, *end;
	int depth;
	bool in_string;
	struct error *error;
};

static bool fail(const struct scan *scan, const char *what) {
	return error_set(scan->error, ERROR_BAD_JSON, NULL, "%s, at byte %td", what,
	                 scan->at - scan->start + 1);
}

static bool check_escape(const struct scan *scan) {
	if (scan->at[1] != 'u') {
		return (scan->at[1] && strchr("\"\\/bfnrt", scan->at[1])) ||
		       fail(scan, "not a JSON escape: write a backslash as \\\\");
	}
	for (int i = 2; i < 6; i++) {
		if (scan->at + i == scan->end || !isxdigit((unsigned char)scan->at[i])) {
			return fail(scan, "\\u needs four hexadecimal digits");
		}
	}
	return memcmp(scan->at + 2, "0000", 4) != 0 || fail(scan, "text cannot hold a NUL (\\u0000)");
}

/* From an opening quote to the closing one. Strings can be megabytes long, hence memchr. */
static bool skip_string(struct scan *scan) {
	const char *quote = scan->at++;
	for (;;) {
		if (quote < scan->at && !(quote = memchr(scan->at, '"', scan->end - scan->at))) {
			scan->in_string = true;
			scan->at = scan->end - 1;
			return true;
		}
		const char *escape = memchr(scan->at, '\\', quote - scan->at);
		scan->at = escape ? escape : quote;
		if (!escape) {
			return true;
		}
		if (!check_escape(scan)) {
			return false;
		}
		scan->at += 2;
	}
}

static bool check_structure(struct scan *scan) {
	size_t values = 1;
	for (scan->at = scan->start; scan->at < scan->end; scan->at++) {
		char c = *scan->at;
		if (c == '"' && !skip_string(scan)) {
			return false;
		}
		bool opens = c == '[' || c == '{';
		scan->depth += opens - (c == ']' || c == '}');
		values += opens || c == ',';
		if (scan->depth > LIMIT_NESTING) {
			return error_set(scan->error, ERROR_LIMIT, NULL, "past the nesting limit of %d levels",
			                 LIMIT_NESTING);
		}
		if (values > LIMIT_JSON_VALUES) {
			return error_set(scan->error, ERROR_LIMIT, NULL,
			                 "past the limit of %d JSON values in a line", LIMIT_JSON_VALUES);
		}
	}
	return true;
}

/* Too short for too many values, and with no escape: only its depth can be at fault. */
static bool is_plain(const struct scan *scan) {
	size_t length = scan->end - scan->start;
	return length < LIMIT_JSON_VALUES && !memchr(scan->start, '\\', length);
}

static bool is_shallow(const cJSON *json, int levels_left) {
	if (!(json->type & (cJSON_Array | cJSON_Object))) {
		return true;
	}
	const cJSON *item = json->child;
	while (item && levels_left && is_shallow(item, levels_left - 1)) {
		item = item->next;
	}
	return levels_left && !item;
}

static bool check_encoding(struct scan *scan) {
	size_t length = scan->end - scan->start;
	if ((scan->at = memchr(scan->start, '\0', length))) {
		return fail(scan, "a NUL byte: JSON must be UTF-8, not UTF-16 or binary");
	}
	scan->at = scan->start + utf8_valid_length(scan->start, length);
	return scan->at == scan->end || fail(scan, "not valid UTF-8");
}

static void explain_syntax(const struct scan *scan) {
	if (scan->depth > 0 || scan->in_string) {
		error_set(scan->error, ERROR_BAD_JSON, NULL,
		          "the JSON ends too soon; a command takes one line: compact it with jq -c, or use "
		          "scanout send, which reads any layout");
	} else if (scan->at < scan->end &&
	           strncmp(scan->at, "\\u", MIN(scan->end - scan->at, 2)) == 0) {
		fail(scan, "half of a surrogate pair");
	} else {
		int shown = 0;
		while (shown < MIN(scan->end - scan->at, 24) && !strchr("\r\n", scan->at[shown])) {
			shown++;
		}
		error_set(scan->error, ERROR_BAD_JSON, NULL, "not valid JSON, at byte %td: %.*s",
		          scan->at - scan->start + 1, shown, scan->at);
	}
}

static cJSON *parse(struct scan *scan) {
	bool plain = is_plain(scan);
	if (!check_encoding(scan) || (!plain && !check_structure(scan))) {
		return NULL;
	}
	const char *stop;
	cJSON *json = cJSON_ParseWithLengthOpts(scan->start, scan->end - scan->start, &stop, false);
	if (plain && !(json && is_shallow(json, LIMIT_NESTING)) && !check_structure(scan)) {
		cJSON_Delete(json);
		return NULL;
	}
	scan->at = stop;
	if (!json) {
		explain_syntax(scan);
		return NULL;
	}
	while (scan->at < scan->end && isspace((unsigned char)*scan->at)) {
		scan->at++;
	}
	if (scan->at < scan->end) {
		fail(scan, "more follows the JSON value: send one a line, or an array of them");
		cJSON_Delete(json);
		return NULL;
	}
	if (!json_keep_digits(json, scan->start, scan->end - scan->start)) {
		error_no_memory(scan->error);
		cJSON_Delete(json);
		return NULL;
	}
	return json;
}

cJSON *json_parse(const char *text, size_t length, size_t *offset, struct error *error) {
	struct scan scan = {.start = text, .at = text, .end = text + length, .error = error};
	cJSON *json = parse(&scan);
	if (offset) {
		*offset = scan.at - text;
	}
	return json;
}
