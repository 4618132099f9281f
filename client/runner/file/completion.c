#include "client/runner/file/completion.h"

#include <stdlib.h>
#include <string.h>

#include "client/command/command.h"
#include "client/runner/base/memory.h"
#include "client/runner/file/settings.h"
#include "client/runner/sources/source.h"
#include "protocol/decode.h"

/* Drawings with no id stand in for the canvas, which is below every object. */
#define DRAWING_Z (-1000000)

/* Gives the line a field, unless it has that one or its op does not. Takes over `value`. */
static void add_default(struct line *line, const char *name, cJSON *value) {
	if (!line_has_field(line, name) && command_field(line->op, name)) {
		json_set(line->fields, name, value);
	} else {
		cJSON_Delete(value);
	}
}

static bool asks_to_be_tile(const struct line *line) {
	return line_has_field(line, "group") || line_has_field(line, "tile");
}

/* The id differs from file to file, so that two files can share a screen. */
static void name_drawing(struct line *line, const char *owner, int number) {
	char *id = text_format("drawing-%08x-%d", text_hash(HASH_START, owner), number);
	add_default(line, "id", cJSON_CreateString(id));
	if (!asks_to_be_tile(line)) {
		add_default(line, "z", cJSON_CreateNumber(DRAWING_Z + number));
	}
	free(id);
}

static char *setting_key(const struct line *line) {
	const char *name = line_identity_field(line);
	const cJSON *which = name ? json_member(line->fields, name) : NULL;
	char *text = which ? cJSON_PrintUnformatted(which) : NULL;
	char *key = text_format("%s %s", line->op->name, text ? text : "");
	free(text);
	return key;
}

bool line_identify(struct line *line, const char *owner, int *drawings, struct fault *fault) {
	const struct op *op = line->op;
	if (!op) {
		return true;
	}
	if (op->flags & OP_IS_OBJECT && !json_member(line->fields, "id")) {
		if (op_requires(op, F_ID) || line_formula(line, ROLE_EACH, NULL)) {
			return fault_at(fault, 0, "%s needs id", op->name);
		}
		if (line->kind != LINE_OBJECT) {
			return fault_at(fault, 0,
			                "give this %s an id, by which another line can change or remove it",
			                op->name);
		}
		name_drawing(line, owner, ++*drawings);
	}
	const char *id = op == &ops[OP_PAGE] ? NULL : json_string(line->fields, "id");
	line->key = id ? text_format("=%s", id) : setting_key(line);
	line->name = id ? line->key + 1 : NULL;
	return true;
}

static const cJSON *find_server(const void *file, const char *name) {
	const struct line *server = screen_file_find(file, '@', name);
	return server ? server->settings : NULL;
}

/* An address that a server line computes is known only when the file runs, and is left out. */
static cJSON *resolve_constants(const struct screen_file *file, const struct line *line,
                                const char *address, struct fault *fault) {
	cJSON *settings = cJSON_Duplicate(line->settings, true);
	char *name = settings_server_name(settings, address);
	const cJSON *server = name ? find_server(file, name) : NULL;
	free(name);
	if (server && !json_member(server, "url")) {
		cJSON_DeleteItemFromObjectCaseSensitive(settings, address);
		cJSON_DeleteItemFromObjectCaseSensitive(settings, "queries");
	}
	if (!settings_resolve(settings, line, address, find_server, file, fault)) {
		cJSON_Delete(settings);
		return NULL;
	}
	return settings;
}

static bool check_action(const struct screen_file *file, const struct line *line,
                         struct fault *fault) {
	cJSON *settings = resolve_constants(file, line, "send", fault);
	struct url url = {0};
	const char *address = json_string(settings, "send");
	bool valid = settings && (!address || url_parse(&url, address, fault));
	if (valid && url_is_mqtt(&url) && (strlen(url.path) < 2 || strpbrk(url.path, "+#"))) {
		valid = fault_at(fault, 0, "send= needs a topic with no wildcard");
	}
	url_finish(&url);
	cJSON_Delete(settings);
	return valid;
}

/* Sets `patience` as far as the line's constants tell it. */
static bool check_source(const struct screen_file *file, const struct line *line, double *patience,
                         struct fault *fault) {
	cJSON *settings = resolve_constants(file, line, "url", fault);
	if (settings && line->op && line->op->payload == F_DATA) {
		cJSON_AddTrueToObject(settings, "picture");
	}
	const struct source_type *type =
		settings ? source_type_for(settings, line->op ? line->op->name : NULL) : NULL;
	bool valid = settings && (!type || !type->check || type->check(settings, fault));
	if (valid && type && !type->may_rest) {
		*patience = source_patience(type, settings);
	}
	cJSON_Delete(settings);
	return valid;
}

static bool check_server(const struct line *line, struct fault *fault) {
	const char *address = json_string(line->settings, "url");
	struct url url = {0};
	bool valid = !address || url_parse(&url, address, fault);
	url_finish(&url);
	return valid;
}

static bool check_fields(const struct line *line, struct fault *fault) {
	const struct op *op = line->op;
	struct buffer record = {0};
	struct error error;
	bool may_lack_fields = line->kind == LINE_AT || line->kind == LINE_WHEN;
	/* The decoder insists on the required fields of all but objects, and some may come later. */
	bool valid = record_decode(&record, line->fields, &error) ||
	             error.code == ERROR_MISSING_FIELD || fault_at(fault, 0, "%s", error.message);
	buffer_finish(&record);
	for (const uint16_t *field = op->required; valid && field && *field; field++) {
		valid = line_has_field(line, fields[*field].name) ||
		        (*field == op->payload && line_binds_data(line)) ||
		        (may_lack_fields && op->flags & OP_IS_OBJECT) ||
		        fault_at(fault, 0, "%s needs %s", op->name, fields[*field].name);
	}
	return valid;
}

