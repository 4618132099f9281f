/* A screen file's text, through to the commands that it would send. Nothing is run or opened. */

#include <stdio.h>
#include <string.h>

#include "client/runner/screen_file.h"
#include "tests/fuzz/client_checks.h"

#define OWNER "/etc/scanout/wall.scanout"
#define NOW 1800000000
#define WEEK_SECONDS (7 * 86400 + 3600)

int LLVMFuzzerInitialize(int *count, char ***arguments);

/* Mistakes are reported through this stream, while the sanitizers write to the descriptor. */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
	stderr = fopen("/dev/null", "we");
	return 0;
}

static void check_command(const struct entry *entry) {
	struct command command;
	struct fault fault;
	require(entry_open_command(entry, &command, &fault) && command_close(&command, &fault));
	cJSON *json = require_json(&command.json);
	require(strcmp(json_string(json, "op"), entry->op->name) == 0);
	require(!json_member(json, "exec") && !json_member(json, "on") && !json_member(json, "file"));
	if (entry->kind == ENTRY_OBJECT) {
		require(strcmp(json_string(json, "id"), entry_id(entry)) == 0);
		require(strcmp(json_string(json, "owner"), OWNER) == 0);
	}
	cJSON_Delete(json);
	command_finish(&command);
}

static void check_entry(const struct screen_file *file, const struct entry *entry) {
	require(entry->line && entry_equal(entry, entry));
	if (entry->kind == ENTRY_EVERY) {
		require(entry->exec && entry->every_seconds > 0 && entry->timeout_seconds > 0);
		return;
	}
	check_command(entry);
	if (entry->kind == ENTRY_AT) {
		time_t latest = schedule_latest(&entry->schedule, NOW);
		require(!entry->exec && latest <= NOW && latest > NOW - WEEK_SECONDS);
	} else {
		require(entry_list_find(&file->entries, entry->key) == entry);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	struct screen_file file = {.name = "wall", .owner = OWNER, .folder = strdup("/etc/scanout")};
	if (screen_file_parse(&file, (const char *)data, bytes)) {
		entry_list_for_each(entry, &file.entries) {
			check_entry(&file, entry);
		}
	}
	screen_file_finish(&file);
	return 0;
}
