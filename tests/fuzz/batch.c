/* A batch's text, through to checked commands. The files that it names are not opened. */

#include <string.h>

#include "client/command/command.h"
#include "client/command/script.h"
#include "tests/fuzz/client_checks.h"

static void build(struct script_line line) {
	struct command command;
	struct buffer written = {0};
	struct fault fault;
	if (command_parse(&command, line.words, line.count, &fault) &&
	    command_write(&command, &written, &fault)) {
		cJSON *json = require_json(&written);
		/* No word may turn the command into another. */
		require(strcmp(json_string(json, "op"), command.op->name) == 0);
		require(cJSON_GetArraySize(json) <= line.count);
		cJSON_Delete(json);
		json_check_command(written.data, written.length, &fault);
	}
	buffer_finish(&written);
	command_finish(&command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
	struct script script;
	struct script_line line;
	struct fault fault;
	if (script_init(&script, (const char *)data, bytes, &fault)) {
		for (unsigned long last = 0; script_next(&script, &line, &fault) && line.count;
		     last = line.number) {
			require(line.number > last);
			build(line);
		}
	}
	script_finish(&script);
	return 0;
}
