/* What widgets say: ticks and the time. */

#include <float.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "command.h"
#include "nodes/widgets/chart/axis.h"
#include "nodes/widgets/clock_face.h"

static struct axis_scale choose(const char *settings, struct axis_request request) {
	struct record *record = command_parse("{'op':'chart',%s}", settings);
	struct format format;
	format_init(&format, record, NULL, 0);
	request.format = &format;
	struct axis_scale axis;
	axis_choose(&axis, request);
	free(record);
	return axis;
}

static void check_axis(const char *settings, struct axis_request request) {
	struct axis_scale axis = choose(settings, request);
	double slack = 1e-5 * (axis.max - axis.min);
	CHECK_THAT(axis.min < axis.max && isfinite(slack), "%g to %g", request.low, request.high);
	CHECK(axis.tick_count >= 2 && axis.tick_count <= request.steps + 1);
	CHECK(axis.min - slack <= fmax(request.low, -1e300) || request.low > 1e300);
	CHECK(axis.max + slack >= fmin(request.high, 1e300) || request.high < -1e300);
	double step = axis.ticks[1].number - axis.ticks[0].number;
	double lead = step / pow(10, floor(log10(step) + 0.01));
	CHECK_THAT(fabs(lead - 1) < 0.01 || fabs(lead - 2) < 0.01 || fabs(lead - 5) < 0.01, "%g", step);
	for (int i = 1; i < axis.tick_count; i++) {
		CHECK_THAT(strcmp(axis.ticks[i].text, axis.ticks[i - 1].text) != 0, "%s, for %g to %g",
		           axis.ticks[i].text, request.low, request.high);
	}
}

static void test_ticks_are_round_and_distinct(void) {
	static const double edges[][2] = {
		{0, 0},         {7, 7},    {-7, -7}, {-DBL_MAX, DBL_MAX}, {0, 5e-324}, {DBL_MAX, DBL_MAX},
		{1e9, 1e9 + 3}, {0.1, 0.3}};
	for (size_t i = 0; i < ARRAY_LENGTH(edges); i++) {
		check_axis("'si':false", (struct axis_request){NULL, edges[i][0], edges[i][1], .steps = 4});
	}
	uint64_t seed = 3;
	for (int i = 0; i < 20000; i++) {
		double scale = pow(10, random_int(&seed, -6, 12)), low = random_real(&seed, -1, 1) * scale;
		double high = low + scale * pow(10, random_real(&seed, -3, 1));
		check_axis(
			i % 2 ? "'si':true" : "'si':false",
			(struct axis_request){NULL, low, high, i % 3 == 0, .steps = random_int(&seed, 2, 6)});
	}
}

static void test_fixed_ends_stay(void) {
	struct axis_scale axis =
		choose("'min':0,'max':100", (struct axis_request){NULL, -50, 900, .steps = 2});
	CHECK(axis.min == 0 && axis.max == 100 && strcmp(axis.ticks[1].text, "50") == 0);
	axis = choose("'max':5", (struct axis_request){NULL, 20, 30, .steps = 4});
	CHECK(axis.min < 5 && axis.max == 5);
	axis = choose("'min':5", (struct axis_request){NULL, 1, 2, .steps = 4});
	CHECK(axis.min == 5 && axis.max > 5);
}

static void test_an_axis_has_one_prefix(void) {
	static const struct {
		const char *settings;
		double low, high;
		const char *ticks;
	} cases[] = {
		{"'si':true,'unit':'s'", 0.002, 0.02, "0|5 ms|10 ms|15 ms|20 ms|"},
		{"'as':'bytes','si':true,'unit':'/s'", 0, 1.23e9, "0|0.5 GB/s|1.0 GB/s|1.5 GB/s|"},
		{"'as':'bytes'", 0, 3.5 * 0x1p30, "0|1 GiB|2 GiB|3 GiB|4 GiB|"},
		{"'as':'percent'", 0, 0.38, "0|10%|20%|30%|40%|"},
		{"'as':'duration'", 0, 14000, "0|1 h|2 h|3 h|4 h|"},
		{"'si':false", 0, 1.9e6, "0|0.5 M|1.0 M|1.5 M|2.0 M|"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct axis_scale axis =
			choose(cases[i].settings, (struct axis_request){NULL, cases[i].low, cases[i].high,
		                                                    .with_unit = true, .steps = 4});
		char text[sizeof axis.ticks], *end = text;
		for (int tick = 0; tick < axis.tick_count; tick++) {
			end = stpcpy(stpcpy(end, axis.ticks[tick].text), "|");
		}
		CHECK_THAT(strcmp(text, cases[i].ticks) == 0, "%s gave %s", cases[i].settings, text);
	}
}

static void test_clock_wakes_when_its_text_changes(void) {
	/* A quarter of a second past 00:40:20 UTC, on the day that Paris went to summer time in 2021.
	 */
	const double wall = 1616892020.25;
	static const struct {
		const char *settings, *time, *date;
		double redraw_in;
	} cases[] = {
		{"'timezone':'UTC'", "00:40", "Sunday 28 March", 39.75},
		{"'timezone':'America/New_York'", "20:40", "Saturday 27 March", 39.75},
		{"'timezone':'UTC','format':'%T'", "00:40:20", "", 0.75},
		{"'timezone':'UTC','format':'%H','date':'%S'", "00", "20", 0.75},
		{"'timezone':'Asia/Kathmandu','format':'%H'", "06", "", 34 * 60 + 39.75},
		{"'timezone':'Europe/Paris','format':'%Z'", "CET", "", 19 * 60 + 39.75},
		{"'timezone':'UTC','format':'%Y'", "2021", "", 49 * 60 + 39.75},
		{"'format':'%H %Z'", "09 JST", "", 19 * 60 + 39.75},
	};
	setenv("TZ", "Asia/Tokyo", 1);
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct record *record = command_parse("{'op':'clock',%s}", cases[i].settings);
		struct clock_face face;
		double redraw_in = clock_face_read(&face, record, NULL, wall);
		CHECK_THAT(strcmp(face.time, cases[i].time) == 0 && strcmp(face.date, cases[i].date) == 0 &&
		               redraw_in == cases[i].redraw_in,
		           "%s gave %s, %s, %g", cases[i].settings, face.time, face.date, redraw_in);
		free(record);
	}
}

int main(void) {
	test_ticks_are_round_and_distinct();
	test_fixed_ends_stay();
	test_an_axis_has_one_prefix();

	test_clock_wakes_when_its_text_changes();
}
