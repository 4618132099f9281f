/* The parts of the query source that need no server. */

#include <math.h>
#include <string.h>

#include "client/runner/sources/prometheus_lookup.h"
#include "client/runner/sources/prometheus_promql.h"
#include "client/runner/sources/prometheus_reducers.h"
#include "client/runner/sources/prometheus_window.h"
#include "protocol/json.h"
#include "tests/unit/check.h"

static const cJSON *find(void *variables, const char *name) {
	return json_member(variables, name);
}

static void test_variables_are_escaped_for_their_place(void) {
	static const struct {
		const char *query, *filled;
		enum promql_outcome outcome;
	} cases[] = {
		{"up{a=\"$host\"}", "up{a=\"10.0.0.1:9100\"}"},
		{"up{a =~ \"${host}x\"}", "up{a =~ \"10\\\\.0\\\\.0\\\\.1:9100x\"}"},
		{"up{a!~`$host`}", "up{a!~`10\\.0\\.0\\.1:9100`}"},
		{"up{a=~\"${host:raw}\"}", "up{a=~\"10.0.0.1:9100\"}"},
		{"up{a=\"$evil\"}", "up{a=\"\\\"} or x{'\\\\\\n\"}"},
		{"up{a!='$evil'}", "up{a!='\"} or x{\\'\\\\\\n'}"},
		{"up{a=~\"$many\"}", "up{a=~\"(a\\\\|b|7)\"}"},
		{"up{a=\"$one\"}", "up{a=\"only\"}"},
		{"up{a=\"\\\"\", b=~\"$one\"}", "up{a=\"\\\"\", b=~\"only\"}"},
		{"sum by (${labels:csv}) (x)", "sum by (job,mode) (x)"},
		{"x[$span] > $number", "x[1h30m] > -1.5"},
		{"label_replace(x, \"a\", \"$1$$one\", \"b\", \"(.*)$\")",
	     "label_replace(x, \"a\", \"$1$one\", \"b\", \"(.*)$\")"},
		{"x # it's $unknown\n + $number", "x # it's $unknown\n + -1.5"},
		{"$__interval $__rate_interval $__range $__range_s ${__interval_ms}",
	     "2m 135s 24h 86400 120000"},
		{"up{a=\"$many\"}", NULL, PROMQL_REFUSED},
		{"up + $evil", NULL, PROMQL_REFUSED},
		{"up{a=`$tick`}", NULL, PROMQL_REFUSED},
		{"up{a=\"$object\"}", NULL, PROMQL_REFUSED},
		{"up{a=\"${one:json}\"}", NULL, PROMQL_REFUSED},
		{"up{a=~\"$none\"}", NULL, PROMQL_NO_VALUE},
		{"up{a=\"$null\"}", NULL, PROMQL_NO_VALUE},
		{"up{a=\"$late\"}", NULL, PROMQL_WAITING},
	};
	cJSON *values = cJSON_Parse(
		"{\"host\":\"10.0.0.1:9100\",\"evil\":\"\\\"} or x{'\\\\\\n\",\"many\":[\"a|b\",7],"
		"\"one\":[\"only\"],\"labels\":[\"job\",\"mode\"],\"span\":\"1h30m\",\"number\":-1.5,"
		"\"tick\":\"`\",\"object\":{},\"none\":[],\"null\":null}");
	struct promql_variables variables = {find, values, steps_choose(86400, 900, 15, 15)};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		struct buffer out = {0};
		struct fault fault;
		CHECK_THAT(promql_fill(&out, cases[i].query, &variables, &fault) == cases[i].outcome, "%s",
		           cases[i].query);
		CHECK_THAT(!cases[i].filled || strcmp(out.data, cases[i].filled) == 0, "%s", out.data);
		buffer_finish(&out);
	}
	cJSON_Delete(values);
}

static void test_steps(void) {
	struct steps hour = steps_choose(3600, 1000, 15, 15), slow = steps_choose(3600, 1000, 60, 60);
	CHECK(hour.interval == 15 && hour.rate_interval == 60);
	CHECK(slow.interval == 60 && slow.rate_interval == 240);
	CHECK(steps_choose(7 * 86400, 1000, 15, 15).interval == 600);
	double seconds;
	CHECK(steps_parse("1h30m", &seconds) && seconds == 5400);
	CHECK(steps_parse("1M", &seconds) && seconds == 30 * 86400);
	CHECK(!steps_parse("", &seconds) && !steps_parse("1d/d", &seconds));
}

