#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "client/data/binding.h"
#include "client/data/prometheus.h"
#include "protocol/json.h"
#include "protocol/words.h"

#define VALUE_HEADING "Value"

bool prometheus_is_series(const cJSON *data) {
	const cJSON *first = cJSON_IsArray(data) ? data->child : NULL;
	for (const cJSON *series = first; series; series = series->next) {
		if (!cJSON_IsObject(series) || !json_string(series, SERIES_NAME)) {
			return false;
		}
	}
	return first;
}

static bool any_has(const cJSON *data, const char *member) {
	for (const cJSON *series = data->child; series; series = series->next) {
		if (json_member(series, member)) {
			return true;
		}
	}
	return false;
}

/* Adds a copy of `value`, or null in place of none. With no key, `parent` is an array. */
static bool add_copy(cJSON *parent, const char *key, const cJSON *value) {
	cJSON *copy = value ? cJSON_Duplicate(value, true) : cJSON_CreateNull();
	if (key ? cJSON_AddItemToObject(parent, key, copy) : cJSON_AddItemToArray(parent, copy)) {
		return true;
	}
	cJSON_Delete(copy);
	return false;
}

static bool refuse_label(const cJSON *series, const char *label, struct fault *fault) {
	char labels[200] = "";
	for (const cJSON *member = series->child; member; member = member->next) {
		size_t used = strlen(labels);
		if (prometheus_is_label(member)) {
			snprintf(labels + used, sizeof labels - used, "%s%s", used ? ", " : "", member->string);
		}
	}
	fault_at(fault, 0, "no series has the label \"%.40s\" for by=; they have %s", label,
	         *labels ? labels : "none");
	return fault_brief(fault, "no such label");
}

/* Reads by=LABEL,LABEL as the keys of an object. */
static bool read_labels(cJSON *labels, const char *by, const cJSON *data, struct fault *fault) {
	for (const char *at = by; *at; at += *at == ',') {
		char label[LIMIT_NAME_BYTES];
		at = words_skip_space(at);
		snprintf(label, sizeof label, "%.*s", (int)strcspn(at, ", "), at);
		at = strchrnul(at, ',');
		if (!any_has(data, label)) {
			return refuse_label(data->child, label, fault);
		}
		if (!json_member(labels, label) && !cJSON_AddNullToObject(labels, label)) {
			return fault_no_memory(fault);
		}
	}
	return true;
}

static bool rename_all(cJSON *data, const cJSON *labels) {
	struct buffer template = {0};
	for (const cJSON *label = labels->child; label; label = label->next) {
		buffer_append_text(&template, label == labels->child ? "{{" : " {{");
		buffer_append_text(&template, label->string);
		buffer_append_text(&template, "}}");
	}
	buffer_append(&template, "", 1);
	bool done = !template.failed;
	for (cJSON *series = data->child; done && series; series = series->next) {
		done = prometheus_name(series, template.data, NULL);
	}
	buffer_finish(&template);
	return done;
}

/* Gives data that has no series in it to the binding, and deletes it. */
static bool bind_plain(struct command *command, cJSON *plain, bool is_whole, struct fault *fault) {
	const char *by = command->reading.by;
	command->reading.by = NULL;
	bool bound = is_whole ? binding_apply(command, plain, fault) : fault_no_memory(fault);
	command->reading.by = by;
	cJSON_Delete(plain);
	return bound;
}

static const char *series_name(const cJSON *series) {
	const char *name = json_string(series, SERIES_NAME);
	return *name ? name : VALUE_HEADING;
}

static bool bind_pairs(struct command *command, const cJSON *data, struct fault *fault) {
	cJSON *rows = cJSON_CreateArray();
	bool added = rows;
	for (const cJSON *series = data->child; added && series; series = series->next) {
		cJSON *row = cJSON_CreateArray();
		added = cJSON_AddItemToArray(rows, row) &&
		        cJSON_AddItemToArray(row, cJSON_CreateString(series_name(series))) &&
		        add_copy(row, NULL, json_member(series, "value"));
	}
	if (!added) {
		cJSON_Delete(rows);
		return fault_no_memory(fault);
	}
	return command_put(command, "rows", rows, fault);
}

