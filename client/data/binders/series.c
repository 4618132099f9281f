/* A table as samples: a series in each column, or in the rows that have the same keys. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/command/json_text.h"
#include "client/data/binders/binder.h"
#include "client/data/table/columns.h"
#include "client/data/times.h"
#include "protocol/number.h"
#include "protocol/quantity.h"

struct sample {
	double time;
	size_t row;
	const char *name; /* Of its series, or "". */
};

struct chart {
	struct command *command;
	const struct table *table;
	struct sample *samples;
	size_t count;
	size_t label_column; /* It names the samples. NO_COLUMN if none does. */
	const size_t *columns;
	size_t width;
	bool has_decimal_commas;
	struct buffer names;
	struct fault *fault;
};

void bind_warn_of_limit(struct command *command, size_t sample_count) {
	snprintf(command->warning, sizeof command->warning,
	         "a chart holds %d samples, so the first %zu are left out", LIMIT_HISTORY,
	         sample_count - LIMIT_HISTORY);
}

static bool has_times(const struct chart *chart) {
	return chart->table->time_column != NO_COLUMN;
}

/* A timeline's samples are states, and its payload is pairs. */
static bool takes_words(const struct chart *chart) {
	return shape_of(chart->command->op) != SHAPE_SERIES;
}

static int compare_samples(const void *left, const void *right) {
	const struct sample *a = left, *b = right;
	int order = strverscmp(a->name, b->name);
	return order                ? order
	       : a->time != b->time ? (a->time > b->time) - (a->time < b->time)
	                            : (a->row > b->row) - (a->row < b->row);
}

static bool read_time(const struct chart *chart, struct sample *sample) {
	const char *text = table_cell(chart->table, sample->row, chart->table->time_column);
	if (!has_times(chart) || time_parse(text, &sample->time)) {
		return true;
	}
	fault_at(chart->fault, table_line(chart->table, sample->row),
	         "\"%.40s\" is not a time: write it as 2024-03-31T14:05:00Z, as 2024-03-31 14:05, or "
	         "in seconds since 1970",
	         text);
	return fault_brief(chart->fault, "not a time");
}

/* Appends the name that a row's key columns give, as a C string. */
static void append_row_name(struct buffer *out, const struct table *table, size_t row) {
	table_join_cells(out, table, row, &table->keys, " ");
	buffer_append(out, "", 1);
}

/* Sorts by series and then by time, since exports often have the newest row first. */
static bool read_samples(struct chart *chart) {
	for (size_t row = 0; row < chart->count; row++) {
		append_row_name(&chart->names, chart->table, row);
	}
	if (chart->names.failed ||
	    !(chart->samples = calloc(chart->count + 1, sizeof *chart->samples))) {
		return fault_no_memory(chart->fault);
	}
	const char *name = chart->names.data;
	for (size_t row = 0; row < chart->count; row++, name += strlen(name) + 1) {
		chart->samples[row] = (struct sample){.row = row, .name = name};
		if (!read_time(chart, &chart->samples[row])) {
			return false;
		}
	}
	qsort(chart->samples, chart->count, sizeof *chart->samples, compare_samples);
	return true;
}

/* A number such as 4,50 shows that the comma of 1,234 elsewhere in the file is a decimal mark. */
static bool find_decimal_comma(const struct chart *chart) {
	for (size_t row = 0; row < chart->count; row++) {
		for (size_t i = 0; i < chart->width; i++) {
			const char *cell = table_cell(chart->table, row, chart->columns[i]),
					   *comma = strchr(cell, ',');
			struct quantity quantity;
			if (comma && !strpbrk(comma + 1, ",.") &&
			    quantity_parse(cell, &quantity) == QUANTITY_NUMBER) {
				return true;
			}
		}
	}
	return false;
}

static enum quantity_kind parse_cell(const struct chart *chart, const char *cell,
                                     struct quantity *quantity) {
	enum quantity_kind kind = quantity_parse(cell, quantity);
	char swapped[64];
	if (!chart->has_decimal_commas || strlen(cell) >= sizeof swapped) {
		return kind;
	}
	/* With the marks swapped, 1,234 is plain and 1.234 is the one in doubt. */
	for (size_t i = 0; i <= strlen(cell); i++) {
		swapped[i] = cell[i] == ',' ? '.' : cell[i] == '.' ? ',' : cell[i];
	}
	return quantity_parse(swapped, quantity);
}

