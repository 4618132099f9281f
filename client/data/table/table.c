#include "client/data/table/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/table/columns.h"
#include "client/data/table/path.h"
#include "protocol/json.h"
#include "protocol/number.h"
#include "protocol/words.h"

/* More than a table can show, since pick= may choose among them. */
#define MAX_KEYS 1024

/* Lays objects out under the keys that any of them has. */
struct objects {
	const cJSON *first, *end; /* The rows. */
	struct grid keys;         /* One row for each. */
	size_t next_key;          /* Rows tend to have their keys in the same order. */
	const cJSON *cells[MAX_KEYS];
	size_t cell_count;
	bool has_more_keys;
	const char *paths[NAMES_MOST]; /* The picks that are no key. Each gets a column at the end. */
	size_t path_count;
};

/* A list or an object inside a cell becomes its values, separated by commas. */
static void append_value(struct grid *grid, const cJSON *value) {
	char digits[NUMBER_TEXT_BYTES];
	const char *text = value->valuestring      ? value->valuestring
	                   : cJSON_IsNumber(value) ? number_format(digits, value->valuedouble)
	                   : cJSON_IsTrue(value)   ? "true"
	                   : cJSON_IsFalse(value)  ? "false"
	                                           : "";
	grid_append(grid, text, strlen(text));
	for (const cJSON *item = value->child; item; item = item->next) {
		append_value(grid, item);
		grid_append(grid, ", ", item->next ? 2 : 0);
	}
}

static void take_cell(struct grid *grid, const cJSON *value) {
	if (value && cJSON_IsNumber(value) && !value->valuestring) {
		grid_add_number(grid, value->valuedouble);
		return;
	}
	if (value) {
		append_value(grid, value);
	}
	grid_end_cell(grid);
}

/* Adds the key if it is new. MAX_KEYS if there is no room. */
static size_t find_key(struct objects *objects, const char *key) {
	size_t count = grid_row_count(&objects->keys);
	for (size_t i = 0; i < count; i++) {
		size_t index = (objects->next_key + i) % count;
		if (strcmp(grid_cell(&objects->keys, index, 0), key) == 0) {
			objects->next_key = index + 1;
			return index;
		}
	}
	if (count < MAX_KEYS) {
		grid_add_cell(&objects->keys, key);
		grid_end_row(&objects->keys, 0);
	}
	return grid_failed(&objects->keys) ? MAX_KEYS : count;
}

/* Puts each member in its key's cell. Those of an inner object get keys such as "disk.used". */
static void place_members(struct objects *objects, const cJSON *object, const char *prefix) {
	for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL;
	     member && !objects->has_more_keys; member = member->next) {
		char key[256];
		snprintf(key, sizeof key, "%s%s%s", prefix, *prefix ? "." : "", member->string);
		if (cJSON_IsObject(member)) {
			place_members(objects, member, key);
			continue;
		}
		size_t index = find_key(objects, key);
		if (index == MAX_KEYS) {
			objects->has_more_keys = true;
			return;
		}
		while (objects->cell_count <= index) {
			objects->cells[objects->cell_count++] = NULL;
		}
		objects->cells[index] = member;
	}
}

static bool find_keys(struct objects *objects, const struct names *picks, struct fault *fault) {
	size_t count = 0;
	for (const cJSON *row = objects->first; row != objects->end; row = row->next, count++) {
		if (row != objects->first && !cJSON_IsObject(row) && !cJSON_IsNull(row)) {
			return fault_at(fault, data_line(row),
			                "this row is not an object, as the first one is");
		}
		place_members(objects, row, "");
	}
	/* Where there are too many keys to list, each pick is looked up as a path. */
	if (objects->has_more_keys && names_have_heading(picks)) {
		grid_finish(&objects->keys);
		objects->keys = (struct grid){0};
	} else if (objects->has_more_keys) {
		return fault_at(fault, 0, "it has too many keys: choose some with pick=");
	}
	return count * (grid_row_count(&objects->keys) + picks->count) <= 4 * (size_t)DATA_MAX_VALUES ||
	       data_refuse_size(fault);
}

static bool is_key(const struct objects *objects, const char *pick) {
	size_t count = grid_row_count(&objects->keys);
	for (size_t key = 0; key < count; key++) {
		if (strcasecmp(grid_cell(&objects->keys, key, 0), pick) == 0) {
			return true;
		}
	}
	return name_is_number(pick) && strtoul(pick, NULL, 10) - 1 < count;
}

