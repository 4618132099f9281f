#include "nodes/widgets/chart/history.h"

#include <stdio.h>
#include <string.h>

#include "base/budget.h"
#include "nodes/widgets/chart/thinning.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"
#include "protocol/number.h"

/* Samples that were sent in order, each with an `age`, can arrive this much out of order. */
#define JITTER_SECONDS 1

void history_destroy(void *state) {
	struct history *history = state;
	if (history) {
		samples_finish(&history->samples);
		budget_free(history);
	}
}

const struct history *history_at(const void *state, double now, double wall) {
	/* No sample changes: only the name of its moment does, when the clock was set. */
	struct history *history = (struct history *)state;
	samples_follow_clock(&history->samples, wall - now);
	return history;
}

static double round_time(double time) {
	return round(CLAMP(time, -LIMIT_EPOCH, LIMIT_EPOCH) * 1000) / 1000;
}

static double newest_time(const struct samples *samples) {
	return samples->count ? samples_at(samples, samples->count - 1)->time : -INFINITY;
}

/* A reading as a client would have sent it. */
struct written {
	struct value head;
	char text[NUMBER_TEXT_BYTES + FORMAT_UNIT_BYTES];
};

static struct written write_reading(double number, const char *unit) {
	struct written written = {{.kind = VALUE_TEXT, .field = F_SAMPLE}};
	char digits[NUMBER_TEXT_BYTES];
	snprintf(written.text, sizeof written.text, "%s%s%s", number_format(digits, number),
	         strcmp(unit, "%") == 0 ? "" : " ", unit);
	return written;
}

/* Empty for a bare number. */
static const char *unit_of(const struct history *history, const struct sample *sample,
                           size_t series) {
	return sample->percents >> series & 1 ? "%" : history->unit;
}

struct format history_format(const struct history *history, const struct format *format) {
	const struct samples *samples = &history->samples;
	const char *unit = history->unit;
	for (size_t i = samples->count; !*unit && i-- > 0;) {
		unit = samples_at(samples, i)->percents ? "%" : "";
	}
	struct written one = write_reading(1, unit);
	return format_for_value(format, &one.head);
}

static void store_reading(struct sample *sample, size_t series, const struct format *format,
                          const struct value *reading) {
	double number = format_read(format, reading);
	bool percent = reading->kind == VALUE_PERCENT && number == reading->number;
	sample->readings[series] = isfinite(number) ? number : NAN;
	sample->percents = (sample->percents & ~(1u << series)) | percent << series;
}

/* Once the chart has a unit of its own, the readings that brought theirs are converted to it. */
static void convert_readings(struct history *history, const struct format *format) {
	bool converts_percents = format->as == AS_PERCENT;
	for (size_t i = 0; (*history->unit || converts_percents) && i < history->samples.count; i++) {
		struct sample *sample = samples_at(&history->samples, i);
		for (size_t series = 0; series < sample->count; series++) {
			const char *unit = unit_of(history, sample, series);
			if (*unit && !isnan(sample->readings[series])) {
				struct written reading = write_reading(sample->readings[series], unit);
				store_reading(sample, series, format, &reading.head);
			}
		}
	}
	history->unit[0] = '\0';
}

/* One update while its samples are stored. */
struct intake {
	struct history *history;
	const struct node_change *change;
	struct format format;
};

static void take_reading(struct intake *intake, struct sample *sample,
                         const struct value *reading) {
	struct history *history = intake->history;
	if (reading->kind == VALUE_TEXT && !intake->format.unit_is_given && !*history->unit &&
	    isfinite(format_read(&intake->format, reading))) {
		intake->format = format_for_value(&intake->format, reading);
		memcpy(history->unit, intake->format.unit, sizeof history->unit);
		intake->format.unit_is_given = *history->unit;
	}
	store_reading(sample, sample->count, &intake->format, reading);
	if (reading->kind != VALUE_MISSING && isnan(sample->readings[sample->count])) {
		format_check(&intake->format, reading, intake->change->warning);
	}
	sample->count++;
}

