#include "client/run/line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/json_text.h"
#include "client/video.h"
#include "protocol/decode.h"
#include "protocol/number.h"
#include "protocol/words.h"

#define MIN_EVERY_SECONDS 0.1
#define MIN_TIMEOUT_SECONDS 10
#define MAX_DURATION_SECONDS (366 * 86400.0)
/* Drawings with no id stand in for the canvas, which is below every object. */
#define DRAWING_Z (-1000000)

/* The FIELD=VALUE words that are for this program. Each is NULL when it is not given. */
struct settings {
	const char *exec, *every, *timeout, *on, *file;
};

static void add_word(struct buffer *words, const char *word) {
	buffer_append(words, word, strlen(word) + 1);
}

static const char **find_setting(struct settings *settings, const char *name) {
	return strcmp(name, "exec") == 0      ? &settings->exec
	       : strcmp(name, "every") == 0   ? &settings->every
	       : strcmp(name, "timeout") == 0 ? &settings->timeout
	       : strcmp(name, "on") == 0      ? &settings->on
	       : strcmp(name, "file") == 0    ? &settings->file
	                                      : NULL;
}

/* The op's own fields would be the only ones offered for a misspelt setting. */
static bool check_spelling(const char *name, struct fault *fault) {
	static const char *const names[] = {"exec", "every", "timeout"};
	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		suggestion_offer(&suggestion, names[i]);
	}
	return !suggestion.best ||
	       fault_at(fault, 0, "there is no field \"%s\"%s", name, suggestion_text(&suggestion, ""));
}

static bool take_word(struct entry *entry, struct settings *settings, const char *word,
                      struct fault *fault) {
	char name[48];
	size_t length = strcspn(word, "=");
	snprintf(name, sizeof name, "%.*s", (int)MIN(strcspn(word, ":="), sizeof name - 1), word);
	const char **setting =
		word[length] && length == strlen(name) ? find_setting(settings, name) : NULL;
	if (setting) {
		if (*setting) {
			return fault_at(fault, 0, "%s is given twice", name);
		}
		*setting = word + length + 1;
		return *words_skip_space(*setting) || fault_at(fault, 0, "%s= is empty", name);
	}
	if (!word[length] && (settings->exec || settings->on)) {
		return fault_at(fault, 0,
		                "\"%.40s\" is not FIELD=VALUE; a command with spaces needs quotes", word);
	}
	add_word(&entry->words, word);
	enum field_id field = command_field(entry->op, name);
	if (!word[length] || strchr(name, '.') || (field && field != F_HEADINGS && field != F_SERIES)) {
		return true;
	}
	add_word(&entry->reading, word);
	entry->has_options |= !field;
	return field || check_spelling(name, fault);
}

static bool take_duration(double *seconds, const char *name, const char *text,
                          struct fault *fault) {
	return !text ||
	       (number_parse(text, duration_units, seconds, NULL) && *seconds >= MIN_EVERY_SECONDS &&
	        *seconds <= MAX_DURATION_SECONDS) ||
	       fault_at(fault, 0, "%s needs a duration from 100ms to 366d, such as 5s, got \"%.40s\"",
	                name, text);
}

static bool copy_text(char **copy, const char *text) {
	return !text || (*copy = strdup(text));
}

static bool resolve_file(struct entry *entry, const char *folder, const char *path) {
	bool is_video = entry->op == &ops[OP_VIDEO];
	char **resolved = is_video ? &entry->video : &entry->file;
	if (!path || *path == '/' || (is_video && video_source_is_url(path))) {
		return copy_text(resolved, path);
	}
	if (asprintf(resolved, "%s/%s", folder, path) < 0) {
		*resolved = NULL;
	}
	return *resolved;
}

