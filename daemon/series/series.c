#include "series/series.h"

#include <stdlib.h>
#include <string.h>

#include "base/budget.h"
#include "protocol/fields.h"
#include "protocol/utf8.h"
#include "series/settings.h"

/* More of a state than this fits in no tile. */
#define MAX_TEXT_BYTES 120
/* A text is looked for among this many. Most series know only a few. */
#define SEARCHED_TEXTS 32
#define SPARE_TEXT_BYTES 1024

struct series *series_create(struct budget *budget) {
	struct series *series = budget_calloc(budget, 1, sizeof *series);
	if (series) {
		series->texts = budget_buffer(budget);
		series->color = SERIES_NO_COLOR;
		series->stack = STACK_UNKNOWN;
	}
	return series;
}

void series_destroy(struct series *series) {
	samples_finish(&series->samples);
	budget_free(series->summaries);
	buffer_finish(&series->texts);
	budget_free(series);
}

static size_t name_length(const char *name) {
	size_t length = strnlen(name, SERIES_NAME_BYTES - 1);
	return name[length] ? utf8_valid_length(name, length) : length;
}

void series_set_name(struct series *series, const char *name) {
	*(char *)mempcpy(series->name, name, name_length(name)) = '\0';
}

bool series_has_name(const struct series *series, const char *name) {
	size_t length = name_length(name);
	return series->name[length] == '\0' && strncmp(series->name, name, length) == 0;
}

void series_drop_summaries(struct series *series) {
	budget_free(series->summaries);
	series->summaries = NULL;
	series->summary_count = 0;
}

void series_cut(struct series *series, double time) {
	series->samples.count = isinf(time) ? 0 : samples_count_before(&series->samples, time);
	while (series->summary_count && series->summaries[series->summary_count - 1].time >= time) {
		series->summary_count--;
	}
}

void series_forget(struct series *series, double time, size_t spare) {
	struct samples *samples = &series->samples;
	samples_keep_last(samples, samples->count - samples_count_before(samples, time) + spare);
	size_t old = 0;
	for (; old < series->summary_count; old++) {
		const struct span *summary = &series->summaries[old];
		double next = old + 1 < series->summary_count ? summary[1].time : -INFINITY;
		if (fmax(next, summary->time + fmax(summary->weight, summary->seconds)) >= time) {
			break;
		}
	}
	if (old) {
		series->summary_count -= old;
		memmove(series->summaries, series->summaries + old,
		        series->summary_count * sizeof *series->summaries);
	}
}

bool series_has_ended(const struct series *series) {
	const struct samples *samples = &series->samples;
	return samples->count == 0 || isnan(samples_at(samples, samples->count - 1)->value);
}

static int compare_spans(const void *first, const void *second) {
	const struct span *a = first, *b = second;
	return (a->time > b->time) - (a->time < b->time);
}

void series_shift(struct series *series, double seconds) {
	struct samples *samples = &series->samples;
	for (size_t i = 0; i < samples->count; i++) {
		if (!samples_at(samples, i)->dated) {
			sample_set_time(samples_at(samples, i), samples_time(samples, i) + seconds);
			samples->unsorted = true;
		}
	}
	samples_sort(samples);
	for (size_t i = 0; i < series->summary_count; i++) {
		series->summaries[i].time += series->summaries[i].dated ? 0 : seconds;
	}
	if (series->summary_count) {
		qsort(series->summaries, series->summary_count, sizeof *series->summaries, compare_spans);
	}
}

size_t series_text_bytes(const struct value *text) {
	return MIN(text->bytes, 2 * sizeof *text + MAX_TEXT_BYTES);
}

static const struct value *text_at(const struct buffer *texts, size_t offset) {
	return (const struct value *)(texts->data + offset);
}

static double keep_text(struct buffer *texts, const struct value *text) {
	size_t length = utf8_valid_length(value_text(text), MIN(text->length, MAX_TEXT_BYTES));
	size_t offset = 0;
	for (int i = 0; i < SEARCHED_TEXTS && offset < texts->length; i++) {
		const struct value *kept = text_at(texts, offset);
		if (kept->length == length && memcmp(value_text(kept), value_text(text), length) == 0) {
			return (double)offset;
		}
		offset += kept->bytes;
	}
	offset = texts->length;
	value_put_data(texts, VALUE_TEXT, F_STATE, value_text(text), length);
	return (double)offset;
}

double series_keep_text(struct series *series, const struct value *text) {
	return keep_text(&series->texts, text);
}

/* Copies the texts that are in use. With `moving`, the series then refers to the copies. */
static void copy_texts(struct series *series, struct buffer *copies, bool moving) {
	for (size_t i = series->samples.count; i-- > 0 && !copies->failed;) {
		struct sample *sample = samples_at(&series->samples, i);
		if (sample->is_text) {
			double offset = keep_text(copies, text_at(&series->texts, (size_t)sample->value));
			sample->value = moving ? offset : sample->value;
		}
	}
	for (size_t i = 0; i < series->summary_count && !copies->failed; i++) {
		struct span *summary = &series->summaries[i];
		if (summary->is_text) {
			double offset = keep_text(copies, text_at(&series->texts, (size_t)summary->mean));
			summary->mean = moving ? offset : summary->mean;
		}
	}
}

void series_collect_texts(struct series *series) {
	if (series->texts.capacity <= 4 * series->texts_used_bytes + SPARE_TEXT_BYTES) {
		return;
	}
	/* The first copy only finds out whether there is memory for them all. */
	struct buffer copies = {series->texts.allocator};
	copy_texts(series, &copies, false);
	if (copies.failed) {
		buffer_finish(&copies);
		return;
	}
	buffer_truncate(&copies, 0);
	copy_texts(series, &copies, true);
	buffer_finish(&series->texts);
	series->texts = copies;
	series->texts_used_bytes = copies.length;
}

struct span series_sample(const struct series *series, size_t index) {
	const struct sample *sample = samples_at(&series->samples, index);
	struct span span = span_of_value(samples_time(&series->samples, index), sample->value, 0);
	span.is_percent = sample->is_percent;
	span.is_text = sample->is_text;
	return span;
}

const struct value *series_value(const struct series *series, const struct span *span,
                                 struct value *scratch) {
	if (span->is_text) {
		return text_at(&series->texts, (size_t)span->mean);
	}
	enum value_kind kind = isnan(span->mean)  ? VALUE_MISSING
	                       : span->is_percent ? VALUE_PERCENT
	                                          : VALUE_NUMBER;
	*scratch = (struct value){sizeof *scratch, kind, F_STATE, .number = span->mean};
	return scratch;
}
