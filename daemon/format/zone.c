#include "format/zone.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "protocol/limits.h"

#define FOLDER "/usr/share/zoneinfo/"
#define HEADER_BYTES 44
#define TYPE_BYTES 6

/* The counts that end a TZif header, in their order there. */
enum count {
	UT_FLAGS,
	STANDARD_FLAGS,
	LEAPS,
	TRANSITIONS,
	TYPES,
	NAME_BYTES
};

/* With no dot, a name cannot climb out of the folder. */
static bool is_plain(const char *name) {
	static const char allowed[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-/";
	return !name[strspn(name, allowed)] && name[0] != '/' && !strstr(name, "//");
}

/* Returns the length of the file, which gets a NUL after it, or 0. */
static size_t read_file(struct zone *zone, const char *name) {
	char path[sizeof FOLDER + LIMIT_NAME_BYTES];
	snprintf(path, sizeof path, FOLDER "%s", name);
	int fd = is_plain(name) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (fd < 0) {
		return 0;
	}
	ssize_t length = read(fd, zone->file, sizeof zone->file - 1);
	close(fd);
	length = length < 0 ? 0 : length;
	zone->file[length] = '\0';
	return (size_t)length;
}

static uint64_t read_big_endian(const unsigned char *at, size_t bytes) {
	uint64_t number = 0;
	for (size_t i = 0; i < bytes; i++) {
		number = number << 8 | at[i];
	}
	return number;
}

static uint64_t read_count(const unsigned char *header, enum count count) {
	return read_big_endian(header + 20 + 4 * count, 4);
}

/* Where the header at `start` and its data end. 0 if they are not all in the file. */
static size_t find_block_end(const struct zone *zone, size_t length, size_t start,
                             size_t time_bytes) {
	const unsigned char *header = zone->file + start;
	if (length - start < HEADER_BYTES || memcmp(header, "TZif", 4) != 0) {
		return 0;
	}
	uint64_t end = start + HEADER_BYTES + read_count(header, TRANSITIONS) * (time_bytes + 1) +
	               read_count(header, TYPES) * TYPE_BYTES + read_count(header, NAME_BYTES) +
	               read_count(header, LEAPS) * (time_bytes + 4) +
	               read_count(header, STANDARD_FLAGS) + read_count(header, UT_FLAGS);
	return end <= length ? (size_t)end : 0;
}

static bool check_indices(const struct zone *zone) {
	bool valid = zone->type_count > 0;
	for (size_t i = 0; i < zone->transition_count; i++) {
		valid = valid && zone->file[zone->indices_at + i] < zone->type_count;
	}
	for (size_t i = 0; i < zone->type_count; i++) {
		valid = valid && zone->file[zone->types_at + i * TYPE_BYTES + 5] < zone->name_bytes;
	}
	return valid;
}

/* The first block has 32-bit times, for old readers. The second has 64-bit ones, and the rule. */
static bool parse_file(struct zone *zone, size_t length) {
	size_t start = find_block_end(zone, length, 0, 4);
	size_t end = start ? find_block_end(zone, length, start, 8) : 0;
	if (!end) {
		return false;
	}
	const unsigned char *header = zone->file + start;
	zone->transition_count = (size_t)read_count(header, TRANSITIONS);
	zone->type_count = (size_t)read_count(header, TYPES);
	zone->name_bytes = (size_t)read_count(header, NAME_BYTES);
	zone->transitions_at = start + HEADER_BYTES;
	zone->indices_at = zone->transitions_at + 8 * zone->transition_count;
	zone->types_at = zone->indices_at + zone->transition_count;
	zone->names_at = zone->types_at + TYPE_BYTES * zone->type_count;
	zone->has_rule =
		zone->file[end] == '\n' && zone_rule_parse(&zone->rule, (const char *)zone->file + end + 1);
	return check_indices(zone);
}

bool zone_init(struct zone *zone, const char *name) {
	zone->is_system = !name || !parse_file(zone, read_file(zone, name));
	if (zone->is_system) {
		/* localtime_r alone would not notice that the system's zone was changed. */
		tzset();
	}
	return !name || !zone->is_system;
}

/* How many transitions have happened by `moment`. */
static size_t count_transitions(const struct zone *zone, int64_t moment) {
	size_t low = 0, high = zone->transition_count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if ((int64_t)read_big_endian(zone->file + zone->transitions_at + 8 * middle, 8) <= moment) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low;
}

static struct zone_period find_period(const struct zone *zone, int64_t moment) {
	size_t passed = count_transitions(zone, moment);
	if (passed == zone->transition_count && zone->has_rule) {
		return zone_rule_period(&zone->rule, moment);
	}
	size_t index = passed ? zone->file[zone->indices_at + passed - 1] : 0;
	const unsigned char *type = zone->file + zone->types_at + index * TYPE_BYTES;
	return (struct zone_period){(int32_t)read_big_endian(type, 4), type[4],
	                            (const char *)zone->file + zone->names_at + type[5]};
}

int zone_offset(const struct zone *zone, int64_t moment) {
	return zone->is_system ? (int)zone_local_time(zone, moment).tm_gmtoff
	                       : find_period(zone, moment).offset;
}

struct tm zone_local_time(const struct zone *zone, int64_t moment) {
	struct tm tm = {.tm_zone = ""};
	if (zone->is_system) {
		localtime_r(&(time_t){(time_t)moment}, &tm);
		return tm;
	}
	struct zone_period period = find_period(zone, moment);
	gmtime_r(&(time_t){(time_t)(moment + period.offset)}, &tm);
	tm.tm_isdst = period.is_daylight;
	tm.tm_gmtoff = period.offset;
	tm.tm_zone = period.name;
	return tm;
}

/*
 * strftime takes %s from the system's zone, and musl's takes %Z from there too, so both are
 * filled in first. False if the result does not fit.
 */
static bool expand_format(char *out, size_t bytes, const char *format, const char *zone_name,
                          int64_t moment) {
	size_t length = 0;
	for (*out = '\0'; *format && length < bytes;) {
		size_t span = *format == '%' ? 1 + strspn(format + 1, "_-^#EO0123456789") : 0;
		char letter = format[span];
		if (span && letter == 's') {
			length += snprintf(out + length, bytes - length, "%" PRId64, moment);
		} else if (span == 1 && letter == 'Z') {
			length += snprintf(out + length, bytes - length, "%s", zone_name);
		} else {
			length += snprintf(out + length, bytes - length, "%.*s", (int)span + 1, format);
		}
		format += span + (letter != '\0');
	}
	return length < bytes;
}

size_t zone_format(char *text, size_t bytes, const char *format, const struct zone *zone,
                   int64_t moment, locale_t locale) {
	struct tm tm = zone_local_time(zone, moment);
	char expanded[4 * LIMIT_NAME_BYTES];
	if (!expand_format(expanded, sizeof expanded, format, tm.tm_zone, moment)) {
		return 0;
	}
	return locale ? strftime_l(text, bytes, expanded, &tm, locale)
	              : strftime(text, bytes, expanded, &tm);
}
