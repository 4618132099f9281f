/* How values are read, judged and written. */

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "check.h"
#include "format/format.h"
#include "format/rate.h"
#include "protocol/decode.h"
#include "protocol/quantity.h"

#define NOW 1700000000.0

/* Decodes one field from JSON in which ' stands for ". */
PRINTF_LIKE(3, 4)
static const struct value *decode(struct buffer *out, enum field_id field, const char *pattern,
                                  ...) {
	char text[512];
	va_list arguments;
	va_start(arguments, pattern);
	vsnprintf(text, sizeof text, pattern, arguments);
	va_end(arguments);
	for (char *quote = text; (quote = strchr(quote, '\'')); quote++) {
		*quote = '"';
	}
	struct error error = {0};
	cJSON *json = json_parse(text, strlen(text), NULL, &error);
	CHECK_THAT(json && value_decode(out, field, json, &error), "%s: %s", text, error.message);
	cJSON_Delete(json);
	return (const struct value *)out->data;
}

/* A table's column has all the fields of a format. */
static struct format format_of(struct buffer *out, const char *members) {
	const struct value *columns = decode(out, F_COLUMN, "{'a':{%s}}", members);
	struct format format;
	format_init(&format, record_from_value(value_next(value_first(columns))), NULL, NOW);
	return format;
}

struct outcome {
	char text[128];
	enum severity severity;
	double redraw_in;
	bool warns;
};

static struct outcome show(const char *json, const char *members) {
	struct buffer record = {0}, cell = {0};
	struct format format = format_of(&record, members);
	const struct value *value = decode(&cell, F_WORD, "%s", json);
	struct shown shown;
	struct error error;
	format_show(&format, value, &shown);
	struct outcome outcome = {"", shown.severity, shown.redraw_in,
	                          !format_check(&format, value, &error)};
	shown_join(&shown, outcome.text, sizeof outcome.text);
	buffer_finish(&record);
	buffer_finish(&cell);
	return outcome;
}

struct example {
	const char *value, *members, *text;
	enum severity severity;
	bool warns;
};

static void check_examples(const struct example *example) {
	for (; example->value; example++) {
		struct outcome got = show(example->value, example->members);
		CHECK_THAT(strcmp(got.text, example->text) == 0 && got.severity == example->severity &&
		               got.warns == example->warns,
		           "%s with %s gave \"%s\", %s%s", example->value, example->members, got.text,
		           severity_name(got.severity), got.warns ? " and a warning" : "");
	}
}

static void test_plain_numbers(void) {
	check_examples((const struct example[]){
		{"42", "", "42"},
		{"-3.5", "", "−3.5"},
		{"1013.25", "", "1013.25"},
		{"9999", "", "9999"},
		{"-1234567.5", "", "−1,234,567.5"},
		{"33.333333", "", "33.3"},
		{"0.30000000000000004", "", "0.3"},
		{"0.000123456", "", "0.000123"},
		{"1.23456e-7", "", "1.23e-07"},
		{"99.99999", "", "100"},
		{"1e300", "", "1e+300"},
		{"'0.50'", "", "0.50"},
		{"' .5'", "", "0.5"},
		{"' 19%'", "", "19 %"},
		{"'19%'", "'unit':'pc'", "19 pc"},
		{"2.5", "'decimals':0", "3"},
		{"0", "'decimals':2", "0.00"},
		{"21", "'unit':'°'", "21°"},
		{"''", "", "–", SEVERITY_MISSING},
		{"'N/A'", "", "–", SEVERITY_MISSING},
		{"null", "'unit':'W'", "–", SEVERITY_MISSING},
		{0},
	});
}

