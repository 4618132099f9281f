#include <math.h>
#include <string.h>

#include "base/budget.h"
#include "check.h"
#include "command.h"
#include "nodes/widgets/history.h"

static bool update(struct history **history, struct budget *budget, double now, const char *json) {
	struct record *record = command_parse("%s", json);
	struct error error;
	bool done = history_update((void **)history,
	                           &(struct node_change){record, record, budget, now, .error = &error});
	CHECK(done || error_is_no_memory(&error));
	free(record);
	return done;
}

static void expect(const struct history *history, double now, const char *json) {
	struct buffer out = {0};
	history_encode(&out, history, now, 0);
	buffer_append(&out, "", 1);
	CHECK_THAT(strcmp(out.data + (*json ? strlen("\"values\":") : 0), json) == 0, "%s", out.data);
	buffer_finish(&out);
}

static void test_samples(struct budget *budget) {
	struct history *history = NULL;
	update(&history, budget, 0, "{'op':'chart','values':'1 2 3 4','value':'5 N/A','history':3}");
	expect(history, 0, "[[3],[4],[5,null]]");
	update(&history, budget, 0, "{'op':'chart','value':' 19%','history':2}");
	expect(history, 0, "[[5,null],[\"19%\"]]");
	update(&history, budget, 0, "{'op':'chart','value':null}");
	expect(history, 0, "[[5,null],[\"19%\"],[null]]");
	update(&history, budget, 0, "{'op':'chart','values':null}");
	expect(history, 0, "");
	history_destroy(history);
}

static void test_missed_samples_leave_gaps(struct budget *budget) {
	struct history *history = NULL;
	update(&history, budget, 100, "{'op':'chart','value':1,'interval':10,'history':5}");
	update(&history, budget, 114, "{'op':'chart','value':2,'interval':10,'history':5}");
	update(&history, budget, 134, "{'op':'chart','value':3,'interval':10,'history':5}");
	expect(history, 148, "[[1],[2],null,[3]]");
	CHECK(history_window(history, 148).redraw_in == 1);
	expect(history, 160, "[[2],null,[3],null,null]");
	expect(history, 1e18, "[null,null,null,null,null]");
	CHECK(isinf(history_window(history, 1e18).redraw_in));
	history_destroy(history);
}

static void test_failure_changes_nothing(struct budget *budget) {
	struct history *history = NULL;
	update(&history, budget, 0, "{'op':'log','values':['a',7],'history':4}");
	size_t limit = budget->limit_bytes, used = budget->used_bytes, spare = 0;
	for (;; spare += 8) {
		budget->limit_bytes = used + spare;
		if (update(&history, budget, 0, "{'op':'log','value':'b\\n\\nc\\n','history':9}")) {
			break;
		}
		expect(history, 0, "[\"a\",\"7\"]");
		CHECK(budget->used_bytes == used);
	}
	CHECK(spare > 0);
	expect(history, 0, "[\"a\",\"7\",\"b\",\"\",\"c\"]");
	budget->limit_bytes = limit;
	history_destroy(history);
}

int main(void) {
	struct budget budget;
	budget_init(&budget, 1 << 20);
	test_samples(&budget);
	test_missed_samples_leave_gaps(&budget);
	test_failure_changes_nothing(&budget);
	CHECK(budget.used_bytes == 0);
}