static bool check_settings(const struct entry *entry, const struct settings *settings,
                           struct fault *fault) {
	const struct op *op = entry->op;
	if (entry->kind == ENTRY_AT && (settings->exec || settings->on || settings->every)) {
		return fault_at(fault, 0, "at runs an op once, so it takes no exec=, every= or on=");
	}
	if (settings->exec && settings->file) {
		return fault_at(fault, 0, "give exec= or file=, but not both");
	}
	if (settings->every && !settings->exec && !settings->file) {
		return fault_at(fault, 0, "every= needs exec= or file=");
	}
	if (settings->timeout && !settings->on && !(settings->exec && settings->every)) {
		return fault_at(fault, 0, "timeout= needs on=, or exec= with every=");
	}
	if (settings->on && !(op->flags & OP_IS_OBJECT)) {
		return fault_at(fault, 0, "%s cannot be touched, so it takes no on=", op->name);
	}
	if (settings->file && strcmp(settings->file, "-") == 0) {
		return fault_at(fault, 0, "a screen file has no standard input: use exec=");
	}
	if (settings->file && op == &ops[OP_VIDEO]) {
		return (entry->kind == ENTRY_OBJECT && !settings->every) ||
		       fault_at(fault, 0,
		                "a video plays all the time, so it takes no every= and no at; show and "
		                "hide it with set");
	}
	if (settings->file && !op->payload) {
		return fault_at(fault, 0, "%s takes no file", op->name);
	}
	if (settings->exec && !op->payload && (!command_fed_field(op) || entry->kind != ENTRY_OBJECT)) {
		return fault_at(fault, 0, "%s has no value for exec= to supply", op->name);
	}
	if (settings->exec && !settings->every && (!command_fed_field(op) || entry->has_options)) {
		return fault_at(fault, 0,
		                "this %s reads a command's whole output: add every=, as in every=1m",
		                op->name);
	}
	return true;
}

static bool take_settings(struct entry *entry, const struct settings *settings, const char *folder,
                          struct fault *fault) {
	if (!check_settings(entry, settings, fault) ||
	    !take_duration(&entry->every_seconds, "every", settings->every, fault) ||
	    !take_duration(&entry->timeout_seconds, "timeout", settings->timeout, fault)) {
		return false;
	}
	if ((settings->exec || settings->file) && entry->op->payload) {
		add_word(&entry->words, "file=-");
	}
	return (copy_text(&entry->exec, settings->exec) && copy_text(&entry->on, settings->on) &&
	        resolve_file(entry, folder, settings->file)) ||
	       fault_no_memory(fault);
}

static bool check_op(struct entry *entry, struct fault *fault) {
	const struct op *op = entry->op;
	bool scheduled = entry->kind == ENTRY_AT;
	switch (op - ops) {
	case OP_THEME:
	case OP_SHOW:
	case OP_DISPLAY:
	case OP_LOAD:
		entry->kind = scheduled ? ENTRY_AT : ENTRY_SETTING;
		return true;
	case OP_CLEAR:
		return fault_at(fault, 0,
		                "leave out clear: what the file no longer has goes by itself, and "
		                "fill paints a background");
	case OP_SET:
	case OP_REMOVE:
		return scheduled ||
		       fault_at(fault, 0, "%s goes only after at HH:MM: change the object's own line",
		                op->name);
	default:
		return op->flags & OP_IS_OBJECT ||
		       fault_at(fault, 0, "%s has no place in a screen file", op->name);
	}
}

static bool check_payload(const struct entry *entry, const struct command *command,
                          struct fault *fault) {
	const enum field_id supplied[] = {entry->op->payload, command_fed_field(entry->op)};
	if (command->query) {
		return fault_at(fault, 0, "\"%.40s\" is not FIELD=VALUE", command->query);
	}
	for (size_t i = 0; entry_has_source(entry) && i < ARRAY_LENGTH(supplied); i++) {
		if (supplied[i] && command->given[supplied[i]]) {
			return fault_at(fault, 0, "%s= supplies %s, so give only one of them",
			                entry->exec ? "exec" : "file", fields[supplied[i]].name);
		}
	}
	return true;
}