static void test_words_show_as_written(void) {
	static const char *const words[] = {"007",      "12345678901234567890",
	                                    "10.0.0.7", "%s%n",
	                                    "None",     "4G",
	                                    "12345e6",  "+15550100",
	                                    "0x10",     "93,5",
	                                    "1,234",    "inf"};
	for (size_t i = 0; i < ARRAY_LENGTH(words); i++) {
		char json[64];
		snprintf(json, sizeof json, "'%s'", words[i]);
		check_examples((const struct example[]){{json, "", words[i]}, {0}});
	}
	check_examples((const struct example[]){
		{"'\\u001b[1;32mok\\u001b(B\\u001b[m\\n'", "", "ok"},
		{"'\\u001b[1m12345\\u001b[m'", "", "12,345"},
		{"90210", "'as':'text'", "90210"},
		{"'N/A'", "'as':'text'", "N/A"},
		{"'3/4'", "'unit':'nodes'", "3/4 nodes"},
		{0},
	});
}

static void test_readings_bring_units(void) {
	check_examples((const struct example[]){
		{"'88.3 °C'", "'crit':80", "88.3 °C", SEVERITY_CRIT},
		{"'93,5'", "'crit':90", "93.5", SEVERITY_CRIT},
		{"'+Inf'", "'crit':2", "∞", SEVERITY_CRIT},
		{"'08'", "'crit':5", "08", SEVERITY_CRIT},
		{"'1.2 s'", "'warn':500,'unit':'ms'", "1200 ms", SEVERITY_WARN},
		{"'1.2 s'", "'warn':'500ms'", "1.2 s", SEVERITY_WARN},
		{"700", "'warn':'500ms','crit':'1s'", "700 ms", SEVERITY_WARN},
		{"'0.57 s'", "'crit':570,'unit':'ms'", "570 ms", SEVERITY_CRIT},
		{"18", "'warn':20,'crit':10", "18", SEVERITY_WARN},
		{"'unavailable'", "'unit':'W'", "–", SEVERITY_MISSING},
		{"'down'", "'crit':1", "down", SEVERITY_UNKNOWN, true},
		{"'1,234'", "'crit':1000", "1,234", SEVERITY_UNKNOWN, true},
		{"'88 °F'", "'unit':'°C'", "88 °F", SEVERITY_UNKNOWN, true},
		{"5", "'unit':'kg','crit':'3 ms'", "5 kg", SEVERITY_UNKNOWN, true},
		{0},
	});
}

static void test_prefixes(void) {
	check_examples((const struct example[]){
		{"1234567", "'si':true", "1.23 M"},
		{"1234567", "'si':true,'unit':'MB'", "1.23 TB"},
		{"1234567", "'si':true,'unit':'MiB'", "1.18 TiB"},
		{"1200", "'si':true,'unit':'ms'", "1.2 s"},
		{"0.231", "'si':true,'unit':'s'", "231 ms"},
		{"0", "'si':true,'unit':'ms'", "0 ms"},
		{"0.5", "'si':true,'unit':'B/s'", "0.5 B/s"},
		{"1500", "'si':true,'unit':'min'", "1500 min"},
		{"15230", "'si':true,'unit':'req/s'", "15.2 kreq/s"},
		{"999999", "'si':true", "1 M"},
		{"999.4", "'si':true", "999"},
		{"-2000", "'si':true,'decimals':1", "−2.0 k"},
		{"0.25", "'si':true", "0.25"},
		{"0.0042", "'si':true", "4.2 m"},
		{0},
	});
}