/* The series of several queries that have the same labels share a row. */
static cJSON *find_row(cJSON *rows, const cJSON *series, const cJSON *labels, const char *heading) {
	for (cJSON *row = rows->child; row; row = row->next) {
		const cJSON *label = labels->child;
		while (label &&
		       !strcmp(json_string(row, label->string), json_string(series, label->string) ?: "")) {
			label = label->next;
		}
		if (!label && !json_member(row, heading)) {
			return row;
		}
	}
	return NULL;
}

static cJSON *add_row(cJSON *rows, const cJSON *series, const cJSON *labels) {
	cJSON *row = cJSON_CreateObject();
	bool added = cJSON_AddItemToArray(rows, row);
	for (const cJSON *label = labels->child; added && label; label = label->next) {
		added =
			cJSON_AddStringToObject(row, label->string, json_string(series, label->string) ?: "");
	}
	return added ? row : NULL;
}

static bool find_labels(cJSON *labels, const cJSON *data) {
	const char *metric = json_string(data->child, METRIC_NAME) ?: "";
	bool is_one_query = !*(json_string(data->child, SERIES_QUERY) ?: "");
	for (const cJSON *series = data->child; series; series = series->next) {
		for (const cJSON *member = series->child; member; member = member->next) {
			bool is_other_metric = is_one_query && strcmp(member->string, METRIC_NAME) == 0 &&
			                       strcmp(cJSON_GetStringValue(member) ?: "", metric) != 0;
			if ((prometheus_is_label(member) || is_other_metric) &&
			    cJSON_GetArraySize(labels) < LIMIT_CELLS && !json_member(labels, member->string) &&
			    !cJSON_AddNullToObject(labels, member->string)) {
				return false;
			}
		}
	}
	return true;
}

/* A plain column would show all 17 digits. Any key but a name may select this column too. */
static bool format_column(struct command *command, const char *heading, struct fault *fault) {
	const cJSON *key;
	cJSON_ArrayForEach(key, json_member(command->fields, "column")) {
		if (strcasecmp(key->string, heading) == 0 || !isalpha((unsigned char)*key->string)) {
			return true;
		}
	}
	char name[LIMIT_NAME_BYTES + sizeof ".as"];
	snprintf(name, sizeof name, "%s.as", heading);
	return shape_of(command->op) != SHAPE_ROWS || command->reading.pick ||
	       command_put(command, name, cJSON_CreateString("number"), fault);
}

/* A column for each label, and one for the values of each query. */
static bool bind_table(struct command *command, const cJSON *data, cJSON *labels,
                       struct fault *fault) {
	cJSON *rows = cJSON_CreateArray();
	bool added = rows && (labels->child || find_labels(labels, data));
	const char *first_key = json_string(data->child, SERIES_QUERY) ?: "";
	for (const cJSON *series = data->child; added && series; series = series->next) {
		const char *key = json_string(series, SERIES_QUERY) ?: "";
		const char *heading = *key ? key : VALUE_HEADING;
		cJSON *row = strcmp(key, first_key) ? find_row(rows, series, labels, heading) : NULL;
		added = (row || (row = add_row(rows, series, labels))) &&
		        add_copy(row, heading, json_member(series, "value")) &&
		        (!json_member(series, SERIES_QUERY) || format_column(command, heading, fault));
	}
	return bind_plain(command, rows, added, fault);
}

/* Evenly spaced times need not be sent one by one. */
static bool is_even(const cJSON *times, double step) {
	for (const cJSON *time = times->child; time && time->next; time = time->next) {
		if (time->next->valuedouble - time->valuedouble != step) {
			return false;
		}
	}
	return times->child;
}

static bool fill_dataset(cJSON *dataset, const cJSON *series) {
	const cJSON *times = json_member(series, "times"), *step = json_member(series, "step");
	const char *set = json_string(series, SERIES_QUERY);
	bool even = times && step && is_even(times, step->valuedouble);
	return add_copy(dataset, "name", json_member(series, SERIES_NAME)) &&
	       (!set || !*set || cJSON_AddStringToObject(dataset, "set", set)) &&
	       add_copy(dataset, even ? "start" : "times", even ? times->child : times) &&
	       add_copy(dataset, "step", step) &&
	       add_copy(dataset, "values", json_member(series, "values"));
}