static bool refuse_cell(const struct chart *chart, size_t row, size_t column,
                        enum quantity_kind kind) {
	const struct table *table = chart->table;
	char name[64];
	snprintf(name, sizeof name, "%.60s", table_heading(table, column));
	if (!*name) {
		snprintf(name, sizeof name, "column %zu", column + 1);
	}
	fault_at(chart->fault, table_line(table, row), "\"%.40s\" in %s %s",
	         table_cell(table, row, column), name,
	         kind == QUANTITY_AMBIGUOUS
	             ? "is ambiguous: write it with a decimal point, and no groups of digits"
	             : "is not a number: choose the columns with pick=, name series by one with by=, "
	               "or drop a title with skip=");
	return fault_brief(chart->fault, "not a number");
}

static cJSON *make_reading(const struct quantity *quantity) {
	if (!*quantity->unit || !isfinite(quantity->number)) {
		return isfinite(quantity->number) ? cJSON_CreateNumber(quantity->number)
		                                  : cJSON_CreateNull();
	}
	char digits[NUMBER_TEXT_BYTES], text[NUMBER_TEXT_BYTES + QUANTITY_UNIT_BYTES];
	snprintf(text, sizeof text, "%s%s", number_format(digits, quantity->number), quantity->unit);
	return cJSON_CreateString(text);
}

static bool append_cell(const struct chart *chart, cJSON *list, size_t row, size_t column) {
	const char *cell = table_cell(chart->table, row, column);
	struct quantity quantity;
	enum quantity_kind kind = parse_cell(chart, cell, &quantity);
	bool is_word =
		kind == QUANTITY_WORD || (kind == QUANTITY_MISSING && *cell && takes_words(chart));
	if (kind == QUANTITY_AMBIGUOUS || (is_word && !takes_words(chart))) {
		return refuse_cell(chart, row, column, kind);
	}
	return json_append(list, is_word ? cJSON_CreateString(cell) : make_reading(&quantity)) ||
	       fault_no_memory(chart->fault);
}

static bool append_row(const struct chart *chart, cJSON *list, size_t row) {
	bool valid = list || fault_no_memory(chart->fault);
	for (size_t i = 0; valid && i < chart->width; i++) {
		valid = append_cell(chart, list, row, chart->columns[i]);
	}
	return valid;
}

/* Gives the command an empty list for the caller to fill. NULL on a fault. */
static cJSON *put_list(const struct chart *chart, const char *name) {
	cJSON *list = cJSON_CreateArray();
	return command_put(chart->command, name, list, chart->fault) ? list : NULL;
}

static bool append_time(const struct chart *chart, cJSON *list, const struct sample *sample) {
	return json_append(list, cJSON_CreateNumber(sample->time)) || fault_no_memory(chart->fault);
}

static bool append_text(const struct chart *chart, cJSON *list, const char *text) {
	return json_append(list, cJSON_CreateString(text)) || fault_no_memory(chart->fault);
}

/* One series with no name needs no legend. */
static bool put_series_names(const struct chart *chart) {
	if (chart->table->header != HEADER_PRESENT ||
	    command_has(chart->command, fields[F_SERIES].name)) {
		return true;
	}
	cJSON *names = put_list(chart, fields[F_SERIES].name);
	bool valid = names;
	for (size_t i = 0; valid && i < chart->width; i++) {
		const char *heading = table_heading(chart->table, chart->columns[i]);
		valid = (chart->width == 1 && !*heading) || append_text(chart, names, heading);
	}
	return valid;
}

/* The first of the samples from `first` to before `end` that a series can keep. */
static const struct sample *first_kept(const struct chart *chart, const struct sample *first,
                                       const struct sample *end) {
	if (end - first <= LIMIT_HISTORY) {
		return first;
	}
	bind_warn_of_limit(chart->command, end - first);
	return end - LIMIT_HISTORY;
}