static void test_kinds_of_value(void) {
	check_examples((const struct example[]){
		{"17179869184", "'as':'bytes'", "16 GiB"},
		{"17179869184", "'as':'bytes','si':true", "17.2 GB"},
		{"'92G'", "'as':'bytes','warn':'90G'", "92 GiB", SEVERITY_WARN},
		{"'92G'", "'as':'bytes','unit':'MB'", "92 GiB"},
		{"2048", "'as':'bytes','unit':'KiB'", "2 MiB"},
		{"1048575", "'as':'bytes'", "1 MiB"},
		{"1.23e9", "'as':'bytes','si':true,'unit':'/s'", "1.23 GB/s"},
		{"1024", "'as':'bytes','unit':'free'", "1 KiB free"},
		{"0", "'as':'bytes'", "0 B"},
		{"3888123", "'as':'duration'", "45 d 0 h"},
		{"'1h30m'", "'as':'duration','warn':'90m'", "1 h 30 min", SEVERITY_WARN},
		{"-75", "'as':'duration'", "−1 min 15 s"},
		{"12.345", "'as':'duration'", "12.3 s"},
		{"231", "'as':'duration','unit':'ms'", "231 ms"},
		{"0.42", "'as':'percent'", "42 %"},
		{"'42%'", "'as':'percent','warn':0.4,'crit':'50%'", "42 %", SEVERITY_WARN},
		{"0.9", "'as':'percent','crit':80", "90 %", SEVERITY_UNKNOWN, true},
		{"1699999700", "'as':'ago'", "5 min ago"},
		{"1699999700000", "'as':'ago'", "5 min ago"},
		{"'2023-11-14T20:13:20Z'", "'as':'ago','warn':'90m'", "2 h ago", SEVERITY_WARN},
		{"1700093600", "'as':'ago','warn':'-30d','crit':'-7d'", "in 1 d 2 h", SEVERITY_CRIT},
		{"'yesterday'", "'as':'ago'", "yesterday", SEVERITY_UNKNOWN, true},
		{0},
	});
}

static void test_bare_prefixes(void) {
	check_examples((const struct example[]){
		{"3", "'crit':'2000m'", "3", SEVERITY_UNKNOWN, true},
		{"3", "'crit':'2000m','si':true", "3", SEVERITY_CRIT},
		{"0", "'crit':'2000m'", "0"},
		{"'38m'", "'crit':2", "38 m", SEVERITY_UNKNOWN, true},
		{"'38m'", "'warn':'500m','crit':2", "38 m", SEVERITY_UNKNOWN, true},
		{"'38m'", "'crit':2,'si':true", "0.038"},
		{"'38m'", "'crit':'30m','min':0", "38 m", SEVERITY_CRIT},
		{"'38m'", "'crit':2,'unit':'m'", "38 m", SEVERITY_CRIT},
		{"'38m'", "'crit':'1h'", "38 m"},
		{"'38m'", "'crit':3600,'as':'duration'", "38 min 0 s"},
		{"'250m'", "'crit':2,'si':true,'unit':'cores'", "0.25 cores"},
		{"'1500000n'", "'crit':2,'si':true", "1.5 m"},
		{"'1500K'", "'crit':1000000", "1500 K", SEVERITY_UNKNOWN, true},
		{"'1500K'", "'crit':'1M'", "1500 K", SEVERITY_CRIT},
		{"'0.4M'", "'crit':'500K'", "0.4 M"},
		{"'38m'", "'as':'bytes','si':true", "38m", SEVERITY_UNKNOWN, true},
		{"'1500k'", "'crit':1000000", "1500 k", SEVERITY_CRIT},
		{"'1500k'", "'crit':1000000,'si':true", "1.5 M", SEVERITY_CRIT},
		{"'1.50M/s'", "'crit':2000", "1.50 M/s", SEVERITY_CRIT},
		{"1500", "'crit':'2k'", "1500"},
		{"2500", "'warn':'2k','crit':'1M'", "2500", SEVERITY_WARN},
		{"'410Mi'", "'warn':4e8,'crit':'1Gi'", "410 Mi", SEVERITY_WARN},
		{"'92G'", "'crit':90,'unit':'G'", "92 G", SEVERITY_CRIT},
		{"'92G'", "'crit':'100GB'", "92 GB"},
		{0},
	});
}

