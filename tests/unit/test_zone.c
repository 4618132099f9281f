/* Time zones, against libc, and the ticks of a time axis. */

#include <ftw.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "check.h"
#include "format/calendar.h"
#include "format/time_ticks.h"
#include "protocol/macros.h"

#define FOLDER "/usr/share/zoneinfo/"
#define FORMAT "%F %T %a %j %z %Z %%s"

static uint64_t seed = 1;
static int zones_compared;

/* From 1902 to 2100, or to 2037 where time_t has 32 bits. */
static int64_t random_moment(void) {
	return (int64_t)random_real(&seed, -2.1e9, sizeof(time_t) > 4 ? 4.1e9 : 2.1e9);
}

static void set_system_zone(const char *name) {
	setenv("TZ", name, 1);
	tzset();
}

static struct tm libc_time(int64_t moment) {
	struct tm tm;
	CHECK(localtime_r(&(time_t){(time_t)moment}, &tm));
	return tm;
}

/* A second after which libc's offset changes, if the ends of the span differ. */
static int64_t find_change(int64_t low, int64_t high) {
	while (high - low > 1) {
		int64_t middle = low + (high - low) / 2;
		*(libc_time(middle).tm_gmtoff == libc_time(low).tm_gmtoff ? &low : &high) = middle;
	}
	return low;
}

static void compare_moment(const struct zone *zone, const char *name, int64_t moment) {
	char ours[96], theirs[96];
	struct tm tm = libc_time(moment);
	strftime(theirs, sizeof theirs, FORMAT, &tm);
	CHECK(zone_format(ours, sizeof ours, FORMAT, zone, moment, 0));
	CHECK_THAT(strcmp(ours, theirs) == 0 && zone_offset(zone, moment) == tm.tm_gmtoff &&
	               zone_local_time(zone, moment).tm_isdst == tm.tm_isdst,
	           "%s at %" PRId64 ": %s, not %s", name, moment, ours, theirs);
}

static int compare_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
	const char *name = path + MIN(strlen(FOLDER), strlen(path));
	struct zone zone;
	/* libc counts leap seconds in the zones under right/, though the system's clock has none. */
	if (kind != FTW_F || strncmp(name, "right/", 6) == 0 || !zone_init(&zone, name)) {
		return 0;
	}
	set_system_zone(path);
	for (int i = 0; i < 40; i++) {
		int64_t moment = random_moment(), change = find_change(moment, moment + 180 * DAY_SECONDS);
		compare_moment(&zone, name, moment);
		compare_moment(&zone, name, change);
		compare_moment(&zone, name, change + 1);
	}
	zones_compared++;
	return 0;
}

static void test_every_zone_agrees_with_libc(void) {
	CHECK(nftw(FOLDER, compare_file, 8, FTW_PHYS) == 0);
	CHECK_THAT(zones_compared > 300, "%d", zones_compared);
}

static void test_rules_agree_with_libc(void) {
	static const char *const rules[] = {
		"CET-1CEST,M3.5.0,M10.5.0/3",      "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
		"<-02>2<-01>,M3.5.0/-1,M10.5.0/0", "EET-2EEST,M3.4.4/50,M10.4.4/50",
		"IST-1GMT0,M10.5.0,M3.5.0/1",      "<+0330>-3:30<+0430>,J79/24,J263/24",
		"AAA+3:15:20BBB,59,300/1:30",      "JST-9",
	};
	for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
		struct zone zone = {.has_rule = true};
		CHECK_THAT(zone_rule_parse(&zone.rule, rules[i]), "%s", rules[i]);
		set_system_zone(rules[i]);
		for (int round = 0; round < 200; round++) {
			int64_t moment = (int64_t)random_real(&seed, 1e8, 2e9);
			int64_t change = find_change(moment, moment + 100 * DAY_SECONDS);
			compare_moment(&zone, rules[i], change);
			compare_moment(&zone, rules[i], change + 1);
		}
	}
	static const char *const bad[] = {"", "CET", "<+01-1", "CET-1CEST", "A1B,M13.1.0,M1.1.0"};
	for (size_t i = 0; i < ARRAY_LENGTH(bad); i++) {
		CHECK_THAT(!zone_rule_parse(&(struct zone_rule){0}, bad[i]), "%s", bad[i]);
	}
}

static void test_only_zones_load(void) {
	static const char *const names[] = {"",         "Europe",      "Mars/Olympus",   "zone.tab",
	                                    "/etc/UTC", "leapseconds", "../zoneinfo/UTC"};
	struct zone zone;
	for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
		CHECK_THAT(!zone_init(&zone, names[i]), "%s", names[i]);
	}
}

