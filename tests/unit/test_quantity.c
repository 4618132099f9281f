/* Reading quantities, units and times. */

#include <math.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "protocol/macros.h"
#include "protocol/quantity.h"

static void test_numbers_bring_their_units(void) {
	static const struct {
		const char *text;
		double number;
		const char *unit;
	} cases[] = {
		{"42", 42, ""},
		{" .5\r\n", 0.5, ""},
		{"88.3 °C", 88.3, "°C"},
		{"+88.0°C", 88, "°C"},
		{"temp=48.3'C", 48.3, "°C"},
		{"frequency(48)=600000000", 6e8, ""},
		{"92G", 92, "G"},
		{"5E", 5, "E"},
		{"1.2\u00a0GiB", 1.2, "GiB"},
		{"−2,5 °C", -2.5, "°C"},
		{"93,5", 93.5, ""},
		{"0,125", 0.125, ""},
		{"1234,567", 1234.567, ""},
		{"1,2345", 1.2345, ""},
		{"1,234,567", 1234567, ""},
		{"1,234.5", 1234.5, ""},
		{"1.234,5 €", 1234.5, "€"},
		{"1.234", 1.234, ""},
		{"1.5e3 W", 1500, "W"},
		{"12 µg/m3", 12, "µg/m3"},
		{"93 %", 93, "%"},
		{"+Inf", INFINITY, ""},
		{"-infinity", -INFINITY, ""},
		{"\033[1;32m12 ms\033[0m", 12, "ms"},
		{"1h30m", 5400, "s"},
		{"2m3s", 123, "s"},
		{"-1 h 30 min", -5400, "s"},
		{"2 days, 3 hours", 183600, "s"},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct quantity quantity;
		CHECK_THAT(quantity_parse(cases[i].text, &quantity) == QUANTITY_NUMBER &&
		               quantity.number == cases[i].number &&
		               strcmp(quantity.unit, cases[i].unit) == 0,
		           "%s gave %g %s", cases[i].text, quantity.number, quantity.unit);
	}
}

static void check_kinds(enum quantity_kind kind, const char *const *texts) {
	for (; *texts; texts++) {
		struct quantity quantity;
		CHECK_THAT(quantity_parse(*texts, &quantity) == kind && isnan(quantity.number), "%s",
		           *texts);
	}
}

static void test_other_texts_are_no_numbers(void) {
	check_kinds(QUANTITY_MISSING, (const char *[]){"", " ", "-", "null", "NaN", "N/A", "[N/A]",
	                                               "None", "unknown", "Unavailable\n", NULL});
	check_kinds(QUANTITY_AMBIGUOUS, (const char *[]){"1,234", "-12,345 MB", "999,000", NULL});
	check_kinds(QUANTITY_WORD,
	            (const char *[]){
					"ok",  "info",   "0x10",  "9f3x2k",      "10.0.0.7", "12:30",   "2024-01-01",
					"3/4", "5 of 7", "1 2",   "1,2,3",       "1,",       ",5",      "1,234,56",
					"--1", ".",      "1e999", "12 ms 15 kg", "a=b",      "1.2.3,4", NULL});
}

static void test_units_convert(void) {
	static const struct {
		const char *text, *unit;
		double number;
	} cases[] = {
		{"1.1 s", "ms", 1100},
		{"250us", "ms", 0.25},
		{"5m", "s", 300},
		{"5m", "km", 0.005},
		{"2 hours", "min", 120},
		{"1.2 GiB", "MiB", 1228.8},
		{"1 GB", "MB", 1000},
		{"92G", "B", 92.0 * (1 << 30)},
		{"92G", "GB", 92},
		{"1.5T", "GiB", 1536},
		{"512Mi", "B", 512 << 20},
		{"1.2k", "req/s", 1200},
		{"1T", "G", 1000},
		{"2 GiB", "Mi", 2048},
		{"940 Mbits/sec", "Gbps", 0.94},
		{"3 MB", "B/s", 3e6},
		{"1013 hPa", "bar", 1.013},
		{"1.5 kW", "W", 1500},
		{"1200 RPM", "rpm", 1200},
		{"48 C", "°C", 48},
		{"48°", "°C", 48},
		{"7", "kg", 7},
		{"88 °F", "°C", NAN},
		{"300 K", "°C", NAN},
		{"12 kg", "ms", NAN},
		{"8 Mbit/s", "MB/s", NAN},
		{"5 MB/min", "MB/s", NAN},
		{"5 apples", "pears", NAN},
		{"5%", "GB", NAN},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct quantity quantity;
		double number;
		CHECK_THAT(quantity_parse(cases[i].text, &quantity) == QUANTITY_NUMBER, "%s",
		           cases[i].text);
		bool converts = quantity_convert(&quantity, cases[i].unit, &number);
		CHECK_THAT(converts ? number == cases[i].number : isnan(cases[i].number),
		           "%s in %s gave %.17g", cases[i].text, cases[i].unit, number);
	}
}

static void test_times(void) {
	static const struct {
		const char *text;
		double epoch;
	} cases[] = {
		{"2021-03-28T00:40:20Z", 1616892020},
		{"2021-03-28t00:40:20.25z", 1616892020.25},
		{"2021-03-28 02:40:20+02:00", 1616892020},
		{"2021-03-27 19:40:20 -0500", 1616892020},
		{"2021-03-28 00:40 UTC\n", 1616892000},
		{"20210328T004020Z", 1616892020},
		{"2021-03-28T09:40:20", 1616892020},
		{"2021-03-28", 1616857200},
		{"2021-02-29", NAN},
		{"2021-13-01", NAN},
		{"2021-03-28T25:00Z", NAN},
		{"2021-03-28T00:40 CET", NAN},
		{"2021-03-28T", NAN},
		{"20210328", NAN},
		{"1616892020", NAN},
	};
	setenv("TZ", "JST-9", 1);
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		double epoch;
		bool valid = quantity_parse_time(cases[i].text, &epoch);
		CHECK_THAT(valid ? epoch == cases[i].epoch : isnan(cases[i].epoch), "%s", cases[i].text);
	}
}

static void test_times_agree_with_the_c_library(void) {
	uint64_t seed = 1;
	for (int i = 0; i < 20000; i++) {
		time_t time = random_int(&seed, -1000000000, 1000000000) * 2;
		char text[32];
		double epoch;
		strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&time));
		CHECK_THAT(quantity_parse_time(text, &epoch) && epoch == (double)time, "%s", text);
	}
}

int main(void) {
	test_numbers_bring_their_units();
	test_other_texts_are_no_numbers();
	test_units_convert();
	test_times();
	test_times_agree_with_the_c_library();
}