static void test_money(void) {
	check_examples((const struct example[]){
		{"'$12.50'", "'crit':10", "$12.50", SEVERITY_CRIT},
		{"'€4.50'", "'unit':'€'", "€4.50"},
		{"'4.50 €'", "'prefix':'€'", "€4.50"},
		{"4.5", "'unit':'€'", "4.5 €"},
		{"'€0.31/kWh'", "'unit':'€/kWh','warn':0.3", "€0.31 /kWh", SEVERITY_WARN},
		{"'-$1,234.50'", "'crit':'$0..'", "−$1234.50", SEVERITY_CRIT},
		{"'R$ -5'", "'crit':10", "−R$5"},
		{"'£1.2m'", "'crit':1e6", "£1.2 M", SEVERITY_CRIT},
		{"-372000", "'prefix':'$','si':true", "−$372 k"},
		{"'CHF 12'", "'prefix':'CHF ','crit':10", "CHF 12", SEVERITY_CRIT},
		{"'€4'", "'prefix':'$'", "€4", SEVERITY_UNKNOWN, true},
		{"'€4'", "'crit':'$9'", "€4", SEVERITY_UNKNOWN, true},
		{"null", "'prefix':'$'", "–", SEVERITY_MISSING},
		{0},
	});
}

static void test_bands(void) {
	static const char room[] = "'warn':'18..24','crit':'10..30'";
	check_examples((const struct example[]){
		{"18", room, "18"},
		{"24", room, "24"},
		{"17.9", room, "17.9", SEVERITY_WARN},
		{"24.00001", room, "24.00001", SEVERITY_WARN},
		{"9", room, "9", SEVERITY_CRIT},
		{"31", room, "31", SEVERITY_CRIT},
		{"0.5", "'crit':'1..'", "0.5", SEVERITY_CRIT},
		{"-6", "'warn':'-5..-1'", "−6", SEVERITY_WARN},
		{"5", "'warn':'18..24','crit':5", "5", SEVERITY_CRIT},
		{"20", "'warn':'18..24','crit':30", "20"},
		{"15", "'warn':20,'crit':'10..'", "15", SEVERITY_WARN},
		{"25", "'warn':28,'crit':'10..30'", "25"},
		{"0.1", "'as':'percent','warn':'20..80%'", "10 %", SEVERITY_WARN},
		{"'400 ms'", "'warn':'500ms..2s'", "400 ms", SEVERITY_WARN},
		{"3", "'warn':'2k..500'", "3", SEVERITY_UNKNOWN, true},
		{0},
	});
}

static void test_clock_durations(void) {
	static const char as[] = "'as':'duration'";
	check_examples((const struct example[]){
		{"'01:02:03'", as, "1 h 2 min"},
		{"'2-03:04:05'", as, "2 d 3 h"},
		{"'2 days, 3:04'", as, "2 d 3 h"},
		{"'1:02.50'", as, "1 min 2 s"},
		{"'PT1H30M'", as, "1 h 30 min"},
		{"'P1W2DT0.5S'", as, "9 d 0 h"},
		{"'-PT5M'", as, "−5 min 0 s"},
		{"'100:00:00'", "'as':'duration','crit':'P4D'", "4 d 4 h", SEVERITY_CRIT},
		{"'12:34'", "'as':'duration','unit':'s'", "12 min 34 s"},
		{"'12:34'", "'as':'duration','unit':'min'", "12 h 34 min"},
		{"'12:34'", as, "12:34", SEVERITY_UNKNOWN, true},
		{"'P1M'", as, "P1M", SEVERITY_UNKNOWN, true},
		{"'01:62:03'", as, "01:62:03", SEVERITY_UNKNOWN, true},
		{"'01:02:03'", "", "01:02:03"},
		{0},
	});
}

