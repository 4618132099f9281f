/* The storage of a chart's samples, and its thinning. */

#include <string.h>

#include "base/budget.h"
#include "check.h"
#include "nodes/widgets/chart/thinning.h"
#include "protocol/macros.h"

static struct budget budget;

static struct sample *add(struct samples *samples, double time, double reading, size_t width) {
	CHECK(samples_reserve(samples, &budget, 1, width));
	struct sample *sample = samples_append(samples, time);
	sample->readings[0] = reading;
	return sample;
}

static bool same(double a, double b) {
	return a == b || (isnan(a) && isnan(b));
}

/* The model is a plain array, in which a late sample is moved back one place at a time. */
static void test_against_a_plain_array(void) {
	struct entry {
		double time, last;
		size_t width;
	} model[301];
	struct samples samples = {0};
	size_t count = 0, limit = 1;
	uint64_t seed = 1;
	for (int round = 0; round < 20000; round++) {
		limit = round % 1000 ? limit : (size_t)random_int(&seed, 1, 300);
		struct entry entry = {floor(round / 3.0) - (round % 7 ? 0 : random_int(&seed, 0, 50)),
		                      round, (size_t)random_int(&seed, 1, 1 + round / 1300)};
		add(&samples, entry.time, 0, entry.width)->readings[entry.width - 1] = entry.last;
		samples_sort(&samples);
		samples_keep_last(&samples, limit);

		size_t at = count++;
		for (; at > 0 && model[at - 1].time > entry.time; at--) {
			model[at] = model[at - 1];
		}
		model[at] = entry;
		memmove(model, model + count - MIN(count, limit), MIN(count, limit) * sizeof *model);
		count = MIN(count, limit);

		size_t i = (size_t)random_int(&seed, 0, (int)count - 1);
		CHECK(samples.count == count && samples_at(&samples, i)->time == model[i].time);
		CHECK(samples_value(&samples, i, model[i].width - 1) == model[i].last);
		CHECK(isnan(samples_value(&samples, i, model[i].width)));
		size_t before = samples_count_before(&samples, model[i].time);
		CHECK(model[before].time == model[i].time &&
		      (before == 0 || model[before - 1].time < model[i].time));
	}
	samples_finish(&samples);
}

static void test_failure_changes_nothing(void) {
	struct samples samples = {0};
	add(&samples, 1, 7, 1);
	size_t limit = budget.limit_bytes;
	budget.limit_bytes = budget.used_bytes;
	CHECK(!samples_reserve(&samples, &budget, 100, 1) && !samples_reserve(&samples, &budget, 1, 2));
	CHECK(samples.count == 1 && samples.width == 1 && samples_value(&samples, 0, 0) == 7);
	budget.limit_bytes = limit;
	samples_finish(&samples);
}

static void test_a_jump_moves_what_the_clock_stamped(void) {
	struct samples samples = {0};
	samples_follow_clock(&samples, 1000);
	add(&samples, 1010, 1, 1);
	add(&samples, 5000, 2, 1)->dated = true;
	samples_follow_clock(&samples, 1000.01);
	CHECK(samples_at(&samples, 0)->time == 1010);
	samples_follow_clock(&samples, 9000);
	CHECK(samples_at(&samples, 0)->time == 5000 && samples_value(&samples, 0, 0) == 2);
	CHECK(samples_at(&samples, 1)->time == 9010 && samples_value(&samples, 1, 0) == 1);
	samples_finish(&samples);
}

static void test_rates(void) {
	static const double cases[][3] = {{0, 100, NAN}, {2, 150, 25}, {3, 150, 0},   {4, 20, NAN},
	                                  {8, 60, 10},   {8, 70, NAN}, {9, NAN, NAN}, {10, 90, NAN}};
	struct samples samples = {.counters = true};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		add(&samples, cases[i][0], cases[i][1], 1);
		CHECK_THAT(same(samples_value(&samples, i, 0), cases[i][2]), "case %zu", i);
	}
	samples_finish(&samples);
}

/* A day of noise at one sample a second, with a spike in one series every 1,000 seconds. */
static void test_thinning_keeps_spikes_and_gaps(size_t width, bool counters) {
	const int day = 86400, hole = 40500;
	struct samples samples = {.counters = counters};
	double totals[16] = {0};
	uint64_t seed = width;
	for (int second = 0; second < day; second++) {
		struct sample *sample = add(&samples, second, 0, width);
		for (size_t series = 0; series < width; series++) {
			bool spike = second % 1000 == 7 && (size_t)second / 1000 % width == series;
			double value = spike ? 1000 + second : random_int(&seed, 0, 100);
			totals[series] += value;
			sample->readings[series] = second == hole ? NAN : counters ? totals[series] : value;
		}
		if (samples.count > thinning_limit(&samples)) {
			thinning_apply(&samples, thinning_bucket_seconds(&samples, day));
			CHECK(samples.count < thinning_limit(&samples) * 4 / 5);
			CHECK(samples_at(&samples, samples.count - 1)->time == second);
		}
	}
	for (int second = 7; second < day; second += 1000) {
		size_t index = samples_count_before(&samples, second);
		CHECK(samples_value(&samples, index, (size_t)second / 1000 % width) == 1000 + second);
	}
	CHECK(isnan(samples_value(&samples, samples_count_before(&samples, hole), 0)));
	for (size_t i = 1; i < samples.count; i++) {
		double step = samples_at(&samples, i)->time - samples_at(&samples, i - 1)->time;
		CHECK(step <= thinning_bucket_seconds(&samples, day) + 1);
	}
	samples_finish(&samples);
}

int main(void) {
	budget_init(&budget, 4 << 20);
	test_against_a_plain_array();
	test_failure_changes_nothing();
	test_a_jump_moves_what_the_clock_stamped();
	test_rates();
	test_thinning_keeps_spikes_and_gaps(1, false);
	test_thinning_keeps_spikes_and_gaps(3, true);
	test_thinning_keeps_spikes_and_gaps(16, false);
	CHECK(budget.used_bytes == 0);
}