static void warn_of_path(struct table *table, const struct objects *objects, const char *path) {
	for (const cJSON *row = objects->first; row != objects->end; row = row->next) {
		if (path_find(row, path)) {
			return;
		}
	}
	struct suggestion suggestion = {.typed = path};
	for (size_t key = 0; key < MIN(grid_row_count(&objects->keys), SUGGESTION_MAX_OFFERS); key++) {
		suggestion_offer(&suggestion, grid_cell(&objects->keys, key, 0));
	}
	snprintf(table->warning, sizeof table->warning, "the data has no \"%.60s\", so that is empty%s",
	         path, suggestion_text(&suggestion, ""));
}

static void take_header(struct table *table, struct objects *objects, const struct names *picks) {
	for (size_t key = 0; key < grid_row_count(&objects->keys); key++) {
		grid_add_cell(&table->grid, grid_cell(&objects->keys, key, 0));
	}
	for (size_t i = 0; i < picks->count; i++) {
		if (!is_key(objects, picks->items[i])) {
			objects->paths[objects->path_count++] = picks->items[i];
			grid_add_cell(&table->grid, picks->items[i]);
			warn_of_path(table, objects, picks->items[i]);
		}
	}
	grid_end_row(&table->grid, data_line(objects->first));
}

static void take_object(struct grid *grid, struct objects *objects, const cJSON *row) {
	objects->cell_count = 0;
	place_members(objects, row, "");
	size_t count = objects->path_count ? grid_row_count(&objects->keys) : objects->cell_count;
	for (size_t key = 0; key < count; key++) {
		take_cell(grid, key < objects->cell_count ? objects->cells[key] : NULL);
	}
	for (size_t i = 0; i < objects->path_count; i++) {
		take_cell(grid, path_find(row, objects->paths[i]));
	}
	grid_end_row(grid, data_line(row));
}

static bool take_objects(struct table *table, const cJSON *first, const cJSON *end,
                         const struct names *picks, struct fault *fault) {
	if (json_member(json_member(first, "data"), "resultType") || json_member(first, "errorType")) {
		return fault_at(fault, 0, "this is an answer of Prometheus: give format=prometheus");
	}
	struct objects objects = {first, end, .keys.keeps_blank_rows = true};
	table->header = HEADER_PRESENT;
	table->has_keys = true;
	bool valid = find_keys(&objects, picks, fault);
	if (valid) {
		take_header(table, &objects, picks);
	}
	for (const cJSON *row = first; valid && row != end; row = row->next) {
		take_object(&table->grid, &objects, row);
	}
	grid_finish(&objects.keys);
	return valid;
}

static bool take_lists(struct table *table, const cJSON *first, const cJSON *end,
                       struct fault *fault) {
	table->header = cJSON_IsArray(first) ? HEADER_UNKNOWN : HEADER_ABSENT;
	for (const cJSON *row = first; row != end; row = row->next) {
		if (cJSON_IsObject(row)) {
			return fault_at(fault, data_line(row),
			                "this row is an object, and the first one is not");
		}
		bool is_list = cJSON_IsArray(row);
		for (const cJSON *cell = is_list ? row->child : row; cell;
		     cell = is_list ? cell->next : NULL) {
			take_cell(&table->grid, cell);
		}
		grid_end_row(&table->grid, data_line(row));
	}
	return true;
}

/* Makes hourly.time and hourly.rain into time and rain, unless two would then be the same. */
static void shorten_paths(struct names *picks) {
	const char *first = picks->items[0];
	size_t shared = 0;
	for (const char *dot = first; (dot = strchr(dot, '.')); dot++) {
		size_t length = dot + 1 - first, same = 0;
		while (same < picks->count && strncmp(picks->items[same], first, length) == 0) {
			same++;
		}
		shared = same == picks->count ? length : shared;
	}
	for (size_t i = 0; i < picks->count; i++) {
		picks->items[i] += shared;
	}
}

/* The next cell of each column. */
struct cursors {
	const cJSON *cells[MAX_KEYS];
	size_t count;
};

static void add_column(struct table *table, struct cursors *cursors, const char *heading,
                       const cJSON *array) {
	grid_add_cell(&table->grid, heading);
	cursors->cells[cursors->count++] = array ? array->child : NULL;
}

