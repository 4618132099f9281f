#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/split.h"
#include "protocol/json_stream.h"

/* More than a table can show, since pick= may choose among them. */
#define MAX_KEYS 1024
#define MAX_CELLS (8 << 20)

struct reader {
	struct grid *grid;
	cJSON *rows;
	struct buffer lines; /* An unsigned long for each row. */
	struct grid keys;    /* One row for each. */
	size_t next_key;     /* Rows tend to have their keys in the same order. */
	const cJSON *cells[MAX_KEYS];
	size_t cell_count;
};

/* `at` is at the opening quote. A string that is not closed ends with the text. */
static const char *skip_string(const char *at, const char *end) {
	for (at++; at < end && *at != '"'; at++) {
		at += *at == '\\' && at + 1 < end;
	}
	return at + (at < end);
}

/* cJSON keeps only doubles, which would change a 64-bit id, or the version 1.10. */
static cJSON *parse_keeping_digits(struct json_piece piece, struct fault *fault) {
	cJSON *checked = json_read(piece.text, piece.length, fault);
	if (!checked) {
		fault->line += piece.line - 1;
		return NULL;
	}
	cJSON_Delete(checked);
	struct buffer quoted = {0};
	for (const char *at = piece.text, *end = at + piece.length, *next; at < end; at = next) {
		bool is_number = *at == '-' || isdigit((unsigned char)*at);
		next = *at == '"' ? skip_string(at, end) : at + 1;
		while (is_number && next < end && (isalnum((unsigned char)*next) || strchr("+-.", *next))) {
			next++;
		}
		buffer_append(&quoted, "\"", is_number);
		buffer_append(&quoted, at, next - at);
		buffer_append(&quoted, "\"", is_number);
	}
	cJSON *json = quoted.failed ? NULL : cJSON_ParseWithLength(quoted.data, quoted.length);
	buffer_finish(&quoted);
	if (!json) {
		fault_no_memory(fault);
	}
	return json;
}

/* Appends the line of each item of the array that is `depth` brackets deep in the piece. */
static void find_item_lines(struct buffer *lines, struct json_piece piece, int depth) {
	bool is_due = false;
	for (const char *at = piece.text, *end = at + piece.length; at < end;
	     at = *at == '"' ? skip_string(at, end) : at + 1) {
		piece.line += *at == '\n';
		if (isspace((unsigned char)*at)) {
			continue;
		}
		buffer_append(lines, &piece.line, is_due ? sizeof piece.line : 0);
		depth += (*at == '}' || *at == ']') - (*at == '{' || *at == '[');
		is_due = depth == 0 && (*at == '[' || *at == ',');
	}
}

/* A lone value may be the array of rows, or an object around that array, as lsblk -J prints. */
static void unwrap(struct reader *reader, struct json_piece piece) {
	cJSON *value = reader->rows->child;
	bool is_wrapper = cJSON_IsObject(value) && cJSON_IsArray(value->child) && !value->child->next;
	if (is_wrapper || cJSON_IsArray(value)) {
		cJSON *rows = is_wrapper ? cJSON_DetachItemViaPointer(value, value->child)
		                         : cJSON_DetachItemViaPointer(reader->rows, value);
		cJSON_Delete(reader->rows);
		reader->rows = rows;
		buffer_truncate(&reader->lines, 0);
		find_item_lines(&reader->lines, piece, 1 + is_wrapper);
	}
}

static bool parse_values(struct reader *reader, struct text_line text, struct fault *fault) {
	struct json_stream stream = {.line = text.line};
	buffer_append_text(&stream.input, text.at);
	reader->rows = cJSON_CreateArray();
	if (!reader->rows || stream.input.failed) {
		buffer_finish(&stream.input);
		return fault_no_memory(fault);
	}
	struct json_piece piece, only = {0};
	bool valid = true;
	while (valid && json_stream_next(&stream, true, &piece)) {
		only = reader->rows->child ? (struct json_piece){0} : piece;
		only.text = only.text ? text.at + (piece.text - stream.input.data) : NULL;
		valid = cJSON_AddItemToArray(reader->rows, parse_keeping_digits(piece, fault));
		buffer_append(&reader->lines, &piece.line, sizeof piece.line);
	}
	if (valid && only.text) {
		unwrap(reader, only);
	}
	buffer_finish(&stream.input);
	return valid && (!reader->lines.failed || fault_no_memory(fault));
}

static unsigned long row_line(const struct reader *reader, size_t row) {
	size_t count = reader->lines.length / sizeof(unsigned long);
	return row < count ? ((const unsigned long *)reader->lines.data)[row] : 0;
}