static bool read_fields(struct entry *entry, struct fault *fault) {
	struct command command;
	bool valid = entry_open_command(entry, &command, fault) &&
	             check_payload(entry, &command, fault) && command_close(&command, fault) &&
	             (entry->fields = json_read(command.json.data, command.json.length, fault));
	command_finish(&command);
	return valid;
}

static bool check_fields(const struct entry *entry, struct fault *fault) {
	const struct op *op = entry->op;
	cJSON *complete = cJSON_Duplicate(entry->fields, true);
	/* The decoder asks for required fields only where there is no object that may have them. */
	if (entry_has_source(entry) && op == &ops[OP_LOAD]) {
		cJSON_AddStringToObject(complete, fields[op->payload].name, "AAAA");
	}
	struct buffer record = {0};
	struct error error;
	bool valid = complete ? record_decode(&record, complete, &error) ||
	                            fault_at(fault, 0, "%s", error.message)
	                      : fault_no_memory(fault);
	for (const uint16_t *field = op->required; valid && field && *field; field++) {
		bool comes_later = *field != F_ID && (entry->kind == ENTRY_AT ||
		                                      (*field == op->payload && entry_has_source(entry)));
		valid = comes_later || record_find(record_in(&record), *field) ||
		        fault_at(fault, 0, "%s needs %s", op->name, fields[*field].name);
	}
	buffer_finish(&record);
	cJSON_Delete(complete);
	return valid;
}

bool line_add_default(struct entry *entry, const char *name, const char *value) {
	if (json_member(entry->fields, name) || !command_field(entry->op, name)) {
		return true;
	}
	buffer_append_text(&entry->words, name);
	buffer_append_text(&entry->words, "=");
	add_word(&entry->words, value);
	return cJSON_AddStringToObject(entry->fields, name, value) && !entry->words.failed;
}

static bool add_number(struct entry *entry, const char *name, double number) {
	char text[NUMBER_TEXT_BYTES];
	return line_add_default(entry, name, number_format(text, number));
}

/* The id differs from file to file, so that two files can share a screen. */
static bool name_drawing(struct entry *entry, struct line_context *context) {
	uint32_t hash = 2166136261; /* FNV-1a. */
	for (const char *at = context->file->owner; *at; at++) {
		hash = (hash ^ (unsigned char)*at) * 16777619;
	}
	char id[48];
	snprintf(id, sizeof id, "drawing-%08x-%d", hash, ++context->drawings);
	bool is_tile = json_member(entry->fields, "group") || json_member(entry->fields, "tile");
	return line_add_default(entry, "id", id) &&
	       (is_tile || add_number(entry, "z", DRAWING_Z + context->drawings));
}

static bool add_expiry(struct entry *entry) {
	if (entry->video) {
		return line_add_default(entry, "ttl", VIDEO_TTL) &&
		       line_add_default(entry, "expire", "stale");
	}
	double every = entry->every_seconds;
	bool is_slide_show = entry->file && entry->op->payload == F_DATA;
	if (!every || is_slide_show) {
		return true;
	}
	double longest_run = entry->exec ? entry->timeout_seconds : 0;
	return add_number(entry, "ttl", (long)MAX(3 * every, every + longest_run + 2)) &&
	       (entry->op->flags & OP_IS_WIDGET || line_add_default(entry, "expire", "stale"));
}

static bool lacks_id(const struct entry *entry) {
	return entry->op->flags & OP_IS_OBJECT && !op_requires(entry->op, F_ID) &&
	       !json_member(entry->fields, "id");
}

static bool add_defaults(struct entry *entry, struct line_context *context) {
	const struct op *op = entry->op;
	if (entry->exec && entry->every_seconds && !entry->timeout_seconds) {
		entry->timeout_seconds = MAX(entry->every_seconds, MIN_TIMEOUT_SECONDS);
	}
	if (op == &ops[OP_SET] || op == &ops[OP_REMOVE]) {
		return true;
	}
	return (!lacks_id(entry) || name_drawing(entry, context)) &&
	       line_add_default(entry, "owner", context->file->owner) &&
	       (entry->kind != ENTRY_OBJECT ||
	        (add_number(entry, "order", ++context->rank) && add_expiry(entry)));
}