static void add_picked_columns(struct table *table, struct cursors *cursors, const cJSON *object,
                               struct names *picks) {
	const cJSON *arrays[NAMES_MOST] = {0};
	const cJSON *parent = object;
	size_t count = picks->count;
	for (size_t i = 0; i < count; i++) {
		if (!(arrays[i] = path_find(object, picks->items[i]))) {
			snprintf(table->warning, sizeof table->warning,
			         "the data has no \"%.60s\", so that is empty", picks->items[i]);
		}
	}
	const char *whole = picks->items[0];
	shorten_paths(picks);
	if (picks->items[0] != whole) {
		char *start = strndup(whole, picks->items[0] - whole - 1);
		parent = start ? path_find(object, start) : NULL;
		free(start);
	}
	for (size_t i = 0; i < count; i++) {
		add_column(table, cursors, picks->items[i], arrays[i]);
	}
	/* The times, and the columns for by=, need not be picked. */
	for (const cJSON *member = parent && cJSON_IsObject(parent) ? parent->child : NULL;
	     member && cursors->count < MAX_KEYS; member = member->next) {
		if (cJSON_IsArray(member) && cJSON_GetArraySize(member) == cJSON_GetArraySize(arrays[0])) {
			add_column(table, cursors, member->string, member);
		}
	}
}

static bool take_columns(struct table *table, const cJSON *object, struct names *picks,
                         struct fault *fault) {
	struct cursors cursors = {0};
	table->header = HEADER_PRESENT;
	if (names_have_heading(picks)) {
		add_picked_columns(table, &cursors, object, picks);
	} else if (cJSON_GetArraySize(object) > MAX_KEYS) {
		return fault_at(fault, 0, "it has too many keys: choose some with pick=");
	} else {
		for (const cJSON *member = object->child; member; member = member->next) {
			add_column(table, &cursors, member->string, member);
		}
	}
	for (;;) {
		grid_end_row(&table->grid, 0);
		size_t width = cursors.count;
		while (width && !cursors.cells[width - 1]) {
			width--;
		}
		if (!width) {
			return true;
		}
		for (const cJSON **cell = cursors.cells; cell < cursors.cells + width; cell++) {
			take_cell(&table->grid, *cell);
			*cell = *cell ? (*cell)->next : NULL;
		}
	}
}

static bool take_rows(struct table *table, const cJSON *data, struct table_request *request,
                      struct fault *fault) {
	enum row_layout layout = path_find_rows(&data, &request->picks, request->shape);
	if (layout == ROWS_IN_COLUMNS) {
		return take_columns(table, data, &request->picks, fault);
	}
	if (!data || cJSON_IsNull(data)) {
		return take_lists(table, NULL, NULL, fault);
	}
	table->is_one_object = layout == ROWS_ONE;
	const cJSON *first = layout == ROWS_ONE ? data : data->child;
	const cJSON *end = layout == ROWS_ONE ? data->next : NULL;
	return cJSON_IsObject(first) || (layout == ROWS_ONE && request->picks.count)
	           ? take_objects(table, first, end, &request->picks, fault)
	           : take_lists(table, first, end, fault);
}

bool table_init(struct table *table, const cJSON *data, struct table_request *request,
                struct fault *fault) {
	*table = (struct table){.grid.keeps_blank_rows = true, .time_column = NO_COLUMN};
	return take_rows(table, data, request, fault) &&
	       (!grid_failed(&table->grid) || fault_no_memory(fault)) &&
	       columns_choose(table, request, fault);
}

void table_finish(struct table *table) {
	grid_finish(&table->grid);
}

size_t table_row_count(const struct table *table) {
	return grid_row_count(&table->grid) - table->first_row;
}

unsigned long table_line(const struct table *table, size_t row) {
	return grid_row(&table->grid, table->first_row + row)->line;
}

const char *table_cell(const struct table *table, size_t row, size_t column) {
	return row < table_row_count(table) ? grid_cell(&table->grid, table->first_row + row, column)
	                                    : "";
}

void table_join_cells(struct buffer *out, const struct table *table, size_t row,
                      const struct column_list *columns, const char *separator) {
	size_t start = out->length;
	for (size_t i = 0; i < columns->count; i++) {
		const char *cell = table_cell(table, row, columns->items[i]);
		buffer_append_text(out, out->length > start && *cell ? separator : "");
		buffer_append_text(out, cell);
	}
}

const char *table_heading(const struct table *table, size_t column) {
	return table->first_row ? grid_cell(&table->grid, table->first_row - 1, column) : "";
}

cJSON *table_cell_json(const struct table *table, size_t row, size_t column) {
	const char *text = table_cell(table, row, column);
	return *text && grid_is_number(&table->grid, table->first_row + row, column)
	           ? cJSON_CreateNumber(strtod(text, NULL))
	           : cJSON_CreateString(text);
}

size_t table_find_heading(const struct table *table, const char *name) {
	size_t found = NO_COLUMN;
	for (size_t column = 0; table->first_row && column < table->grid_width; column++) {
		if (strcmp(table_heading(table, column), name) == 0) {
			return column;
		}
		found = strcasecmp(table_heading(table, column), name) == 0 ? MIN(found, column) : found;
	}
	return found;
}