static void test_times(void) {
	static const char until[] = "'as':'until','warn':'30d','crit':'7d'";
	static const char ago[] = "'as':'ago','warn':'30d','crit':'7d'";
	check_examples((const struct example[]){
		{"'2023-10-05T22:13:20Z'", until, "40 d ago", SEVERITY_CRIT},
		{"'2023-11-24T22:13:20Z'", until, "in 10 d", SEVERITY_WARN},
		{"'notAfter=Feb  2 22:13:20 2024 GMT'", until, "in 80 d"},
		{"'2023-11-13T22:13:20Z'", "'as':'until','crit':'7d','unit':'left'", "−1 d left",
	     SEVERITY_CRIT},
		{"'2024-02-02T22:13:20Z'", ago, "in 80 d", SEVERITY_UNKNOWN, true},
		{"'2023-10-05T22:13:20Z'", ago, "40 d ago", SEVERITY_OK, true},
		{"1700000003", "'as':'ago','crit':'5m'", "in 3 s"},
		{"'2023-11-14T21+00:00'", "'as':'ago'", "1 h 13 min ago"},
		{"'Tue, 14 Nov 2023 23:08:20 +0100'", "'as':'ago'", "5 min ago"},
		{"'Tue 2023-11-14 22:08:20 UTC'", "'as':'ago'", "5 min ago"},
		{"'2023-11-14 23:08:20.0 +0100 CET'", "'as':'ago'", "5 min ago"},
		{"'Tue Nov 14 22:08:20 CST 2023'", "'as':'ago'", "Tue Nov 14 22:08:20 CST 2023",
	     SEVERITY_UNKNOWN, true},
		{"'2023-11-14'", "'as':'day'", "Today"},
		{"'2023-11-15T00:00Z'", "'as':'day'", "Tomorrow"},
		{"'2023-11-13T23:59:59Z'", "'as':'day'", "Yesterday"},
		{"'2024-01-02'", "'as':'day'", "Tue 2 Jan"},
		{"'2025-01-02'", "'as':'day'", "Thu 2 Jan 2025"},
		{0},
	});
}

static void test_long_numbers_keep_their_digits(void) {
	check_examples((const struct example[]){
		{"9921020321007113", "'as':'text'", "9921020321007113"},
		{"-99210203210071131234", "", "-99210203210071131234"},
		{"1000000000000000", "'as':'text'", "1000000000000000"},
		{"9921020321007113", "'as':'bytes'", "8.81 PiB"},
		{0},
	});
}

static void test_map_patterns(void) {
	static const char map[] =
		"'map':'*=:warn,*(unhealthy)=:crit,Up*=:ok,5*=:crit,503=busy:warn,a*b*b=ab'";
	static const char ranges[] = "'map':'..0=none:off,0..10=low:ok,10..1k=high:warn'";
	check_examples((const struct example[]){
		{"'up 2 days'", map, "up 2 days"},
		{"'Up 3 hours (unhealthy)'", map, "Up 3 hours (unhealthy)", SEVERITY_CRIT},
		{"'Backup'", map, "Backup", SEVERITY_WARN},
		{"500", map, "500", SEVERITY_CRIT},
		{"503", map, "busy", SEVERITY_WARN},
		{"'abb'", map, "ab"},
		{"'aab'", map, "aab", SEVERITY_WARN},
		{"0", ranges, "none"},
		{"10", ranges, "low"},
		{"10.5", ranges, "high", SEVERITY_WARN},
		{"1001", ranges, "1001", SEVERITY_UNKNOWN},
		{0},
	});
}

static void test_rounding_reaches_no_threshold(void) {
	check_examples((const struct example[]){
		{"99.9512", "'unit':'%'", "99.95 %"},
		{"0.999512", "'as':'percent'", "99.95 %"},
		{"100.00012", "'unit':'%'", "100.0001 %"},
		{"-0.004", "'decimals':1", "−0.004"},
		{"79.96", "'decimals':0,'crit':80", "79.96"},
		{"80", "'decimals':0,'crit':80", "80", SEVERITY_CRIT},
		{"79.99999999999999", "'crit':80", "79.999999999998"},
		{"0.30000000000000004", "'crit':0.3", "0.3", SEVERITY_CRIT},
		{"999999", "'si':true,'crit':1e6", "999.999 k"},
		{"90061", "'as':'duration','warn':90030", "1 d 1 h 1 min", SEVERITY_WARN},
		{0},
	});
}