/* All series share their times, so a sample is a row. */
static bool put_rows(const struct chart *chart) {
	const struct sample *end = chart->samples + chart->count;
	cJSON *times = NULL, *labels = NULL, *values = NULL;
	bool valid = put_series_names(chart) &&
	             (!has_times(chart) || (times = put_list(chart, fields[F_TIMES].name))) &&
	             (chart->label_column == NO_COLUMN || command_has(chart->command, "labels") ||
	              (labels = put_list(chart, "labels"))) &&
	             (values = put_list(chart, fields[F_SAMPLES].name));
	for (const struct sample *sample = first_kept(chart, chart->samples, end);
	     valid && sample < end; sample++) {
		cJSON *row = cJSON_CreateArray();
		valid =
			append_row(chart, json_append(values, row) ? row : NULL, sample->row) &&
			(!times || append_time(chart, times, sample)) &&
			(!labels || append_text(chart, labels,
		                            table_cell(chart->table, sample->row, chart->label_column)));
	}
	return valid;
}

/* One column of the samples from `first` to before `end`, which have the same name. */
static bool append_dataset(const struct chart *chart, cJSON *datasets, const struct sample *first,
                           const struct sample *end, size_t column) {
	const char *heading =
		chart->width > 1 || !*first->name ? table_heading(chart->table, column) : "";
	char name[LIMIT_NAME_BYTES + 1];
	snprintf(name, sizeof name, "%.80s%s%.47s", first->name, *first->name && *heading ? " " : "",
	         heading);
	cJSON *dataset = cJSON_CreateObject(), *times = NULL, *values = NULL;
	bool valid = (json_append(datasets, dataset) &&
	              cJSON_AddStringToObject(dataset, "name",
	                                      !*heading       ? first->name
	                                      : !*first->name ? heading
	                                                      : name) &&
	              (times = cJSON_AddArrayToObject(dataset, "times")) &&
	              (values = cJSON_AddArrayToObject(dataset, "values"))) ||
	             fault_no_memory(chart->fault);
	for (const struct sample *sample = first_kept(chart, first, end); valid && sample < end;
	     sample++) {
		valid =
			append_time(chart, times, sample) && append_cell(chart, values, sample->row, column);
	}
	return valid;
}

static bool refuse_count(const struct chart *chart, const char *what, const char *option) {
	fault_at(chart->fault, 0, "its %s are past a chart's limit of %d series: choose fewer with %s",
	         what, LIMIT_SERIES, option);
	return fault_brief(chart->fault, "too many series");
}

static const struct sample *end_of_series(const struct chart *chart, const struct sample *first) {
	const struct sample *end = first;
	while (end < chart->samples + chart->count && strcmp(end->name, first->name) == 0) {
		end++;
	}
	return end;
}

/* Each series has its own times. */
static bool put_datasets(const struct chart *chart) {
	cJSON *datasets = put_list(chart, "datasets");
	bool valid = datasets;
	size_t count = 0;
	for (const struct sample *first = chart->samples, *end;
	     valid && first < chart->samples + chart->count; first = end) {
		end = end_of_series(chart, first);
		valid =
			(count += chart->width) <= LIMIT_SERIES || refuse_count(chart, "names", "by= or grep");
		for (size_t i = 0; valid && i < chart->width; i++) {
			valid = append_dataset(chart, datasets, first, end, chart->columns[i]);
		}
	}
	return valid;
}

static bool check_one_column(const struct chart *chart) {
	return chart->width == 1 || !chart->count ||
	       fault_at(chart->fault, 0, "with by=, one column has the values: choose it with pick=");
}

static bool put_latest(struct chart *chart) {
	cJSON *pairs = check_one_column(chart) ? put_list(chart, fields[F_STATES].name) : NULL;
	bool valid = pairs;
	for (const struct sample *first = chart->samples, *end;
	     valid && first < chart->samples + chart->count; first = end) {
		end = end_of_series(chart, first);
		cJSON *pair = cJSON_CreateArray();
		valid = (json_append(pairs, pair) && json_append(pair, cJSON_CreateString(first->name)) &&
		         json_append(pair, table_cell_json(chart->table, end[-1].row, *chart->columns))) ||
		        fault_no_memory(chart->fault);
	}
	return valid;
}

