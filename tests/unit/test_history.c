/* What charts and logs keep. */

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/budget.h"
#include "check.h"
#include "command.h"
#include "nodes/types.h"
#include "series/walk.h"

/* One widget's state. Its wall clock is its steady one. */
struct widget {
	struct budget *budget;
	const struct node_type *type;
	void *state;
};

static bool update(struct widget *widget, double now, const char *json) {
	struct record *record = command_parse("%s", json);
	struct error error, warning = {0};
	widget->type = node_type_of(record_op(record));
	bool done =
		widget->type->update(&widget->state, &(struct node_change){record, record, widget->budget,
	                                                               now, now, &error, &warning});
	CHECK(done || error_is_no_memory(&error));
	free(record);
	return done;
}

/* `json` is the list `values`. */
static void expect(const struct widget *widget, double now, const char *json) {
	struct buffer out = {0};
	widget->type->encode(&out, widget->state, now, now);
	buffer_append(&out, "", 1);
	*(strstr(out.data, ",\"times\"") ?: strchr(out.data, 0)) = '\0';
	CHECK_THAT(strcmp(out.data + (*json ? strlen("\"values\":") : 0), json) == 0, "%s", out.data);
	buffer_finish(&out);
}

/* The slots of its first series, with a dot for one that has no sample. */
static void expect_slots(const struct widget *chart, double now, const char *expected) {
	struct record *record = command_parse("{'op':'chart','interval':10,'history':5}");
	const struct store *store = chart->state;
	struct window window;
	window_init(&window, store, record, now);
	struct walk walk;
	struct span span;
	char slots[] = ".....";
	for (walk_init(&walk, store->series[0], &window, false); walk_next(&walk, &span);) {
		slots[4 + (int)span.time] = (char)('0' + span.mean);
	}
	CHECK_THAT(strcmp(slots, expected) == 0, "%s", slots);
	CHECK(!isnan(window_present(&window, store->series[0]).mean) == (expected[4] != '.'));
	free(record);
}

static void test_samples(struct budget *budget) {
	struct widget chart = {budget};
	update(&chart, 0, "{'op':'chart','values':'1 2 3 4','value':'5 N/A','history':3}");
	expect(&chart, 0, "[[3],[4],[5,null]]");
	update(&chart, 0, "{'op':'chart','value':' 19%','history':2}");
	expect(&chart, 0, "[[5,null],[\"19%\"]]");
	update(&chart, 0, "{'op':'chart','value':null}");
	expect(&chart, 0, "[[5,null],[\"19%\"],[null]]");
	update(&chart, 0, "{'op':'chart','values':null}");
	expect(&chart, 0, "");
	chart.type->destroy(chart.state);
}

static void test_missed_samples_leave_gaps(struct budget *budget) {
	struct widget chart = {budget};
	update(&chart, 100, "{'op':'chart','value':1,'interval':10,'history':5}");
	update(&chart, 114, "{'op':'chart','value':2,'interval':10,'history':5}");
	update(&chart, 134, "{'op':'chart','value':3,'interval':10,'history':5}");
	expect_slots(&chart, 148, ".12.3");
	expect_slots(&chart, 160, "2.3..");
	expect_slots(&chart, 1e9, ".....");
	chart.type->destroy(chart.state);
}

static void test_failure_changes_nothing(struct budget *budget) {
	struct widget log = {budget};
	update(&log, 0, "{'op':'log','values':['a',7],'history':4}");
	size_t limit = budget->limit_bytes, used = budget->used_bytes, spare = 0;
	for (;; spare += 8) {
		budget->limit_bytes = used + spare;
		if (update(&log, 0, "{'op':'log','value':'b\\n\\nc\\n','history':9}")) {
			break;
		}
		expect(&log, 0, "[\"a\",\"7\"]");
		CHECK(budget->used_bytes == used);
	}
	CHECK(spare > 0);
	expect(&log, 0, "[\"a\",\"7\",\"b\",\"\",\"c\"]");
	budget->limit_bytes = limit;
	log.type->destroy(log.state);
}

static struct buffer encode(const struct widget *widget) {
	struct buffer out = {0};
	widget->type->encode(&out, widget->state, 9, 9);
	buffer_append(&out, "", 1);
	return out;
}

static void test_series_survive_each_failure(struct budget *budget, const char *op) {
	static const char *const changes[] = {
		"'rows':[['a',1],['b','2 s']]",
		"'datasets':[{'name':'b','times':[3,4],'values':[3,'4 s']},{'name':'c','values':[5]}]",
		"'set':'x','rows':[['d',6]]",
		"'name':'e','value':7",
	};
	struct widget widget = {budget};
	char json[256];
	snprintf(json, sizeof json, "{'op':'%s','rows':[['z',0]]}", op);
	update(&widget, 1, json);
	size_t limit = budget->limit_bytes;
	for (size_t i = 0; i < ARRAY_LENGTH(changes); i++) {
		snprintf(json, sizeof json, "{'op':'%s',%s}", op, changes[i]);
		struct buffer before = encode(&widget);
		bool done = false;
		for (size_t spare = 0; !done; spare += 16) {
			budget->limit_bytes = budget->used_bytes + spare;
			done = update(&widget, 5, json);
			struct buffer after = encode(&widget);
			CHECK(done ? spare > 0 : strcmp(before.data, after.data) == 0);
			buffer_finish(&after);
		}
		buffer_finish(&before);
	}
	budget->limit_bytes = limit;
	widget.type->destroy(widget.state);
}

int main(void) {
	struct budget budget;
	budget_init(&budget, 1 << 20);
	test_samples(&budget);
	test_missed_samples_leave_gaps(&budget);
	test_failure_changes_nothing(&budget);
	test_series_survive_each_failure(&budget, "chart");
	test_series_survive_each_failure(&budget, "timeline");
	test_series_survive_each_failure(&budget, "bars");
	CHECK(budget.used_bytes == 0);
}