static void test_maps(void) {
	static const char up[] = "'map':'1=up:ok, 2=slow:warn, 0=down:crit'";
	static const char units[] = "'map':'active=ok,failed=crit,*=:warn'";
	check_examples((const struct example[]){
		{"1", up, "up"},
		{"'0.0'", up, "down", SEVERITY_CRIT},
		{"7", up, "7", SEVERITY_UNKNOWN},
		{"null", up, "–", SEVERITY_MISSING},
		{"'Failed\\n'", units, "Failed", SEVERITY_CRIT},
		{"'unknown'", units, "unknown", SEVERITY_WARN},
		{"''", units, "–", SEVERITY_MISSING},
		{"0", "'map':'0=off','unit':'W'", "off"},
		{"5", "'map':'0=off','unit':'W'", "5 W"},
		{"'unavailable'", "'map':'unavailable=offline:crit','crit':9", "offline", SEVERITY_CRIT},
		{"'idle'", "'map':'idle=:rgb(1, 2, 3)','crit':9", "idle"},
		{"99", "'map':'99=full','crit':90", "full", SEVERITY_CRIT},
		{"1", "'map':'1=12:30:'", "12:30"},
		{"'a,b'", "'map':[{'value':'a,b','text':'c=d','look':'warn'}]", "c=d", SEVERITY_WARN},
		{0},
	});
}

/* Reads a shown text back as a person would, in the format's own terms. */
static double read_back(const struct format *format, const char *text) {
	char plain[128];
	size_t length = 0;
	for (; *text; text++) {
		plain[length] = *text;
		length += *text != ',';
	}
	struct buffer cell = {0};
	value_put_data(&cell, VALUE_TEXT, F_WORD, plain, length);
	double number = format_read(format, (const struct value *)cell.data);
	buffer_finish(&cell);
	return number;
}

static int sign_of(double number) {
	return (number > 0) - (number < 0);
}

static double random_limit(uint64_t *seed) {
	double size = random_int(seed, 1, 9999) * pow(10, random_int(seed, -6, 9));
	return quantity_round_off(random_int(seed, 0, 5) ? size : -size);
}

static double random_near(uint64_t *seed, double target) {
	double distance = random_int(seed, -9, 9) * pow(10, random_int(seed, -11, 0));
	return quantity_round_off(target + distance * (target ? fabs(target) : 1));
}

static void test_no_text_reads_as_the_other_side_of_a_threshold(void) {
	static const char *const kinds[] = {
		"'unit':'W'",
		"'unit':'%'",
		"'si':true,'unit':'ms'",
		"'si':true,'unit':'MB'",
		"'as':'bytes'",
		"'as':'bytes','si':true,'unit':'/s'",
		"'as':'percent'",
		"'as':'duration'",
		"'as':'duration','unit':'ms'",
	};
	uint64_t seed = 12;
	for (int i = 0; i < 60000; i++) {
		char members[256], text[128];
		const char *kind = kinds[i % ARRAY_LENGTH(kinds)];
		bool share = strstr(kind, "percent");
		double warn = random_limit(&seed), crit = random_near(&seed, warn);
		const char *sign = share ? "%" : "";
		int length = snprintf(members, sizeof members, "%s,'warn':'%.17g%s','crit':'%.17g%s'", kind,
		                      warn, sign, crit, sign);
		if (random_int(&seed, 0, 2) == 0) {
			snprintf(members + length, sizeof members - length, ",'decimals':%d",
			         random_int(&seed, 0, 3));
		}
		struct buffer record = {0};
		struct format format = format_of(&record, members);
		double whole = share ? 1 : 100,
			   targets[] = {fmax(format.warn.low, format.warn.high),
		                    fmax(format.crit.low, format.crit.high), 0, whole};
		double number = random_near(&seed, targets[random_int(&seed, 0, 3)]);
		struct shown shown;
		format_show_number(&format, number, &shown);
		double read = read_back(&format, shown_join(&shown, text, sizeof text));
		/* Fifteen digits of a gibibyte come back a hair off the number that they were made from. */
		read = fabs(read - number) < 1e-14 * fabs(number) ? number : read;
		CHECK_THAT(format_severity(&format, read) == shown.severity &&
		               sign_of(read) == sign_of(number) &&
		               (*format.unit != '%' || sign_of(read - whole) == sign_of(number - whole)),
		           "%.17g with %s gave %s", number, members, text);
		buffer_finish(&record);
	}
}