static void take_sample(struct intake *intake, const struct value *readings, double time,
                        bool dated) {
	struct sample *sample =
		samples_append(&intake->history->samples, dated ? time : round_time(time));
	sample->dated = dated;
	value_for_each(reading, readings) {
		take_reading(intake, sample, reading);
	}
}

/*
 * Without a time axis, order matters more than time. Samples from the future, as after a start with
 * a clock that is behind, move back so that what arrives now comes after them.
 */
static void move_into_past(struct samples *samples, double wall) {
	double lead = newest_time(samples) - round_time(wall);
	for (size_t i = 0; lead > JITTER_SECONDS && i < samples->count; i++) {
		struct sample *sample = samples_at(samples, i);
		sample->time = round_time(sample->time - lead);
		sample->dated = false;
	}
}

/* The time of an update's last sample, if it has no `times`. */
static double arrival_time(struct history *history, const struct node_change *change) {
	if (!history->has_time_axis) {
		move_into_past(&history->samples, change->wall);
	}
	double time = change->wall - record_number(change->update, F_AGE);
	double newest = newest_time(&history->samples);
	return time < newest && time >= newest - JITTER_SECONDS ? newest : time;
}

size_t history_count_given(const struct record *update) {
	const struct value *all = record_find(update, F_SAMPLES);
	return (all ? all->count : 0) + (record_find(update, F_SAMPLE) != NULL);
}

/* Samples with no times of their own are an interval apart, or else spread over the window. */
static void take_samples(struct intake *intake) {
	struct history *history = intake->history;
	const struct record *update = intake->change->update;
	const struct value *all = record_find(update, F_SAMPLES), *one = record_find(update, F_SAMPLE);
	const struct value *times = record_find(update, F_TIMES);
	const struct value *readings = all && all->count ? value_first(all) : one;
	size_t count = history_count_given(update);
	double last = times || count == 0 ? 0 : arrival_time(history, intake->change);
	double step =
		history->interval > 0 ? history->interval : history->window / (double)MAX(count, 1);
	for (size_t i = 0; i < count; i++) {
		take_sample(intake, readings,
		            times ? value_first(times)[i].number : last - (double)(count - 1 - i) * step,
		            times);
		readings = all && i + 1 < all->count ? value_next(readings) : one;
	}
	samples_sort(&history->samples);
}

/* One sample from before the window stays, for the line to come in from. */
static void keep_window(struct history *history, double wall, size_t wanted) {
	struct samples *samples = &history->samples;
	size_t before = samples_count_before(samples, wall - history->window);
	samples_keep_last(samples, samples->count - before + 1 + samples->counters);
	size_t limit = MAX(thinning_limit(samples), wanted);
	if (samples->count > limit) {
		thinning_apply(samples, thinning_bucket_seconds(samples, history->window));
		/* Only samples from the future can leave it still so full. */
		samples->count = MIN(samples->count, limit - limit / 8);
	}
}

static void drop_old_samples(struct history *history, const struct node_change *change) {
	const struct value *given = record_find(change->record, F_HISTORY);
	size_t usual = (size_t)record_number(change->record, F_HISTORY);
	history->limit = given ? usual : MAX(usual, history->given_count);
	if (given || history->window == 0) {
		samples_keep_last(&history->samples, history->limit);
	}
	if (history->window > 0) {
		keep_window(history, change->wall, given ? 0 : history->given_count);
	}
	samples_shrink(&history->samples, change->budget);
}

static size_t count_series(const struct record *update) {
	const struct value *all = record_find(update, F_SAMPLES), *one = record_find(update, F_SAMPLE);
	size_t count = one ? one->count : 0;
	if (all) {
		value_for_each(sample, all) {
			count = MAX(count, sample->count);
		}
	}
	return count;
}

/* Makes room for the update's samples, in place of the old ones if it has `values`. */
static bool make_room(struct history *history, const struct node_change *change) {
	const struct record *update = change->update;
	bool replaces = record_mentions(update, F_SAMPLES);
	struct samples fresh = {0};
	if (!samples_reserve(replaces ? &fresh : &history->samples, change->budget,
	                     history_count_given(update), count_series(update))) {
		return false;
	}
	if (replaces) {
		samples_finish(&history->samples);
		*history =
			(struct history){fresh, .given_count = MIN(history_count_given(update), LIMIT_HISTORY)};
	}
	return true;
}

