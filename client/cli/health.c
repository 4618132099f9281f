/* scanout health: what `info` says, as a verdict for a monitoring system. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/cli/cli.h"
#include "client/connection/reply.h"
#include "protocol/json.h"
#include "protocol/utf8.h"

static bool is_true(const cJSON *object, const char *name) {
	return cJSON_IsTrue(json_member(object, name));
}

/* NULL unless the last save failed. */
static char *save_error(const cJSON *info) {
	return json_string(json_member(info, "save"), "error");
}

static void print_object_fault(const cJSON *fault) {
	char *kind = json_string(fault, "kind"), *id = json_string(fault, "id");
	char *text = json_string(fault, "text");
	if (!kind || !id) {
		return;
	}
	utf8_make_printable(id);
	printf("%s: %s", strcmp(kind, "empty") == 0 ? "no data" : kind, id);
	if (text) {
		utf8_make_printable(text);
		printf(": %s", text);
	}
	putchar('\n');
}

/* The daemon lists only the first of very many. */
static int print_object_faults(const cJSON *info) {
	int listed = 0;
	const cJSON *fault;
	cJSON_ArrayForEach(fault, json_member(info, "faults")) {
		print_object_fault(fault);
		listed++;
	}
	double more = json_number(json_member(info, "stats"), "faults") - listed;
	if (more > 0) {
		printf("and %.0f more\n", more);
	}
	return listed;
}

static int print_faults(const cJSON *info) {
	int faults = 0;
	const cJSON *screen;
	cJSON_ArrayForEach(screen, json_member(info, "screens")) {
		if (!is_true(screen, "connected")) {
			printf("no display: screen %.0f is not connected\n", json_number(screen, "screen"));
			faults++;
		}
	}
	if (save_error(info)) {
		utf8_make_printable(save_error(info));
		printf("failing saves: %s\n", save_error(info));
		faults++;
	}
	double stale = json_number(json_member(info, "stats"), "stale");
	if (stale > 0) {
		printf("stale values: %.0f %s not renewed in time\n", stale,
		       stale == 1 ? "object was" : "objects were");
		faults++;
	}
	return faults + print_object_faults(info);
}

static void print_head(const char *name, const char *help) {
	bool is_counter = strstr(name, "_total");
	printf("# HELP scanout_%s %s\n# TYPE scanout_%s %s\n", name, help, name,
	       is_counter ? "counter" : "gauge");
}

/* One that the daemon has no value for yet is left out. */
static void print_metric(const char *name, const char *help, double value) {
	if (!isnan(value)) {
		print_head(name, help);
		printf("scanout_%s %.15g\n", name, value);
	}
}

static void print_for_screens(const cJSON *info, const char *name, const char *member,
                              const char *help) {
	print_head(name, help);
	const cJSON *screen;
	cJSON_ArrayForEach(screen, json_member(info, "screens")) {
		const cJSON *value = json_member(screen, member);
		if (cJSON_IsBool(value) || cJSON_IsNumber(value)) {
			printf("scanout_%s{screen=\"%.0f\"} %.15g\n", name, json_number(screen, "screen"),
			       cJSON_IsBool(value) ? cJSON_IsTrue(value) : value->valuedouble);
		}
	}
}

static void print_metrics(const cJSON *info) {
	const cJSON *stats = json_member(info, "stats");
	print_metric("uptime_seconds", "Time since the daemon started.", json_number(info, "uptime"));
	print_for_screens(info, "display_connected", "connected", "Whether the screen has a display.");
	print_for_screens(info, "display_power", "power", "Whether the display is turned on.");
	print_for_screens(info, "frame_age_seconds", "frame_age", "Time since the last frame began.");
	print_metric("objects", "Objects in the scene.", json_number(stats, "objects"));
	print_metric("stale_objects", "Objects that are past their ttl.", json_number(stats, "stale"));
	print_metric("faults", "Problems, and objects that are stale, empty or cannot be judged.",
	             json_number(stats, "faults"));
	print_metric("save_failing", "Whether the last save failed.", save_error(info) != NULL);
	print_metric("save_age_seconds", "Time since the last save ended.",
	             json_number(json_member(info, "save"), "age"));
	print_metric("memory_bytes", "Memory that clients have caused.", json_number(stats, "memory"));
	print_metric("memory_limit_bytes", "The most that they may cause.",
	             json_number(json_member(info, "limits"), "memory"));
	print_metric("commands_total", "Commands carried out.", json_number(stats, "commands"));
	print_metric("frames_total", "Frames sent to a display.", json_number(stats, "frames"));
}

enum status run_health(struct cli *cli) {
	static const char request[] = "{\"op\":\"info\"}";
	if (cli->word_count != 1) {
		return report(STATUS_USAGE, "health takes no words, only --prometheus");
	}
	if (cli->flags[FLAG_PRINT]) {
		puts(request);
		return STATUS_DONE;
	}
	cJSON *info = NULL;
	enum status status = reply_ask(&cli->link, request, sizeof request - 1, &info);
	if (!status && cli->flags[FLAG_PROMETHEUS]) {
		print_metrics(info);
	} else if (!status && print_faults(info)) {
		status = STATUS_REFUSED;
	}
	cJSON_Delete(info);
	return status;
}