static bool bind_datasets(struct command *command, const cJSON *data, struct fault *fault) {
	if (cJSON_GetArraySize(data) > LIMIT_SERIES) {
		fault_at(fault, 0,
		         "the answer has %d series, past a chart's limit of %d: narrow the query, or use "
		         "sum by (...)",
		         cJSON_GetArraySize(data), LIMIT_SERIES);
		return fault_brief(fault, "too many series");
	}
	cJSON *datasets = cJSON_CreateArray();
	bool added = datasets;
	for (const cJSON *series = data->child; added && series; series = series->next) {
		cJSON *dataset = cJSON_CreateObject();
		added = cJSON_AddItemToArray(datasets, dataset) && fill_dataset(dataset, series);
	}
	if (!added) {
		cJSON_Delete(datasets);
		return fault_no_memory(fault);
	}
	return command_put(command, "datasets", datasets, fault);
}

static bool put_trend(struct command *command, const cJSON *values, struct fault *fault) {
	cJSON *recent = cJSON_CreateArray();
	int left = cJSON_GetArraySize(values);
	for (const cJSON *value = values->child; recent && value; value = value->next, left--) {
		if (left <= LIMIT_TREND && !add_copy(recent, NULL, value)) {
			cJSON_Delete(recent);
			recent = NULL;
		}
	}
	return command_put(command, "recent", recent, fault);
}

static bool bind_value(struct command *command, const cJSON *data, struct fault *fault) {
	const cJSON *series = data->child, *values = json_member(series, "values");
	/* A file holds one value for such a widget, but a query may give any number of series. */
	if (series->next && json_member(series, SERIES_QUERY) && command_field(command->op, "rows")) {
		return bind_pairs(command, data, fault);
	}
	if (series->next) {
		fault_at(fault, 0,
		         "the answer has %d series, such as \"%.60s\" and \"%.60s\", and this shows one: "
		         "choose it by its labels, or use sum() or max()",
		         cJSON_GetArraySize(data), series_name(series), series_name(series->next));
		return fault_brief(fault, "several series");
	}
	if (cJSON_IsArray(values) && cJSON_IsTrue(json_member(command->fields, "trend")) &&
	    !put_trend(command, values, fault)) {
		return false;
	}
	return bind_plain(command, cJSON_Duplicate(json_member(series, "value"), true), true, fault);
}

static bool bind_named(struct command *command, const cJSON *data, struct fault *fault) {
	if (shape_of(command->op) == SHAPE_VALUE) {
		return bind_value(command, data, fault);
	}
	if (command_field(command->op, "datasets") && command_field(command->op, "window") &&
	    any_has(data, "values")) {
		return bind_datasets(command, data, fault);
	}
	return bind_pairs(command, data, fault);
}

static bool bind_renamed(struct command *command, const cJSON *data, const cJSON *labels,
                         struct fault *fault) {
	cJSON *renamed = cJSON_Duplicate(data, true);
	bool bound = renamed && rename_all(renamed, labels) && prometheus_separate_names(renamed)
	                 ? bind_named(command, renamed, fault)
	                 : fault_no_memory(fault);
	cJSON_Delete(renamed);
	return bound;
}

bool prometheus_bind(struct command *command, const cJSON *data, struct fault *fault) {
	cJSON *labels = cJSON_CreateObject();
	if (!labels) {
		return fault_no_memory(fault);
	}
	enum shape shape = shape_of(command->op);
	bool takes_names = shape == SHAPE_VALUE || shape == SHAPE_PAIRS || shape == SHAPE_SERIES;
	bool bound = read_labels(labels, command->reading.by ?: "", data, fault);
	if (bound && (!takes_names || command->reading.pick)) {
		bound = bind_table(command, data, labels, fault);
	} else if (bound) {
		bound = labels->child ? bind_renamed(command, data, labels, fault)
		                      : bind_named(command, data, fault);
	}
	cJSON_Delete(labels);
	return bound;
}
