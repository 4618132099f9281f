#include "series/intake.h"

#include <string.h>

#include "base/budget.h"
#include "series/settings.h"

void intake_count_value(struct intake_size *size, const struct value *value) {
	size->samples++;
	size->text_bytes += value && value->kind == VALUE_TEXT ? series_text_bytes(value) : 0;
}

static const struct value *cell_at(const struct value *row, int index) {
	const struct value *cell = value_first(row);
	while (index-- > 0) {
		cell = value_next(cell);
	}
	return cell;
}

void intake_count_dataset(struct intake_size *size, const struct record *dataset) {
	const struct value *values = record_find(dataset, F_DATASET_VALUES);
	const struct value *summaries = record_find(dataset, F_SUMMARIES);
	if (values) {
		value_for_each(value, values) {
			intake_count_value(size, value);
		}
	}
	if (summaries) {
		value_for_each(row, summaries) {
			intake_count_value(size, cell_at(row, SUMMARY_MEAN));
			size->samples--;
		}
	}
}

static double convert(const struct format *format, double number, const struct notation *from) {
	struct written_reading reading = notation_write(from, number);
	number = isnan(number) ? NAN : format_read(format, &reading.head);
	return isfinite(number) ? number : NAN;
}

static void convert_summaries(struct series *series, const struct format *format,
                              const struct notation *from) {
	for (size_t i = 0; i < series->summary_count; i++) {
		struct span *summary = &series->summaries[i];
		summary->low = convert(format, summary->low, from);
		summary->mean = convert(format, summary->mean, from);
		summary->high = convert(format, summary->high, from);
		summary->sum = convert(format, summary->sum, from);
		summary->edge_low = summary->edge_high = NAN;
		if (isnan(summary->low + summary->mean + summary->high)) {
			series_drop_summaries(series);
		}
	}
}

static void convert_series(struct series *series, const struct format *format, bool percents) {
	struct notation from = series->notation;
	for (size_t i = 0; i < series->samples.count; i++) {
		struct sample *sample = samples_at(&series->samples, i);
		if (sample->is_percent ? percents : !notation_is_bare(&series->notation)) {
			from = sample->is_percent ? NOTATION_PERCENT : series->notation;
			sample->value = convert(format, sample->value, &from);
			sample->is_percent = false;
		}
	}
	if (!notation_is_bare(&from)) {
		convert_summaries(series, format, &from);
	}
	series->notation = (struct notation){0};
}

static void set_notation(struct intake *intake, struct notation notation) {
	intake->series->notation = notation;
	intake->format = notation_format(&notation, &intake->format);
	intake->format.unit_is_given = *notation.unit && *intake->format.unit;
}

void intake_init(struct intake *intake, struct store *store, size_t index,
                 const struct node_change *change) {
	struct series *series = store->series[index];
	struct part part;
	settings_init(&part, store, index, change->record);
	*intake = (struct intake){store, series, change, settings_format(&part, NULL, change->wall)};
	struct format *format = &intake->format;
	format_check(format, NULL, change->warning);
	format->reads_quantities = true;
	if (store->kind->keeps_cells) {
		return;
	}
	bool percents = format->as == AS_PERCENT && (record_mentions(change->update, F_AS) ||
	                                             record_mentions(change->update, F_OVERRIDE));
	bool is_bare = notation_is_bare(&series->notation);
	if (format->unit_is_given && (!is_bare || percents)) {
		convert_series(series, format, percents);
	} else if (!is_bare) {
		set_notation(intake, series->notation);
	}
}

/* The first reading with a unit gives it to its series, unless another series has one of its kind.
 */
static void adopt_notation(struct intake *intake, const struct value *reading) {
	const struct store *store = intake->store;
	struct notation own = notation_of(&intake->format, reading);
	if (notation_is_bare(&own) || strcmp(own.unit, "%") == 0) {
		return;
	}
	for (size_t i = 0; i < store->count; i++) {
		const struct notation *other = &store->series[i]->notation;
		if (*other->unit) {
			struct format shared = notation_format(other, &intake->format);
			shared.unit_is_given = true;
			own =
				*shared.unit && *own.unit && isfinite(format_read(&shared, reading)) ? *other : own;
			break;
		}
	}
	set_notation(intake, own);
}

static void read_number(struct intake *intake, struct sample *sample, const struct value *value) {
	if (value->kind == VALUE_TEXT && !intake->format.unit_is_given &&
	    notation_is_bare(&intake->series->notation) &&
	    isfinite(format_read(&intake->format, value))) {
		adopt_notation(intake, value);
	}
	double number = format_read(&intake->format, value);
	if (isfinite(number)) {
		sample->value = number;
		sample->is_percent = value->kind == VALUE_PERCENT
		                         ? number == value->number
		                         : value->kind == VALUE_TEXT && !*intake->format.unit &&
		                               strchr(value_text(value), '%');
	} else if (isnan(number) && !intake->change->warning->code) {
		struct format strict = intake->format;
		strict.as = strict.as == AS_TEXT ? AS_NUMBER : strict.as;
		if (format_check(&strict, value, intake->change->warning) && value->kind == VALUE_TEXT &&
		    !quantity_is_missing(value_text(value))) {
			error_set(intake->change->warning, ERROR_BAD_VALUE, "value",
			          "value \"%.40s\" is not a number, so it is a gap; a timeline shows words",
			          value_text(value));
		}
	}
}

