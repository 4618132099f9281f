#include "client/runner/formats/zones.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "client/data/times.h"
#include "client/runner/base/memory.h"
#include "client/runner/formats/recurrence.h"
#include "client/runner/formats/zone_names.h"

#define MAX_ZONES 200
#define MAX_CHANGES 4000

/* No zone has changed its offset and changed it back within this time. */
#define PROBE_SECONDS (7 * DAY_SECONDS)

struct zone_change {
	int64_t instant;
	int offset;
};

const struct zone zone_utc = {.is_known = true};

static size_t change_count(const struct zone *zone) {
	return zone->changes.length / sizeof(struct zone_change);
}

static void add_change(struct zone *zone, int64_t instant, int offset) {
	memory_check(buffer_reserve(&zone->changes, sizeof(struct zone_change)));
	buffer_append(&zone->changes, &(struct zone_change){instant, offset},
	              sizeof(struct zone_change));
}

static int local_offset(int64_t instant) {
	struct tm local;
	return localtime_r(&(time_t){(time_t)instant}, &local) ? (int)local.tm_gmtoff : 0;
}

/* The C library does not list a zone's changes, so they are found by bisection. */
static void read_system_zone(struct zone *zone, const char *name, int64_t last_instant) {
	struct zone_scope scope = zone_enter(*name ? name : NULL);
	tzset();
	last_instant = sizeof(time_t) < 8 ? MIN(last_instant, INT32_MAX - PROBE_SECONDS) : last_instant;
	int offset = zone->first_offset = local_offset(0);
	for (int64_t before = 0, after; before < last_instant; before = after) {
		after = before + PROBE_SECONDS;
		if (local_offset(after) == offset) {
			continue;
		}
		while (after - before > 1) {
			int64_t middle = (before + after) / 2;
			*(local_offset(middle) == offset ? &before : &after) = middle;
		}
		add_change(zone, after, offset = local_offset(after));
	}
	zone_leave(&scope);
	zone->is_known = true;
}

/* A STANDARD or DAYLIGHT part of a VTIMEZONE. Its wall times are in the offset that it ends. */
struct observance {
	struct zone *zone;
	int from, to;
};

static bool add_onset(void *context, int64_t wall) {
	const struct observance *observance = context;
	add_change(observance->zone, wall - observance->from, observance->to);
	return change_count(observance->zone) < MAX_CHANGES;
}

static bool add_ruled_onsets(struct zones *zones, struct observance *observance, int64_t start,
                             const struct icalrecurrencetype *rule) {
	int64_t until, last = zones->last_instant;
	if (wall_time_of(rule->until, &until)) {
		last = MIN(last, until + DAY_SECONDS);
	}
	return recurrence_is_supported(rule) &&
	       recurrence_expand(&(struct recurrence){rule, start, .to = last, .visit = add_onset,
	                                              .context = observance,
	                                              .steps_left = zones->steps_left});
}

static bool read_observance(struct zones *zones, struct zone *zone, icalcomponent *part) {
	icalproperty *from = icalcomponent_get_first_property(part, ICAL_TZOFFSETFROM_PROPERTY);
	icalproperty *to = icalcomponent_get_first_property(part, ICAL_TZOFFSETTO_PROPERTY);
	icalproperty *start = icalcomponent_get_first_property(part, ICAL_DTSTART_PROPERTY);
	int64_t first, wall;
	if (!from || !to || !start || !wall_time_of(icalproperty_get_dtstart(start), &first)) {
		return false;
	}
	struct observance observance = {zone, icalproperty_get_tzoffsetfrom(from),
	                                icalproperty_get_tzoffsetto(to)};
	if (!change_count(zone) || first < ((const struct zone_change *)zone->changes.data)->instant) {
		zone->first_offset = observance.from;
	}
	bool valid = abs(observance.from) < DAY_SECONDS && abs(observance.to) < DAY_SECONDS &&
	             add_onset(&observance, first);
	for (icalproperty *property = icalcomponent_get_first_property(part, ICAL_ANY_PROPERTY);
	     valid && property; property = icalcomponent_get_next_property(part, ICAL_ANY_PROPERTY)) {
		if (icalproperty_isa(property) == ICAL_RDATE_PROPERTY) {
			valid = wall_time_of(icalproperty_get_rdate(property).time, &wall) &&
			        add_onset(&observance, wall);
		} else if (icalproperty_isa(property) == ICAL_RRULE_PROPERTY) {
			struct icalrecurrencetype rule = icalproperty_get_rrule(property);
			valid = add_ruled_onsets(zones, &observance, first, &rule);
		}
	}
	return valid;
}