static void test_lookups(void) {
	struct lookup lookup;
	CHECK(lookup_parse(&lookup, " label_values( up{a=\"x,y)\"} , job ) "));
	CHECK(lookup.kind == LOOKUP_LABEL_VALUES && strcmp(lookup.label, "job") == 0);
	CHECK(strncmp(lookup.inner, "up{a=\"x,y)\"} ", lookup.inner_length) == 0);
	CHECK(lookup_parse(&lookup, "label_values(job)") && !lookup.inner_length);
	CHECK(lookup_parse(&lookup, "query_result(sum(up))") && lookup.inner_length == 7);
	CHECK(lookup_parse(&lookup, "label_values_total") && !lookup.kind);
	CHECK(!lookup_parse(&lookup, "label_values(up, ../admin)"));
	CHECK(!lookup_parse(&lookup, "label_values(up{a=\"b\"})"));
	CHECK(!lookup_parse(&lookup, "label_values(up{a=\"b\", })"));
	CHECK(!lookup_parse(&lookup, "label_values("));
}

/* Series 0 to 3 each come and go in their own rhythm. */
static bool exists(int series, double time) {
	return (long)time / (200 + 170 * series) % 3 != 0;
}

static struct answer serve(struct span span, double step) {
	struct answer answer = {calloc(4, sizeof *answer.series)};
	for (int i = 0; i < 4; i++) {
		struct time_series series = {cJSON_CreateObject()};
		cJSON_AddStringToObject(series.labels, "n", (char[]){(char)('0' + i), 0});
		for (int n = 0; span.start + n * step <= span.end; n++) {
			struct point point = {span.start + n * step, span.start + n * step + i};
			buffer_append(&series.points, &point, exists(i, point.time) ? sizeof point : 0);
		}
		if (series.points.length) {
			answer.series[answer.count++] = series;
		} else {
			time_series_finish(&series);
		}
	}
	return answer;
}

/* However the clock moves, the pieces must add up to what one request for the whole would give. */
static void test_a_window_equals_a_fresh_answer(void) {
	const double length = 600, step = 20;
	struct window window = {0};
	uint64_t seed = 1;
	double now = 1e6, asked = 0;
	for (int round = 0; round < 500; round++) {
		now += round % 50 == 49 ? random_real(&seed, -2000, 2000) : random_real(&seed, 0, 45);
		struct span span = window_next(&window, length, step, now);
		struct answer part = serve(span, step);
		struct answer whole = serve(window_next(&(struct window){0}, length, step, now), step);
		asked += span.end - span.start;
		CHECK(window_merge(&window, &part, span, length, step));
		CHECK_THAT(window.held.count == whole.count, "round %d", round);
		for (size_t i = 0; i < whole.count; i++) {
			const struct buffer *held = &window.held.series[i].points;
			CHECK(held->length == whole.series[i].points.length);
			CHECK(memcmp(held->data, whole.series[i].points.data, held->length) == 0);
		}
		answer_finish(&part);
		answer_finish(&whole);
	}
	CHECK(asked < 500 * length / 4);
	window_finish(&window);
}

static void test_reducers(void) {
	static const struct {
		const char *name;
		double result;
	} cases[] = {{"first", 4}, {"last", 6},  {"min", 1},    {"max", 9},    {"sum", 20}, {"mean", 5},
	             {"count", 4}, {"range", 8}, {"median", 5}, {"delta", 11}, {"diff", 2}};
	struct point points[] = {{1, 4}, {2, 9}, {3, NAN}, {4, 1}, {5, 6}};
	struct time_series series = {.points = {.data = (char *)points, .length = sizeof points}};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		const struct reducer *reducer = reducer_find(cases[i].name, strlen(cases[i].name));
		CHECK_THAT(reducer_apply(reducer, &series) == cases[i].result, "%s", cases[i].name);
	}
}

int main(void) {
	test_variables_are_escaped_for_their_place();
	test_steps();
	test_lookups();
	test_a_window_equals_a_fresh_answer();
	test_reducers();
	return 0;
}