bool history_update(void **state, const struct node_change *change) {
	struct history *history = *state ? *state : budget_calloc(change->budget, 1, sizeof *history);
	if (!history || !make_room(history, change)) {
		history_destroy(*state ? NULL : history);
		return error_no_memory(change->error);
	}
	*state = history;
	history->interval = record_number(change->record, F_INTERVAL);
	history->has_time_axis = record_find(change->record, F_WINDOW);
	history->window = record_number(change->record, F_WINDOW);
	history->samples.counters = record_boolean(change->record, F_RATE);
	samples_follow_clock(&history->samples, change->wall - change->now);

	struct intake intake = {history, change};
	format_init(&intake.format, change->record, NULL, change->wall);
	if (intake.format.unit_is_given) {
		convert_readings(history, &intake.format);
	} else if (*history->unit) {
		intake.format = history_format(history, &intake.format);
		intake.format.unit_is_given = true;
	}
	take_samples(&intake);
	format_check(&intake.format, NULL, change->warning);
	drop_old_samples(history, change);
	return true;
}

size_t history_count_missed(const struct history *history, double seconds) {
	if (history->interval == 0) {
		return 0;
	}
	return (size_t)CLAMP(floor(seconds / history->interval - 0.5), 0, (double)history->limit);
}

size_t history_first_in_slots(const struct history *history, double wall, size_t *empty) {
	const struct samples *samples = &history->samples;
	size_t first = samples->count, spare = history->limit, missed = 0;
	for (double next = wall; first > 0; first--) {
		double time = samples_at(samples, first - 1)->time;
		missed = history_count_missed(history, next - time);
		if (missed >= spare) {
			break;
		}
		spare -= missed + 1;
		next = time;
	}
	if (empty) {
		*empty = first > 0 ? spare : 0;
	}
	return first;
}

static void encode_readings(struct buffer *out, const struct history *history,
                            const struct sample *sample) {
	json_open(out, NULL, '[');
	for (size_t series = 0; series < sample->count; series++) {
		const char *unit = unit_of(history, sample, series);
		if (*unit && !isnan(sample->readings[series])) {
			struct written reading = write_reading(sample->readings[series], unit);
			json_put_string(out, NULL, reading.text);
		} else {
			json_put_number(out, NULL, sample->readings[series]);
		}
	}
	json_close(out, ']');
}

/* `count` missed samples, of which the first was due one interval after `time`. */
static void encode_missed(struct buffer *out, enum field_id field, const struct history *history,
                          double time, size_t count) {
	for (size_t i = 1; i <= count; i++) {
		json_put_number(out, NULL,
		                field == F_TIMES ? round_time(time + (double)i * history->interval) : NAN);
	}
}

/* Writes `values` or `times`. Where missed samples take slots, they are listed too. */
static void encode_list(struct buffer *out, enum field_id field, const struct history *history,
                        double wall) {
	const struct samples *samples = &history->samples;
	bool has_slots = !history->has_time_axis;
	size_t empty = 0, first = has_slots ? history_first_in_slots(history, wall, &empty) : 0;
	double next = first < samples->count ? samples_at(samples, first)->time : wall;
	json_open(out, fields[field].name, '[');
	encode_missed(out, field, history, next - (double)(empty + 1) * history->interval, empty);
	for (size_t i = first; i < samples->count; i++) {
		const struct sample *sample = samples_at(samples, i);
		if (field == F_TIMES) {
			json_put_number(out, NULL, round_time(sample->time));
		} else {
			encode_readings(out, history, sample);
		}
		next = i + 1 < samples->count ? samples_at(samples, i + 1)->time : wall;
		encode_missed(out, field, history, sample->time,
		              has_slots ? history_count_missed(history, next - sample->time) : 0);
	}
	json_close(out, ']');
}

void history_encode(struct buffer *out, const void *state, double now, double wall) {
	const struct history *history = history_at(state, now, wall);
	if (history->samples.count) {
		encode_list(out, F_SAMPLES, history, wall);
		encode_list(out, F_TIMES, history, wall);
	}
}