static int compare_changes(const void *left, const void *right) {
	const struct zone_change *a = left, *b = right;
	return (a->instant > b->instant) - (a->instant < b->instant);
}

static icalcomponent *find_definition(icalcomponent *calendar, const char *name) {
	icalcomponent *definition =
		calendar ? icalcomponent_get_first_component(calendar, ICAL_VTIMEZONE_COMPONENT) : NULL;
	for (; definition;
	     definition = icalcomponent_get_next_component(calendar, ICAL_VTIMEZONE_COMPONENT)) {
		icalproperty *id = icalcomponent_get_first_property(definition, ICAL_TZID_PROPERTY);
		const char *own = id ? icalproperty_get_tzid(id) : NULL;
		if (own && strcasecmp(own, name) == 0) {
			break;
		}
	}
	return definition;
}

static void read_defined_zone(struct zones *zones, struct zone *zone) {
	icalcomponent *definition = find_definition(zones->calendar, zone->name);
	icalcomponent *part =
		definition ? icalcomponent_get_first_component(definition, ICAL_ANY_COMPONENT) : NULL;
	zone->is_known = part;
	for (; part && zone->is_known;
	     part = icalcomponent_get_next_component(definition, ICAL_ANY_COMPONENT)) {
		zone->is_known = read_observance(zones, zone, part) && change_count(zone) < MAX_CHANGES;
	}
	if (zone->is_known) {
		qsort(zone->changes.data, change_count(zone), sizeof(struct zone_change), compare_changes);
	} else {
		buffer_finish(&zone->changes);
	}
}

static void read_zone(struct zones *zones, struct zone *zone) {
	if (!*zone->name || zone_exists(zone->name)) {
		read_system_zone(zone, zone->name, zones->last_instant);
		return;
	}
	read_defined_zone(zones, zone);
	char name[ZONE_NAME_BYTES];
	if (!zone->is_known && zone_name_translate(name, zone->name)) {
		read_system_zone(zone, name, zones->last_instant);
	}
}

const struct zone *zones_find(struct zones *zones, const char *name) {
	struct zone *zone = zones->first;
	while (zone && strcmp(zone->name, name) != 0) {
		zone = zone->next;
	}
	if (!zone && zones->count < MAX_ZONES) {
		zone = memory_allocate(sizeof *zone);
		*zone = (struct zone){zones->first, text_copy(name)};
		zones->first = zone;
		zones->count++;
		read_zone(zones, zone);
	}
	return zone && zone->is_known ? zone : NULL;
}

void zones_finish(struct zones *zones) {
	for (struct zone *zone = zones->first, *next; zone; zone = next) {
		next = zone->next;
		buffer_finish(&zone->changes);
		free(zone->name);
		free(zone);
	}
}

int zone_offset_at(const struct zone *zone, int64_t instant) {
	const struct zone_change *changes = (const struct zone_change *)zone->changes.data;
	size_t low = 0, high = change_count(zone);
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (changes[middle].instant <= instant) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low ? changes[low - 1].offset : zone->first_offset;
}

int64_t zone_instant_of(const struct zone *zone, int64_t wall) {
	int before = zone_offset_at(zone, wall - DAY_SECONDS),
		after = zone_offset_at(zone, wall + DAY_SECONDS);
	bool is_after = zone_offset_at(zone, wall - before) != before &&
	                zone_offset_at(zone, wall - after) == after;
	return wall - (is_after ? after : before);
}
