#pragma once

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "format/zone_rule.h"

/* Twice the size of the largest file in the database. */
#define ZONE_FILE_BYTES 8192

/*
 * A time zone. libc has only one for the whole process, so any other is read from its TZif file
 * (RFC 8536). A zone owns no memory and never changes, so any thread may use it.
 */
struct zone {
	bool is_system;
	size_t transition_count, type_count, name_bytes;
	size_t transitions_at, indices_at, types_at, names_at; /* Offsets into `file`. */
	bool has_rule;
	struct zone_rule rule; /* Holds after the last transition. */
	unsigned char file[ZONE_FILE_BYTES];
};

/*
 * Loads a zone by its name in the system's database; no other file is ever opened. NULL is the
 * system's own zone. False if there is no such zone, and then `zone` is the system's.
 */
bool zone_init(struct zone *zone, const char *name);

/* The seconds that local time is ahead of UTC at `moment`, which is in seconds since the epoch. */
int zone_offset(const struct zone *zone, int64_t moment);

/* As localtime_r. `tm_zone` is valid for as long as `zone` is. */
struct tm zone_local_time(const struct zone *zone, int64_t moment);

/* As strftime_l, for the local time at `moment`. A `locale` of 0 is the C locale. */
size_t zone_format(char *text, size_t bytes, const char *format, const struct zone *zone,
                   int64_t moment, locale_t locale);