static void keep_cell(struct intake *intake, struct sample *sample, const struct value *value) {
	sample->is_text = value->kind == VALUE_TEXT;
	sample->is_percent = value->kind == VALUE_PERCENT;
	sample->value = sample->is_text ? series_keep_text(intake->series, value) : value->number;
}

void intake_add(struct intake *intake, const struct value *value, double time, bool dated) {
	struct sample *sample = samples_append(&intake->series->samples, time, dated);
	sample->omitted = !value;
	if (value && value->kind != VALUE_MISSING && value->kind != VALUE_DEFAULT) {
		(intake->store->kind->keeps_cells ? keep_cell : read_number)(intake, sample, value);
	}
}

double intake_spacing(const struct record *record, size_t count) {
	double interval = record_number(record, F_INTERVAL);
	return interval > 0 ? interval : record_number(record, F_WINDOW) / (double)MAX(count, 1);
}

void intake_add_dataset(struct intake *intake, const struct record *dataset, double arrival,
                        double from) {
	struct series *series = intake->series;
	const struct value *values = record_find(dataset, F_DATASET_VALUES);
	const struct value *times = record_find(dataset, F_TIMES);
	const struct value *start = record_find(dataset, F_DATASET_START);
	const struct value *like = record_find(dataset, F_DATASET_LIKE);
	series->step = record_number(dataset, F_DATASET_STEP);
	series->ttl = record_number(dataset, F_DATASET_TTL);
	if (like && !intake->format.unit_is_given && !intake->store->kind->keeps_cells) {
		set_notation(intake, notation_of(&intake->format, like));
	}
	if (!values) {
		return;
	}
	double step =
		series->step > 0 ? series->step : intake_spacing(intake->change->record, values->count);
	double first = start ? start->number : arrival - step * ((double)values->count - 1);
	size_t i = 0;
	value_for_each(value, values) {
		double time = times ? value_first(times)[i].number : first + (double)i * step;
		if (time >= from) {
			intake_add(intake, value, time, times || start);
		}
		i++;
	}
}

bool intake_reserve_summaries(struct span **summaries, const struct record *dataset,
                              const struct node_change *change) {
	const struct value *rows = record_find(dataset, F_SUMMARIES);
	bool wanted = rows && rows->count;
	*summaries = wanted ? budget_calloc(change->budget, rows->count, sizeof **summaries) : NULL;
	return !wanted || *summaries;
}

static struct span read_summary(struct intake *intake, const struct value *row) {
	double cells[SUMMARY_CELLS] = {0};
	size_t i = 0;
	value_for_each(cell, row) {
		cells[i++] = value_reading(cell);
	}
	struct span span = span_of_value(CLAMP(cells[SUMMARY_TIME], -LIMIT_EPOCH, LIMIT_EPOCH),
	                                 cells[SUMMARY_MEAN], fmin(cells[SUMMARY_WEIGHT], LIMIT_EPOCH));
	span.dated = true;
	const struct value *mean = cell_at(row, SUMMARY_MEAN);
	if (row->count == SUMMARY_CELLS) {
		span.low = fmin(cells[SUMMARY_LOW], span.mean);
		span.high = fmax(cells[SUMMARY_HIGH], span.mean);
		span.sum = cells[SUMMARY_SUM];
		span.seconds = (float)fmin(fmax(cells[SUMMARY_SECONDS], 0), LIMIT_EPOCH);
		span.after_gap = cells[SUMMARY_AFTER_GAP] > 0;
		span.edge_low = (float)cells[SUMMARY_EDGE_LOW];
		span.edge_high = (float)cells[SUMMARY_EDGE_HIGH];
	} else if (mean->kind == VALUE_TEXT && intake->store->kind->keeps_cells) {
		span.mean = series_keep_text(intake->series, mean);
		span.is_text = true;
	}
	return span;
}

void intake_add_summaries(struct intake *intake, struct span *summaries,
                          const struct record *dataset) {
	struct series *series = intake->series;
	series_drop_summaries(series);
	series->summaries = summaries;
	value_for_each(row, record_find(dataset, F_SUMMARIES)) {
		struct span span = read_summary(intake, row);
		if (!isnan(span.mean)) {
			summaries[series->summary_count++] = span;
		}
	}
	series_shift(series, 0);
}

static bool check_summaries(const struct value *rows, struct error *error) {
	value_for_each(row, rows) {
		if ((row->count != SUMMARY_CELLS && row->count != STATE_SUMMARY_CELLS) ||
		    isnan(value_reading(cell_at(row, SUMMARY_TIME))) ||
		    !(value_reading(cell_at(row, SUMMARY_WEIGHT)) > 0)) {
			return error_set(error, ERROR_BAD_VALUE, "datasets",
			                 "datasets: summaries must be as dump writes them");
		}
	}
	return true;
}

bool intake_check_dataset(const struct record *dataset, struct error *error) {
	const struct value *values = record_find(dataset, F_DATASET_VALUES);
	const struct value *times = record_find(dataset, F_TIMES);
	const struct value *summaries = record_find(dataset, F_SUMMARIES);
	bool has_start = record_find(dataset, F_DATASET_START);
	uint32_t count = values ? values->count : 0;
	if (times && times->count != count) {
		return error_set(error, ERROR_BAD_VALUE, "datasets",
		                 "datasets: times must have one time for each value, got %u for %u values",
		                 times->count, count);
	}
	if (has_start && (times || !record_find(dataset, F_DATASET_STEP))) {
		return error_set(error, ERROR_BAD_VALUE, "datasets",
		                 "datasets: give either times, or start and step");
	}
	return !summaries || check_summaries(summaries, error);
}
