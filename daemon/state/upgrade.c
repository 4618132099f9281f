#include "state/upgrade.h"

#include <string.h>

#include "protocol/json.h"
#include "scene/declaration.h"

#define OUTLINE "stroke", "thickness", "cap", "join", "dash"
#define NUMBERS "unit", "min", "max", "warn", "crit", "decimals", "si"

/* Up to format 2, these fields were accepted and saved, and did nothing. */
static const struct {
	const char *op, *fields[8];
} ignored[] = {
	{"fill", {OUTLINE}},  {"mesh", {"cap", "join", "dash"}},
	{"image", {"color"}}, {"video", {"color"}},
	{"log", {NUMBERS}},   {"table", {NUMBERS}},
	{"clock", {NUMBERS}}, {"button", {"min", "max"}},
};

static void upgrade_command(cJSON *command) {
	const char *op = json_string(command, "op");
	for (size_t i = 0; op && i < ARRAY_LENGTH(ignored); i++) {
		for (const char *const *name = ignored[i].fields; !strcmp(op, ignored[i].op) && *name;
		     name++) {
			cJSON_DeleteItemFromObjectCaseSensitive(command, *name);
		}
	}
	/* A chart's samples always had `times`, which did not give it a time axis then. */
	if (op && strcmp(op, "chart") == 0 && json_member(command, "times") &&
	    !json_member(command, "window")) {
		cJSON_AddFalseToObject(command, "timed");
	}
}

/* Format 2 kept the checksums of --scene alone. It had one of the op, which only the canvas needs.
 */
static void upgrade_baseline(cJSON *line, const char *key) {
	cJSON_AddStringToObject(line, "declared", key);
	cJSON_AddStringToObject(line, "owner", OWNER_SCENE_FILE);
	if (strcmp(key, SUBJECT_CANVAS) != 0) {
		cJSON_DeleteItemFromObjectCaseSensitive(json_member(line, "fields"), "op");
	}
}

void upgrade_line(cJSON *line, int format) {
	if (format >= 3) {
		return;
	}
	upgrade_command(json_member(line, "command"));
	upgrade_command(json_member(json_member(line, "canvas"), "base"));
	if (json_string(line, "baseline")) {
		upgrade_baseline(line, json_string(line, "baseline"));
	}
}
