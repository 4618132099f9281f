#include "client/data/times.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "protocol/limits.h"
#include "protocol/number.h"
#include "protocol/quantity.h"

/* With the year first, slashes leave no doubt which is the month. */
static bool parse_written(const char *text, double *epoch) {
	char dashed[64];
	if (strspn(text, "0123456789") != 4 || text[4] != '/' || strlen(text) >= sizeof dashed) {
		return quantity_parse_time(text, epoch);
	}
	for (size_t i = 0; i <= strlen(text); i++) {
		dashed[i] = text[i] == '/' ? '-' : text[i];
	}
	return quantity_parse_time(dashed, epoch);
}

bool time_is_written(const char *text) {
	return parse_written(text, &(double){0});
}

/* Only years from 1900 to 2099 count, so that few other numbers pass for a date. */
static bool parse_compact_date(const char *text, double *epoch) {
	double number;
	if (!number_parse(text, NULL, &number, NULL) || number < 19e6 || number >= 21e6 ||
	    number != (int)number) {
		return false;
	}
	char date[40];
	int digits = (int)number;
	snprintf(date, sizeof date, "%d-%02d-%02d", digits / 10000, digits / 100 % 100, digits % 100);
	return quantity_parse_time(date, epoch);
}

bool time_is_compact_date(const char *text) {
	return parse_compact_date(text, &(double){0});
}

bool time_parse(const char *text, double *epoch) {
	if (parse_compact_date(text, epoch)) {
		return true;
	}
	if (!number_parse(text, NULL, epoch, NULL)) {
		return parse_written(text, epoch);
	}
	while (*epoch > LIMIT_EPOCH) {
		*epoch /= 1000;
	}
	return *epoch >= 0;
}

bool zone_exists(const char *name) {
	if (strcmp(name, "UTC") == 0) {
		return true;
	}
	if (!isalpha((unsigned char)*name) || strchr(name, '.')) {
		return false;
	}
	const char *folder = getenv("TZDIR");
	char path[PATH_MAX], magic[4] = "";
	snprintf(path, sizeof path, "%s/%s", folder ? folder : "/usr/share/zoneinfo", name);
	FILE *file = fopen(path, "re");
	if (!file) {
		return false;
	}
	bool is_zone = fread(magic, sizeof magic, 1, file) && memcmp(magic, "TZif", sizeof magic) == 0;
	fclose(file);
	return is_zone;
}

struct zone_scope zone_enter(const char *name) {
	if (!name) {
		return (struct zone_scope){0};
	}
	const char *previous = getenv("TZ");
	struct zone_scope scope = {true, previous ? strdup(previous) : NULL};
	setenv("TZ", name, true);
	tzset();
	return scope;
}

void zone_leave(struct zone_scope *scope) {
	if (!scope->is_entered) {
		return;
	}
	if (scope->previous) {
		setenv("TZ", scope->previous, true);
	} else {
		unsetenv("TZ");
	}
	tzset();
	free(scope->previous);
	*scope = (struct zone_scope){0};
}

/* Only a time of day with no offset is still a time with an offset after it. */
static bool add_offset(cJSON *string) {
	const char *text = string->valuestring;
	char changed[64];
	double local, as_utc;
	if (!isdigit((unsigned char)*text) || strlen(text) > 40) {
		return true;
	}
	snprintf(changed, sizeof changed, "%s+00:00", text);
	if (!parse_written(changed, &as_utc) || !parse_written(text, &local)) {
		return true;
	}
	long minutes = (long)(as_utc - local + (as_utc < local ? -30 : 30)) / 60;
	snprintf(changed, sizeof changed, "%s%c%02d:%02d", text, minutes < 0 ? '-' : '+',
	         (int)(labs(minutes) / 60 % 100), (int)(labs(minutes) % 60));
	return cJSON_SetValuestring(string, changed);
}

static bool add_offsets(cJSON *data) {
	bool complete = !cJSON_IsString(data) || add_offset(data);
	for (cJSON *item = data->child; complete && item; item = item->next) {
		complete = add_offsets(item);
	}
	return complete;
}

bool times_add_offsets(cJSON *data, const char *zone) {
	struct zone_scope scope = zone_enter(zone);
	bool complete = add_offsets(data);
	zone_leave(&scope);
	return complete;
}
