#include "client/data/table/path.h"

#include <stdlib.h>
#include <string.h>

typedef int compare_function(const char *, const char *, size_t);

static const cJSON *find_in_object(const cJSON *object, const char *path,
                                   compare_function *compare) {
	const cJSON *found = NULL;
	for (const cJSON *member = object->child; member && !found; member = member->next) {
		size_t length = strlen(member->string);
		if (compare(member->string, path, length) == 0) {
			found = !path[length]         ? member
			        : path[length] == '.' ? path_find(member, path + length + 1)
			                              : NULL;
		}
	}
	return found;
}

/* Letter case counts only where two keys differ in nothing else. */
static const cJSON *find_member(const cJSON *object, const char *path) {
	for (const cJSON *member = object->child; member; member = member->next) {
		size_t length = strlen(member->string);
		if (strncmp(member->string, path, length) == 0 && (!path[length] || path[length] == '.')) {
			return find_in_object(object, path, strncmp);
		}
	}
	return find_in_object(object, path, strncasecmp);
}

const cJSON *path_find(const cJSON *data, const char *path) {
	if (cJSON_IsObject(data)) {
		return find_member(data, path);
	}
	size_t digits = strspn(path, "0123456789");
	if (!cJSON_IsArray(data) || !digits || digits > 9 || (path[digits] && path[digits] != '.')) {
		return NULL;
	}
	const cJSON *item = cJSON_GetArrayItem(data, (int)strtol(path, NULL, 10));
	return path[digits] ? path_find(item, path + digits + 1) : item;
}

static bool is_container(const cJSON *value) {
	return cJSON_IsObject(value) || cJSON_IsArray(value);
}

static bool is_list_of_cells(const cJSON *value) {
	return value && cJSON_IsArray(value) && !is_container(value->child);
}

static bool is_list_of_rows(const cJSON *value) {
	return value && cJSON_IsArray(value) && !(value->child && !is_container(value->child));
}

/* Whether it is an object of equally long arrays. */
static bool is_columns(const cJSON *value) {
	const cJSON *member = cJSON_IsObject(value) ? value->child : NULL;
	int length = cJSON_GetArraySize(member);
	while (member && is_list_of_cells(member) && cJSON_GetArraySize(member) == length) {
		if (!(member = member->next)) {
			return true;
		}
	}
	return false;
}

/* Whether the picks name arrays of cells, and nothing else that the object has. */
static bool picks_columns(const cJSON *object, const struct names *picks) {
	bool any = false;
	for (size_t i = 0; i < picks->count; i++) {
		const cJSON *found = path_find(object, picks->items[i]);
		if (found && !is_list_of_cells(found)) {
			return false;
		}
		any |= found != NULL;
	}
	return any;
}

static bool has_any_pick(const cJSON *object, const struct names *picks) {
	for (size_t i = 0; i < picks->count; i++) {
		if (path_find(object, picks->items[i])) {
			return true;
		}
	}
	return false;
}

/* For results.name,results.state: the array that all picks lead through, or NULL. */
static const cJSON *take_shared_start(const cJSON *object, struct names *picks) {
	const char *first = picks->items[0];
	char start[256];
	for (const char *dot = first; (dot = strchr(dot, '.')) && dot - first < (long)sizeof start;
	     dot++) {
		size_t length = dot - first, shared = 0;
		*(char *)mempcpy(start, first, length) = '\0';
		while (shared < picks->count && strncmp(picks->items[shared], first, length + 1) == 0) {
			shared++;
		}
		const cJSON *rows = path_find(object, start);
		if (shared == picks->count && is_list_of_rows(rows)) {
			for (size_t i = 0; i < picks->count; i++) {
				picks->items[i] += length + 1;
			}
			return rows;
		}
	}
	return NULL;
}

/* Counts the tables among an object's members, at any depth, and sets `table` to the last. */
static size_t find_tables(const cJSON *object, const cJSON **table) {
	size_t count = 0;
	for (const cJSON *member = object->child; member; member = member->next) {
		if ((is_list_of_rows(member) && member->child) || is_columns(member)) {
			*table = member;
			count++;
		} else if (cJSON_IsObject(member)) {
			count += find_tables(member, table);
		}
	}
	return count;
}

/* The part of an object that the picks lead to, or NULL if they name its own cells. */
static const cJSON *follow_picks(const cJSON *object, struct names *picks) {
	const cJSON *found = picks->count == 1 ? path_find(object, picks->items[0]) : NULL;
	if (cJSON_IsObject(found) || (is_list_of_rows(found) && found->child)) {
		picks->count = 0;
		return found;
	}
	return picks->count && !has_any_pick(object, picks) ? take_shared_start(object, picks) : NULL;
}

/*
 * The rows inside an object that is not itself a row: the lone array that lsblk -J prints, or for
 * series, which cannot be made of the rest, the only table that it has.
 */
static const cJSON *unwrap(const cJSON *object, const struct names *picks, enum shape shape) {
	const cJSON *only = object->child;
	if (has_any_pick(object, picks)) {
		return NULL;
	}
	if (cJSON_IsArray(only) && !only->next) {
		return only;
	}
	return shape == SHAPE_SERIES && !is_columns(object) && find_tables(object, &only) == 1 ? only
	                                                                                       : NULL;
}

/* Whether pick= can only mean a place in the array itself, as 0.name does in an array of rows. */
static bool picks_by_index(const cJSON *array, const struct names *picks) {
	const char *pick = picks->count ? picks->items[0] : "";
	if (!name_is_number(pick)) {
		return path_find(array, pick) && !path_find(array->child, pick);
	}
	long number = strtol(pick, NULL, 10);
	return number == 0 || (number > 1 && array->child && is_list_of_cells(array));
}

enum row_layout path_find_rows(const cJSON **data, struct names *picks, enum shape shape) {
	for (;;) {
		bool is_array = cJSON_IsArray(*data);
		if (is_array ? !picks_by_index(*data, picks) : !cJSON_IsObject(*data)) {
			return is_array ? ROWS_IN_ITEMS : ROWS_ONE;
		}
		const cJSON *inner = follow_picks(*data, picks);
		if (!inner && (is_array || !(inner = unwrap(*data, picks, shape)))) {
			break;
		}
		*data = inner;
	}
	/* One value may be a list, which shows as its items with commas between them. */
	bool has_columns = names_have_heading(picks) ? picks_columns(*data, picks) : is_columns(*data);
	return has_columns && shape != SHAPE_VALUE ? ROWS_IN_COLUMNS : ROWS_ONE;
}