static void test_an_age_changes_just_when_it_says(void) {
	uint64_t seed = 5;
	struct buffer record = {0};
	struct format format = format_of(&record, "'as':'ago','warn':'100s','crit':'25h'");
	for (int i = 0; i < 20000; i++) {
		double age = random_real(&seed, -1, 1) * pow(10, random_real(&seed, 0, 6));
		struct shown now, before, after;
		format_show_number(&format, age, &now);
		format_show_number(&format, age + fmax(now.redraw_in - 0.002, 0), &before);
		format_show_number(&format, age + now.redraw_in, &after);
		CHECK_THAT(strcmp(now.text, before.text) == 0 && now.severity == before.severity,
		           "%.17g: %s became %s too soon", age, now.text, before.text);
		CHECK_THAT(strcmp(now.text, after.text) != 0 || now.severity != after.severity ||
		               fabs(age) < 1,
		           "%.17g: %s woke for nothing", age, now.text);
	}
	buffer_finish(&record);
}

static void check_ticks(const char *members, double largest, double step, const char *expected) {
	struct buffer record = {0};
	struct format format = format_of(&record, members);
	struct format_scale scale = format_choose_scale(&format, largest);
	char all[256] = "";
	for (int i = 0; i < 3; i++) {
		size_t used = strlen(all);
		all[used] = '|';
		format_tick(&format, &scale, i * step, step, true, all + used + 1, 64);
	}
	CHECK_THAT(strcmp(all, expected) == 0, "%s gave %s", members, all);
	buffer_finish(&record);
}

static void test_an_axis_has_one_prefix(void) {
	check_ticks("'si':true,'unit':'s'", 0.02, 10, "|0|10 ms|20 ms");
	check_ticks("'as':'bytes','si':true,'unit':'/s'", 1.3e9, 0.5, "|0|0.5 GB/s|1.0 GB/s");
	check_ticks("'as':'percent'", 0.5, 25, "|0|25%|50%");
	check_ticks("'as':'duration'", 3600, 30, "|0|30 min|60 min");
	check_ticks("", 0.5, 0.25, "|0|0.25|0.50");
}

static void test_counters(void) {
	struct counter counter = {0};
	CHECK(isnan(counter_advance(&counter, 100, 10)));
	CHECK(counter_advance(&counter, 160, 12) == 30);
	CHECK(counter_advance(&counter, 170, 12) == 30);
	CHECK(counter_advance(&counter, 200, 14) == 20);
	CHECK(isnan(counter_advance(&counter, 5, 16)));
	CHECK(counter_advance(&counter, 5, 18) == 0);
	CHECK(isnan(counter_advance(&counter, NAN, 20)) && isnan(counter_advance(&counter, 9, 22)));
}

int main(void) {
	setenv("TZ", "UTC", 1);
	test_plain_numbers();
	test_words_show_as_written();
	test_readings_bring_units();
	test_prefixes();
	test_kinds_of_value();
	test_rounding_reaches_no_threshold();
	test_maps();
	test_bare_prefixes();
	test_money();
	test_bands();
	test_clock_durations();
	test_times();
	test_long_numbers_keep_their_digits();
	test_map_patterns();
	test_no_text_reads_as_the_other_side_of_a_threshold();
	test_an_age_changes_just_when_it_says();
	test_an_axis_has_one_prefix();
	test_counters();
}
