/* Schedules, against a model that watches a wall clock minute by minute. */

#include <string.h>

#include "client/runner/file/schedule.h"
#include "tests/unit/check.h"

#define DAY 86400

static void use_zone(const char *zone) {
	setenv("TZ", zone, true);
	tzset();
}

static time_t utc(int year, int month, int day, int hour, int minute) {
	return timegm(&(struct tm){0, minute, hour, day, month - 1, year - 1900});
}

static struct schedule parse(const char *time, const char *days) {
	struct schedule schedule;
	CHECK(schedule_parse_time(&schedule, time, &(struct fault){0}));
	CHECK(!days || schedule_parse_days(&schedule, days));
	return schedule;
}

static void test_words(void) {
	CHECK(parse("7:05", NULL).minute == 425 && parse("23:59", NULL).days == 0x7f);
	CHECK(parse("0:00", "mon-fri").days == 0x3e && parse("0:00", "Sat,SUNDAY").days == 0x41);
	CHECK(parse("0:00", "fri-mon,wed").days == 0x6b && parse("0:00", "tues").days == 0x04);
	struct schedule schedule;
	const char *times[] = {"", "7", "7:", "7:5", "24:00", "12:60", "007:00", "7:00:00", "-1:00"};
	for (size_t i = 0; i < ARRAY_LENGTH(times); i++) {
		CHECK_THAT(!schedule_parse_time(&schedule, times[i], &(struct fault){0}), "%s", times[i]);
	}
	const char *days[] = {"", "mo", "mon-", "mon,", ",mon", "mon-tue-wed", "month", "stat"};
	for (size_t i = 0; i < ARRAY_LENGTH(days); i++) {
		CHECK_THAT(!schedule_parse_days(&schedule, days[i]), "%s", days[i]);
	}
}

static void test_known_moments(void) {
	use_zone("Europe/Berlin");
	struct schedule night = parse("02:30", NULL), office = parse("07:00", "mon-fri");
	/* In spring it is due as 02:00 becomes 03:00, and in autumn at the first 02:30 alone. */
	CHECK(schedule_latest(&night, utc(2027, 3, 28, 9, 0)) == utc(2027, 3, 28, 1, 0));
	CHECK(schedule_latest(&night, utc(2027, 3, 28, 0, 59)) == utc(2027, 3, 27, 1, 30));
	CHECK(schedule_latest(&night, utc(2027, 10, 31, 9, 0)) == utc(2027, 10, 31, 0, 30));
	CHECK(schedule_latest(&office, utc(2027, 1, 10, 12, 0)) == utc(2027, 1, 8, 6, 0));
	CHECK(schedule_latest(&office, 20) == utc(1969, 12, 31, 6, 0));
}

/* The model: a line is due when the clock first shows, or passes, its time on one of its days. */
static void compare_with_model(const char *zone, time_t start, struct schedule schedule) {
	use_zone(zone);
	time_t due = 0, furthest = 0;
	int count = 0;
	for (time_t now = start - 8 * DAY; now < start + 3 * DAY; now += 60) {
		struct tm local;
		time_t shown = timegm(localtime_r(&now, &local));
		furthest = now == start - 8 * DAY ? shown : furthest;
		while (furthest < shown) {
			furthest += 60;
			gmtime_r(&furthest, &local);
			if (local.tm_hour * 60 + local.tm_min == schedule.minute &&
			    schedule.days & 1u << local.tm_wday) {
				due = now;
				count++;
			}
		}
		if (now >= start && (now == due || now % 900 == 840)) {
			CHECK_THAT(count && schedule_latest(&schedule, now) == due, "%s, minute %d, at %lld",
			           zone, schedule.minute, (long long)now);
		}
	}
}

static void test_against_model(void) {
	const struct {
		const char *zone;
		time_t start;
	} stretches[] = {
		{"Europe/Berlin", utc(2027, 3, 27, 0, 0)},
		{"Europe/Berlin", utc(2027, 10, 30, 0, 0)},
		{"America/New_York", utc(2027, 3, 13, 0, 0)},
		{"America/New_York", utc(2027, 11, 6, 0, 0)},
		{"America/Havana", utc(2027, 3, 13, 0, 0)},
		{"America/Santiago", utc(2027, 4, 3, 0, 0)},
		{"Australia/Lord_Howe", utc(2027, 10, 1, 0, 0)},
		{"Asia/Kolkata", 0},
		{"America/Los_Angeles", 0},
	};
	const char *times[] = {"00:00", "00:30", "01:30", "02:00", "02:15", "03:00", "23:30", "23:59"};
	const char *days[] = {NULL, "mon-fri", "sun"};
	for (size_t i = 0; i < ARRAY_LENGTH(stretches); i++) {
		for (size_t j = 0; j < ARRAY_LENGTH(times) * ARRAY_LENGTH(days); j++) {
			compare_with_model(stretches[i].zone, stretches[i].start,
			                   parse(times[j / ARRAY_LENGTH(days)], days[j % ARRAY_LENGTH(days)]));
		}
	}
}

static void test_jumps(void) {
	use_zone("Europe/Berlin");
	struct wall_clock clock = {0};
	double wall = utc(2027, 3, 28, 0, 59);
	wall_clock_advance(&clock, 20, 20);
	CHECK(wall_clock_advance(&clock, 22, 22) && clock.now == 22);
	CHECK(!wall_clock_advance(&clock, wall, 23) && clock.now == wall);
	/* Neither daylight saving time nor a small correction is a jump, and nothing is repeated. */
	CHECK(wall_clock_advance(&clock, wall + 120, 143));
	CHECK(wall_clock_advance(&clock, wall + 118, 144) && clock.now == wall + 120);
	CHECK(!wall_clock_advance(&clock, wall, 145) && clock.now == wall);
	use_zone("Asia/Tokyo");
	CHECK(!wall_clock_advance(&clock, wall + 1, 146) && wall_clock_advance(&clock, wall + 2, 147));
}

int main(void) {
	test_words();
	test_known_moments();
	test_against_model();
	test_jumps();
	return 0;
}