static void test_a_named_zone_ignores_the_systems(void) {
	struct zone zone;
	char text[64];
	set_system_zone("Asia/Tokyo");
	CHECK(zone_init(&zone, "Europe/Paris"));
	zone_format(text, sizeof text, "%s %H %Z", &zone, 1616892020, 0);
	CHECK_THAT(strcmp(text, "1616892020 01 CET") == 0, "%s", text);
	CHECK(zone_init(&zone, NULL));
	zone_format(text, sizeof text, "%s %H %Z", &zone, 1616892020, 0);
	CHECK_THAT(strcmp(text, "1616892020 09 JST") == 0, "%s", text);
}

static struct time_ticks choose_ticks(const char *name, double start, double span, double spacing) {
	struct zone zone;
	struct time_ticks ticks;
	CHECK(zone_init(&zone, name));
	time_ticks_choose(&ticks, (struct time_ticks_request){start, start + span, spacing, &zone});
	return ticks;
}

static void test_tick_labels(void) {
	/* Midnight UTC on 28 March and on 31 October 2021, when the clocks changed in Paris. */
	const double spring = 1616889600, autumn = 1635638400, hour = HOUR_SECONDS, day = DAY_SECONDS;
	const struct {
		const char *zone;
		double start, span, spacing;
		const char *labels;
	} cases[] = {
		{"UTC", spring + 5, 60, 12, "00:00:15|00:00:30|00:00:45|00:01:00|"},
		{"Asia/Kathmandu", spring, 3 * hour, 3000, "06:00|07:00|08:00|"},
		{"Europe/Paris", spring - hour, 3 * hour, hour, "Sun 28|01:00|03:00|04:00|"},
		{"Europe/Paris", autumn - hour, 3 * hour, hour, "01:00|02:00|02:00|03:00|"},
		{"Europe/Paris", autumn, 1.5 * hour, 1800, "02:00|02:30|02:00|02:30|"},
		{"Europe/Paris", autumn - 3 * hour, 8 * hour, 2 * hour, "Sun 31|02:00|04:00|06:00|"},
		{"America/Santiago", 1630713600, 3 * day, day, "Sat 4|Sun 5|Mon 6|"},
		{"Pacific/Apia", 1325116800, 3 * day, day, "Thu 29|Sat 31|Sun 1|"},
		{"UTC", spring, 30 * day, 4 * day, "29 Mar|5 Apr|12 Apr|19 Apr|26 Apr|"},
		{"Europe/Paris", spring, 365 * day, 50 * day, "May|Jul|Sep|Nov|2022|Mar|"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct time_ticks ticks =
			choose_ticks(cases[i].zone, cases[i].start, cases[i].span, cases[i].spacing);
		char labels[256] = "";
		for (int tick = 0, length = 0; tick < ticks.count; tick++) {
			length +=
				snprintf(labels + length, sizeof labels - length, "%.20s|", ticks.ticks[tick].text);
		}
		CHECK_THAT(strcmp(labels, cases[i].labels) == 0, "case %zu gave %s", i, labels);
	}
}

static void test_ticks_are_round_and_spread(void) {
	static const char *const zones[] = {"UTC", "Europe/London", "America/St_Johns",
	                                    "Australia/Lord_Howe", "Asia/Kathmandu"};
	for (int round = 0; round < 3000; round++) {
		const char *name = zones[round / 600];
		set_system_zone(name);
		double span = 60 * pow(366 * DAY_SECONDS / 60.0, random_real(&seed, 0, 1));
		double spacing = span / random_int(&seed, 8, 20);
		int64_t near = (int64_t)random_real(&seed, 1.4e9, 2e9);
		double start =
			(double)find_change(near, near + 180 * DAY_SECONDS) - span * random_real(&seed, 0, 1);
		struct time_ticks ticks = choose_ticks(name, start, span, spacing);
		CHECK_THAT(ticks.count >= 2, "%s from %.0f for %g", name, start, span);
		for (int i = 0; i < ticks.count; i++) {
			double time = ticks.ticks[i].time;
			struct tm tm = libc_time((int64_t)time);
			CHECK(time >= start && time <= start + span);
			CHECK(i == 0 || time - ticks.ticks[i - 1].time >= 0.49 * spacing);
			CHECK(spacing <= 30 || tm.tm_sec == 0);
			CHECK(spacing <= 1800 || tm.tm_min == 0);
			CHECK(spacing <= 12 * HOUR_SECONDS || tm.tm_hour == 0);
			CHECK(spacing <= 14 * DAY_SECONDS || tm.tm_mday == 1);
		}
	}
}

int main(void) {
	test_every_zone_agrees_with_libc();
	test_rules_agree_with_libc();
	test_only_zones_load();
	test_a_named_zone_ignores_the_systems();
	test_tick_labels();
	test_ticks_are_round_and_spread();
}