/* Adds the key if it is new. MAX_KEYS if there is no room. */
static size_t find_key(struct reader *reader, const char *key) {
	size_t count = grid_row_count(&reader->keys);
	for (size_t i = 0; i < count; i++) {
		size_t index = (reader->next_key + i) % count;
		if (strcmp(grid_cell(&reader->keys, index, 0), key) == 0) {
			reader->next_key = index + 1;
			return index;
		}
	}
	if (count < MAX_KEYS) {
		grid_add_cell(&reader->keys, key);
		grid_end_row(&reader->keys, 0);
	}
	return grid_failed(&reader->keys) ? MAX_KEYS : count;
}

/* Puts each member in its key's cell. Those of an inner object get keys such as "disk.used". */
static bool place_members(struct reader *reader, const cJSON *object, const char *prefix) {
	for (const cJSON *member = object->child; member; member = member->next) {
		char key[256];
		snprintf(key, sizeof key, "%s%s%s", prefix, *prefix ? "." : "", member->string);
		if (cJSON_IsObject(member)) {
			if (!place_members(reader, member, key)) {
				return false;
			}
			continue;
		}
		size_t index = find_key(reader, key);
		if (index == MAX_KEYS) {
			return false;
		}
		while (reader->cell_count <= index) {
			reader->cells[reader->cell_count++] = NULL;
		}
		reader->cells[index] = member;
	}
	return true;
}

/* A list or an object inside a cell becomes its values, separated by commas. */
static void append_value(struct grid *grid, const cJSON *value) {
	const char *text = cJSON_IsString(value) ? value->valuestring
	                   : cJSON_IsBool(value) ? cJSON_IsTrue(value) ? "true" : "false"
	                                         : "";
	grid_append(grid, text, strlen(text));
	for (const cJSON *item = value ? value->child : NULL; item; item = item->next) {
		append_value(grid, item);
		grid_append(grid, ", ", item->next ? 2 : 0);
	}
}

static void take_cell(struct grid *grid, const cJSON *value) {
	append_value(grid, value);
	grid_end_cell(grid);
}

static bool refuse_size(struct fault *fault, unsigned long line) {
	return fault_at(fault, line, "it has too many keys or cells: choose some with jq");
}

static bool find_keys(struct reader *reader, struct fault *fault) {
	size_t index = 0, cells = 0;
	for (const cJSON *row = reader->rows->child; row; row = row->next, index++) {
		reader->cell_count = 0;
		if (!cJSON_IsObject(row)) {
			return fault_at(fault, row_line(reader, index),
			                "this row is not an object, as the first one is");
		}
		if (!place_members(reader, row, "") || (cells += reader->cell_count) > MAX_CELLS) {
			return refuse_size(fault, row_line(reader, index));
		}
	}
	return true;
}

static void take_objects(struct reader *reader) {
	for (size_t key = 0; key < grid_row_count(&reader->keys); key++) {
		grid_add_cell(reader->grid, grid_cell(&reader->keys, key, 0));
	}
	grid_end_row(reader->grid, row_line(reader, 0));
	size_t index = 0;
	for (const cJSON *row = reader->rows->child; row; row = row->next) {
		reader->cell_count = 0;
		place_members(reader, row, "");
		for (size_t key = 0; key < reader->cell_count; key++) {
			take_cell(reader->grid, reader->cells[key]);
		}
		grid_end_row(reader->grid, row_line(reader, index++));
	}
}

static bool take_lists(struct reader *reader, struct fault *fault) {
	size_t index = 0;
	for (const cJSON *row = reader->rows->child; row; row = row->next, index++) {
		if (cJSON_IsObject(row)) {
			return fault_at(fault, row_line(reader, index),
			                "this row is an object, and the first one is not");
		}
		bool is_list = cJSON_IsArray(row);
		for (const cJSON *cell = is_list ? row->child : row; cell;
		     cell = is_list ? cell->next : NULL) {
			take_cell(reader->grid, cell);
		}
		grid_end_row(reader->grid, row_line(reader, index));
	}
	return true;
}

static bool take_rows(struct reader *reader, struct table *table, struct fault *fault) {
	const cJSON *first = reader->rows->child;
	if (json_member(json_member(first, "data"), "resultType") || json_member(first, "errorType")) {
		return fault_at(fault, 0, "this is an answer of Prometheus: give format=prometheus");
	}
	if (!cJSON_IsObject(first)) {
		table->header = cJSON_IsArray(first) ? HEADER_UNKNOWN : HEADER_ABSENT;
		return take_lists(reader, fault);
	}
	table->header = HEADER_PRESENT;
	table->has_keys = true;
	if (!find_keys(reader, fault)) {
		return false;
	}
	take_objects(reader);
	return true;
}

bool split_json(struct table *table, struct text_line text, struct fault *fault) {
	struct reader reader = {&table->grid, .keys.keeps_blank_rows = true};
	table->grid.keeps_blank_rows = true;
	bool valid = parse_values(&reader, text, fault) && take_rows(&reader, table, fault);
	cJSON_Delete(reader.rows);
	buffer_finish(&reader.lines);
	grid_finish(&reader.keys);
	return valid;
}