static bool check_names(const struct entry *entry, struct fault *fault) {
	const cJSON *id = json_member(entry->fields, "id");
	const cJSON *name = entry->op == &ops[OP_LOAD] ? json_member(entry->fields, "name") : NULL;
	if (json_member(entry->fields, "owner") && entry->op != &ops[OP_REMOVE]) {
		return fault_at(fault, 0, "leave out owner, which is always the file's path");
	}
	if (entry->kind == ENTRY_AT && lacks_id(entry)) {
		return fault_at(fault, 0,
		                "give this %s an id, by which another at line can change or remove it",
		                entry->op->name);
	}
	return ((!id || cJSON_IsString(id)) && (!name || cJSON_IsString(name))) ||
	       fault_at(fault, 0, "write %s= here, and not :=", name ? "name" : "id");
}

static bool parse_op(struct entry *entry, struct line_context *context, char **words, int count,
                     struct fault *fault) {
	/* So that lines can be pasted from a script. */
	int first = count > 1 && strcmp(words[0], "scanout") == 0;
	struct error error;
	if (!(entry->op = op_find(words[first], &error))) {
		return fault_at(fault, 0, "%s", error.message);
	}
	add_word(&entry->words, entry->op->name);
	struct settings settings = {0};
	bool valid = check_op(entry, fault);
	for (int i = first + 1; valid && i < count; i++) {
		valid = take_word(entry, &settings, words[i], fault);
	}
	return valid && take_settings(entry, &settings, context->file->folder, fault) &&
	       read_fields(entry, fault) && check_names(entry, fault) &&
	       ((add_defaults(entry, context) && entry_make_key(entry)) || fault_no_memory(fault)) &&
	       check_fields(entry, fault);
}

static bool parse_at(struct entry *entry, struct line_context *context, struct script_line line,
                     struct fault *fault) {
	entry->kind = ENTRY_AT;
	if (line.count > 1 && !schedule_parse_time(&entry->schedule, line.words[1], fault)) {
		return false;
	}
	int first = 2 + (line.count > 2 && schedule_parse_days(&entry->schedule, line.words[2]));
	if (line.count <= first) {
		return fault_at(fault, 0, "at needs a time and an op, as in at 20:00 display power=false");
	}
	struct error error;
	const char *word = line.words[first];
	if (strcmp(word, "scanout") != 0 && !op_find(word, &error)) {
		return fault_at(fault, 0, "%.200s; days are written as in mon-fri or sat,sun",
		                error.message);
	}
	return parse_op(entry, context, line.words + first, line.count - first, fault);
}

/* One word is the command, in quotes or not. Several go to the shell as they were typed. */
static bool parse_every(struct entry *entry, struct script_line line, const char *source,
                        struct fault *fault) {
	entry->kind = ENTRY_EVERY;
	if (line.count < 3 || !*words_skip_space(line.words[2])) {
		return fault_at(fault, 0,
		                "every needs a duration and a command, as in every 10m ./forecast.sh");
	}
	if (!take_duration(&entry->every_seconds, "every", line.words[1], fault)) {
		return false;
	}
	entry->timeout_seconds = MAX(entry->every_seconds, MIN_TIMEOUT_SECONDS);
	entry->exec =
		strdup(line.count == 3 ? line.words[2] : source + (line.words[2] - line.words[0]));
	return entry->exec || fault_no_memory(fault);
}

bool line_parse(struct entry *entry, struct line_context *context, struct script_line line,
                const char *source, struct fault *fault) {
	*entry = (struct entry){.kind = ENTRY_OBJECT, .line = line.number};
	if (strcasecmp(line.words[0], "at") == 0) {
		return parse_at(entry, context, line, fault);
	}
	if (strcasecmp(line.words[0], "every") == 0) {
		return parse_every(entry, line, source, fault);
	}
	return parse_op(entry, context, line.words, line.count, fault);
}
