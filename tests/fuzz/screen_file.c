/* A screen file's text, through to the commands that it would declare. Nothing is run or opened. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "client/runner/screen/declaration.h"
#include "client/runner/trial.h"
#include "tests/fuzz/client_checks.h"

#define OWNER "/nonexistent/wall.scanout"
#define NOW 1800000000
#define WEEK_SECONDS (7 * 86400 + 3600)

int LLVMFuzzerInitialize(int *count, char ***arguments);

/* Mistakes are reported through this stream, while the sanitizers write to the descriptor. */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
	stderr = fopen("/dev/null", "we");
	return 0;
}

static void check_command(const struct line *line) {
	static const char *const settings[] = {"exec", "on",    "file",    "url",
	                                       "send", "token", "password"};
	cJSON *command = declaration_of_line(line, true);
	require(strcmp(json_string(command, "op"), line->op->name) == 0);
	for (size_t i = 0; i < ARRAY_LENGTH(settings); i++) {
		require(!json_member(command, settings[i]));
	}
	require(line->kind != LINE_OBJECT || strcmp(json_string(command, "id"), line->name) == 0);
	cJSON_Delete(command);
}

/* No source's data may have a say in a command or a path. */
static void check_formula(const struct formula *formula) {
	bool is_local = formula->role == ROLE_SETTING &&
	                (!strcmp(formula->name, "exec") || !strcmp(formula->name, "on") ||
	                 !strcmp(formula->name, "file"));
	for (size_t i = 0; is_local && i < formula->uses.count; i++) {
		const struct line *used = formula->uses.lines[i];
		require(used->kind == LINE_OBJECT || !line_has_source(used));
	}
}

static void check_line(const struct screen_file *file, const struct line *line) {
	require(line->number && file->lines[line->index] == line);
	if (line->op) {
		check_command(line);
	}
	line_for_each_formula(formula, line) {
		check_formula(formula);
	}
	if (line->kind == LINE_AT) {
		time_t latest = schedule_latest(&line->schedule, NOW);
		require(!line_has_setting(line, "exec") && latest <= NOW && latest > NOW - WEEK_SECONDS);
	} else if (line->kind == LINE_OBJECT) {
		require(screen_file_find(file, '=', line->name) == line);
	}
}

static bool may_include(const uint8_t *data, size_t bytes) {
	struct script script;
	struct script_line line;
	struct fault fault;
	bool found = false, valid = script_init(&script, (const char *)data, bytes, &fault);
	while (valid && !found && script_next(&script, &line, &fault) && line.count) {
		found = strcasecmp(line.words[0], "include") == 0;
	}
	script_finish(&script);
	return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	static const struct screen_file_options options = {"wall", OWNER, OWNER};
	if (may_include(data, bytes)) {
		return 0;
	}
	struct screen_file *file = screen_file_parse(&options, (const char *)data, bytes);
	if (!file->mistakes) {
		file_for_each_line(line, file) {
			check_line(file, line);
		}
		struct trial trial;
		trial_init(&trial, file);
		trial_finish(&trial);
	}
	screen_file_destroy(file);
	return 0;
}
