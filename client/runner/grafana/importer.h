#pragma once

#include "client/runner/base/memory.h"
#include "client/runner/grafana/import.h"
#include "protocol/json.h"

/* What the parts of the importer share. */

#define MAX_DASHBOARD_BYTES (8 << 20)
#define MAX_SCREEN_BYTES (4 << 20)
#define MAX_PANELS 1000
#define MAX_VARIABLES 100
#define MAX_QUERIES 64    /* Of one panel. */
#define MAX_OVERRIDES 256 /* Of one panel. */

struct variable {
	const cJSON *json;
	const char *name; /* In the screen file, which may differ from its name in the dashboard. */
	enum {
		VARIABLE_UNWRITTEN,
		VARIABLE_BEING_WRITTEN,
		VARIABLE_WRITTEN,
		VARIABLE_LOST
	} state;
	const char *builtin; /* Such as $__interval, if it is only another name for that. */
	const char *literal; /* Its text, if it has no line: the name of a data source. */
	const char *options; /* A jq expression for all the values that it offers. */
	const char *copy;    /* Within a repeat, the variable that holds this copy's value. */
};

/* The ways in which a dashboard can name a data source. */
enum naming {
	NAMED_BY_UID,
	NAMED_BY_NAME,
	NAMED_BY_VARIABLE,
	NAMED_BY_INPUT,
	NAMING_COUNT
};

struct importer {
	cJSON *dashboard;
	struct buffer *text, *notes;
	struct buffer kept; /* Pointers to the texts that last as long as the importer. */

	const char *window, *every; /* `every` is NULL for the default. */
	double window_seconds;
	struct variable variables[MAX_VARIABLES];
	size_t variable_count;
	const char *servers[NAMING_COUNT]; /* The data source that the user's server stands for. */
	bool has_filters;                  /* An ad hoc filter changes every query. */

	size_t library_bytes; /* Of the library panels that have been copied to their places. */

	const char *subject; /* What a note is about, such as a panel. */
	const char *refusal; /* Why the subject cannot be carried over, or NULL. */
};

/* Formats a text that lasts as long as the importer. */
const char *importer_format(struct importer *importer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for the bytes of a buffer, which is left empty. */
const char *importer_keep(struct importer *importer, struct buffer *text);

/* Tells of something that is left out, in a comment and in the notes. */
void importer_note(struct importer *importer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Names what keeps the subject from being carried over at all. Returns false. */
bool importer_refuse(struct importer *importer, const char *format, ...) PRINTF_LIKE(2, 3);

/* The member at a path such as "options.legend.calcs", or NULL. */
cJSON *json_at(const cJSON *json, const char *path);

/* The string at a path, or "". */
const char *text_at(const cJSON *json, const char *path);
bool text_at_is(const cJSON *json, const char *path, const char *text);

/* The number at a path, which older dashboards write as a string, or NAN. */
double number_at(const cJSON *json, const char *path);

/* Sets the member at a path, and makes the objects on the way. Takes over `value`, or NULL. */
void json_set_at(cJSON *json, const char *path, cJSON *value);

/* Declares `item`, and visits the items of the array at a path, if there is one. */
#define for_each_at(item, json, path) \
	for (cJSON * (item) = json_first_at(json, path); (item); (item) = (item)->next)
cJSON *json_first_at(const cJSON *json, const char *path);

/* Whether the text is one of the words in a list with a space between each two. */
bool is_one_of(const char *text, const char *words);
