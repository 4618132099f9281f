/* The storage of a series' samples and texts. */

#include <stdio.h>
#include <string.h>

#include "base/budget.h"
#include "check.h"
#include "protocol/macros.h"
#include "series/series.h"

static struct budget budget;

static struct sample *add(struct samples *samples, double time, double value) {
	CHECK(samples_reserve(samples, &budget, samples->count + 1));
	struct sample *sample = samples_append(samples, time, false);
	sample->value = value;
	return sample;
}

/* The model is a plain array, in which a late sample is moved back one place at a time. */
static void test_against_a_plain_array(void) {
	struct entry {
		double time, value;
	} model[400];
	struct samples samples = {0};
	size_t count = 0, limit = 1;
	uint64_t seed = 1;
	for (int round = 0; round < 3000; round++) {
		limit = round % 100 ? limit : (size_t)random_int(&seed, 1, 300);
		for (int added = round % 9 ? 1 : random_int(&seed, 1, 100); added > 0; added--) {
			struct entry entry = {round - (round % 3 ? 0 : random_int(&seed, 0, 50)),
			                      100 * round + added};
			add(&samples, entry.time, entry.value);
			size_t at = count++;
			for (; at > 0 && model[at - 1].time > entry.time; at--) {
				model[at] = model[at - 1];
			}
			model[at] = entry;
		}
		samples_sort(&samples);
		samples_keep_last(&samples, limit);
		samples_shrink(&samples, &budget);
		memmove(model, model + count - MIN(count, limit), MIN(count, limit) * sizeof *model);
		count = MIN(count, limit);

		CHECK(samples.count == count);
		for (size_t i = 0; i < count; i++) {
			CHECK(samples_time(&samples, i) == model[i].time);
			CHECK(samples_at(&samples, i)->value == model[i].value);
		}
		double time = model[random_int(&seed, 0, (int)count - 1)].time;
		size_t before = samples_count_before(&samples, time);
		CHECK(model[before].time == time && (before == 0 || model[before - 1].time < time));
	}
	samples_finish(&samples);
}

static void test_a_jump_moves_what_the_clock_stamped(void) {
	struct series *series = series_create(&budget);
	struct samples *samples = &series->samples;
	add(samples, 1010, 1);
	add(samples, 5000, 2)->dated = true;
	series_shift(series, 8000);
	CHECK(samples_time(samples, 0) == 5000 && samples_at(samples, 0)->value == 2);
	CHECK(samples_time(samples, 1) == 9010 && samples_at(samples, 1)->value == 1);
	series_destroy(series);
}

static void test_rates(void) {
	static const double cases[][3] = {{0, 100, NAN}, {2, 150, 25}, {3, 150, 0},   {4, 20, NAN},
	                                  {8, 60, 10},   {8, 70, NAN}, {9, NAN, NAN}, {10, 90, NAN}};
	struct samples samples = {0};
	for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
		add(&samples, cases[i][0], cases[i][1]);
		double rate = samples_rate(&samples, i);
		CHECK_THAT(rate == cases[i][2] || (isnan(rate) && isnan(cases[i][2])), "case %zu", i);
	}
	samples_finish(&samples);
}

/* Each state is a new text, as when it holds the time for which a container has been up. */
static void test_texts_that_are_dropped_are_freed(void) {
	struct series *series = series_create(&budget);
	for (int i = 0; i < 5000; i++) {
		struct {
			struct value head;
			char text[24];
		} state = {{sizeof state, VALUE_TEXT}};
		state.head.length = (uint32_t)snprintf(state.text, sizeof state.text, "Up %d minutes", i);
		CHECK(buffer_reserve(&series->texts, series_text_bytes(&state.head)));
		add(&series->samples, i, series_keep_text(series, &state.head))->is_text = true;
		samples_keep_last(&series->samples, 10);
		series_collect_texts(series);

		struct span oldest = {.mean = samples_at(&series->samples, 0)->value, .is_text = true};
		snprintf(state.text, sizeof state.text, "Up %d minutes", MAX(i - 9, 0));
		CHECK(strcmp(value_text(series_value(series, &oldest, NULL)), state.text) == 0);
		CHECK(budget.used_bytes < 16384);
	}
	series_destroy(series);
}

int main(void) {
	budget_init(&budget, 4 << 20);
	test_against_a_plain_array();
	test_a_jump_moves_what_the_clock_stamped();
	test_rates();
	test_texts_that_are_dropped_are_freed();
	CHECK(budget.used_bytes == 0);
}