static unsigned hash_formula(unsigned hash, const struct formula *formula) {
	for (size_t i = 0; i < formula->uses.count; i++) {
		const struct line *used = formula->uses.lines[i];
		hash = hash * 31 + (used->kind == LINE_OBJECT ? 0 : used->mark);
	}
	return text_hash(text_hash(hash, formula->name), formula->text);
}

static bool bears_on_data(const char *name) {
	const struct setting *setting = setting_find(name);
	return !(setting && setting->flags & (SETTING_ACCESS | SETTING_TIMING)) &&
	       strcmp(name, "on") != 0 && strcmp(name, "send") != 0;
}

/* A sum, so that the order of the words does not matter. */
static unsigned find_mark(const struct screen_file *file, const struct line *line) {
	unsigned mark = 0;
	const cJSON *setting;
	cJSON_ArrayForEach(setting, line->settings) {
		char *text = cJSON_PrintUnformatted(setting);
		mark += bears_on_data(setting->string)
		            ? text_hash(text_hash(HASH_START, setting->string), text)
		            : 0;
		free(text);
	}
	line_for_each_formula(formula, line) {
		if (formula->role == ROLE_FROM || formula_is_value(formula) ||
		    (formula->role == ROLE_SETTING && bears_on_data(formula->name))) {
			mark += hash_formula(HASH_START, formula);
		}
	}
	/* These fields have a say in how the data is read, as a picture's size has in its conversion.
	 */
	static const char *const readers[] = {"columns", "w", "h", "fit"};
	for (size_t i = 0; line->op && i < (line->op->payload == F_DATA ? ARRAY_LENGTH(readers) : 1);
	     i++) {
		char *text = cJSON_PrintUnformatted(json_member(line->fields, readers[i]));
		mark += text ? text_hash(HASH_START + i, text) : 0;
		free(text);
	}
	char *name = settings_server_name(line->settings, "url");
	const struct line *server =
		name && line->kind != LINE_SERVER ? screen_file_find(file, '@', name) : NULL;
	free(name);
	return mark + (server ? server->mark : 0);
}

/* A tile is as old as its oldest source, so a ttl would be unfair to one that also has a silent
 * one. */
static void add_expiry(struct line *line, const double *patience) {
	double longest = patience[line->index];
	bool all_repeat = !line_has_source(line) || longest;
	for (size_t i = 0; i < line->origins.count; i++) {
		const struct line *origin = line->origins.lines[i];
		longest = MAX(longest, patience[origin->index]);
		all_repeat &= !line_has_source(origin) || patience[origin->index];
	}

	line->has_own_ttl = line_has_field(line, "ttl");
	line->has_default_ttl = !line->has_own_ttl && longest && all_repeat && line_is_fed(line);
	if (line->has_default_ttl) {
		add_default(line, "ttl", cJSON_CreateNumber(longest));
	}
	if (line_is_fed(line) && !(line->op->flags & OP_IS_WIDGET) && (!line->has_own_ttl || longest)) {
		add_default(line, "expire", cJSON_CreateString("stale"));
	}
}

/*
 * Objects of one z stack in the order that they were made, so a background that is added at the top
 * of a running file would cover the rest. Where objects can overlap, each gets a z from its rank,
 * just below the default, so that other scripts still draw on top.
 */
static void add_ranks(struct screen_file *file) {
	bool overlaps = false;
	file_for_each_line(line, file) {
		overlaps |=
			line->kind == LINE_OBJECT &&
			(!(op_requires(line->op, F_ID) || asks_to_be_tile(line)) || line_has_field(line, "x"));
	}
	int rank = 0;
	file_for_each_line(line, file) {
		if (line->kind == LINE_OBJECT ||
		    (line->kind == LINE_SETTING && line->op == &ops[OP_PAGE])) {
			add_default(line, "order", cJSON_CreateNumber(++rank));
		}
		if (line->kind == LINE_OBJECT && overlaps) {
			add_default(line, "z", cJSON_CreateNumber((rank - 100000) / 100000.0));
		}
	}
}

void lines_complete(struct screen_file *file) {
	double *patience = memory_allocate(file->line_count * sizeof *patience);
	for (size_t i = 0; i < file->definitions.count; i++) {
		struct line *line = file->lines[file->definitions.lines[i]->index];
		line->mark = find_mark(file, line);
	}
	file_for_each_line(line, file) {
		struct fault fault;
		line->mark = find_mark(file, line);
		if ((line->kind == LINE_SERVER && !check_server(line, &fault)) ||
		    (line_has_source(line) && !check_source(file, line, &patience[line->index], &fault)) ||
		    (line_has_action(line) && !check_action(file, line, &fault)) ||
		    (line->op && !check_fields(line, &fault))) {
			screen_file_refuse(file, line, fault.message);
		}
	}
	file_for_each_line(line, file) {
		if (line->kind == LINE_OBJECT) {
			add_expiry(line, patience);
		}
	}
	add_ranks(file);
	free(patience);
}