/* With no times, the first rows of all series are the first sample, and so on. */
static bool put_untimed_series(const struct chart *chart) {
	if (!check_one_column(chart)) {
		return false;
	}
	cJSON *names = put_list(chart, fields[F_SERIES].name);
	cJSON *values = names ? put_list(chart, fields[F_SAMPLES].name) : NULL;
	bool valid = values;
	int count = 0;
	for (const struct sample *first = chart->samples, *end;
	     valid && first < chart->samples + chart->count; first = end, count++) {
		end = end_of_series(chart, first);
		valid = (count < LIMIT_SERIES || refuse_count(chart, "names", "by= or grep")) &&
		        append_text(chart, names, first->name);
		cJSON *row = values->child;
		for (const struct sample *sample = first_kept(chart, first, end); valid && sample < end;
		     sample++) {
			valid = row || json_append(values, row = cJSON_CreateArray());
			for (int gaps = valid ? count - cJSON_GetArraySize(row) : 0; valid && gaps > 0;
			     gaps--) {
				valid = json_append(row, cJSON_CreateNull());
			}
			valid = (valid || fault_no_memory(chart->fault)) &&
			        append_cell(chart, row, sample->row, *chart->columns);
			row = valid ? row->next : NULL;
		}
	}
	return valid;
}

static bool are_years(const struct table *table, size_t column) {
	long previous = 0, step = 0;
	for (size_t row = 0; row < table_row_count(table); row++) {
		const char *cell = table_cell(table, row, column);
		long year = strtol(cell, NULL, 10);
		if (!name_is_number(cell) || year < 1800 || year > 2200 ||
		    (row > 1 && year - previous != step)) {
			return strcasecmp(table_heading(table, column), "year") == 0;
		}
		step = year - previous;
		previous = year;
	}
	return strcasecmp(table_heading(table, column), "year") == 0 ||
	       (table_row_count(table) > 2 && labs(step) == 1);
}

/* A first column of words or years names the samples, as for bars by weekday. */
static void take_labels(struct chart *chart) {
	const struct table *table = chart->table;
	if (!has_times(chart) && !table->keys.count && chart->width > 1 &&
	    command_field(chart->command->op, "labels") &&
	    (column_is_words(table, *chart->columns) || are_years(table, *chart->columns))) {
		chart->label_column = *chart->columns++;
		chart->width--;
	}
}

static bool put_all(struct chart *chart) {
	take_labels(chart);
	if (has_times(chart) && (chart->table->keys.count || takes_words(chart))) {
		return put_datasets(chart);
	}
	return chart->table->keys.count && chart->count ? put_untimed_series(chart) : put_rows(chart);
}

static bool put_next(struct chart *chart) {
	cJSON *times = NULL;
	return put_series_names(chart) &&
	       (!has_times(chart) || !chart->count ||
	        ((times = put_list(chart, fields[F_TIMES].name)) &&
	         append_time(chart, times, chart->samples))) &&
	       append_row(chart, put_list(chart, fields[F_SAMPLE].name), 0);
}

static bool bind_with(bool (*put)(struct chart *), struct command *command,
                      const struct table *table, struct fault *fault) {
	struct chart chart = {command,
	                      table,
	                      .count = table_row_count(table),
	                      .label_column = NO_COLUMN,
	                      .columns = table->picked.items,
	                      .width = table->picked.count,
	                      .fault = fault};
	chart.has_decimal_commas = find_decimal_comma(&chart);
	bool valid = (chart.width <= LIMIT_SERIES || refuse_count(&chart, "columns", "pick=")) &&
	             read_samples(&chart) && put(&chart);
	free(chart.samples);
	buffer_finish(&chart.names);
	return valid;
}

bool bind_series(struct command *command, const struct table *table, struct fault *fault) {
	return bind_with(put_all, command, table, fault);
}

bool bind_latest_pairs(struct command *command, const struct table *table, struct fault *fault) {
	return bind_with(put_latest, command, table, fault);
}

bool bind_next_sample(struct command *command, const struct table *table, struct fault *fault) {
	if (table->keys.count) {
		return bind_latest_pairs(command, table, fault);
	}
	return bind_with(table_row_count(table) > 1 ? put_all : put_next, command, table, fault);
}
