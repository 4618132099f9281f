#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/data/prometheus.h"
#include "protocol/json.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

/* A long name is cut, and keeps room for the number that tells it from another such name. */
#define NAME_BYTES (LIMIT_NAME_BYTES - 8)

bool prometheus_is_label(const cJSON *member) {
	return cJSON_IsString(member) && strncmp(member->string, "__", 2) != 0 &&
	       strcmp(member->string, "value") != 0;
}

static void append_word(struct buffer *name, const char *word) {
	if (word && *word) {
		buffer_append_text(name, name->length ? " " : "");
		buffer_append_text(name, word);
	}
}

/* Finishes `name`. A `number` above 0 follows it. */
static bool set_name(cJSON *series, struct buffer *name, size_t number) {
	char text[LIMIT_NAME_BYTES];
	int length = name->length ? utf8_valid_length(name->data, MIN(name->length, NAME_BYTES)) : 0;
	snprintf(text, sizeof text, number ? "%.*s %zu" : "%.*s", length, length ? name->data : "",
	         number);
	utf8_make_printable(text);
	cJSON_DeleteItemFromObjectCaseSensitive(series, SERIES_NAME);
	bool set = !name->failed && cJSON_AddStringToObject(series, SERIES_NAME, text);
	buffer_finish(name);
	return set;
}

static void fill_template(struct buffer *name, const cJSON *series, const char *template) {
	for (const char *open, *close; (open = strstr(template, "{{")) && (close = strstr(open, "}}"));
	     template = close + 2) {
		buffer_append(name, template, open - template);
		char label[LIMIT_NAME_BYTES];
		const char *start = words_skip_space(open + 2);
		snprintf(label, sizeof label, "%.*s", (int)strcspn(start, " }"), start);
		const char *value = json_string(series, label);
		buffer_append_text(name, value ? value : "");
	}
	buffer_append_text(name, template);
}

/* A label that the query fixes, as in job="node", is the same in all its series. */
static bool is_spelt_out(const cJSON *label, const char *query) {
	char matcher[256];
	snprintf(matcher, sizeof matcher, "%s=\"%s\"", label->string, label->valuestring);
	const char *found = query ? strstr(query, matcher) : NULL;
	return found && found > query && strchr("{, ", found[-1]);
}

/* The labels that say where a series was scraped come last, since the others say what it is. */
static void list_labels(struct buffer *name, const cJSON *series, const char *query) {
	for (int pass = 0; pass < 2; pass++) {
		for (const cJSON *label = series->child; label; label = label->next) {
			bool is_target = !strcmp(label->string, "instance") || !strcmp(label->string, "job");
			if (is_target == pass && prometheus_is_label(label) && !is_spelt_out(label, query)) {
				append_word(name, label->valuestring);
			}
		}
	}
}

bool prometheus_name(cJSON *series, const char *template, const char *query) {
	struct buffer name = {0};
	if (template) {
		fill_template(&name, series, template);
	}
	if (!name.length) {
		/* A key such as In says what its series are, and one such as A does not. */
		const char *key = json_string(series, SERIES_QUERY);
		append_word(&name, key && strlen(key) > 1 ? key : NULL);
		list_labels(&name, series, query);
	}
	if (!name.length) {
		append_word(&name, json_string(series, METRIC_NAME));
	}
	return set_name(series, &name, 0);
}

static int compare_names(const void *left, const void *right) {
	return strcmp(json_string(*(cJSON *const *)left, SERIES_NAME),
	              json_string(*(cJSON *const *)right, SERIES_NAME));
}

static bool differs(const cJSON *label, cJSON *const *namesakes, size_t count) {
	for (size_t i = 0; i < count; i++) {
		const char *value = json_string(namesakes[i], label->string);
		if (!value || strcmp(value, label->valuestring) != 0) {
			return true;
		}
	}
	return false;
}

/* Notes the labels of `series` in which the namesakes differ, and those in which they do not. */
static bool note_differences(cJSON *known, const cJSON *series, cJSON *const *namesakes,
                             size_t count) {
	for (const cJSON *label = series->child; label && cJSON_GetArraySize(known) < LIMIT_CELLS;
	     label = label->next) {
		bool can_name = prometheus_is_label(label) || strcmp(label->string, METRIC_NAME) == 0;
		if (can_name && cJSON_IsString(label) && !json_member(known, label->string) &&
		    !cJSON_AddBoolToObject(known, label->string, differs(label, namesakes, count))) {
			return false;
		}
	}
	return true;
}

static bool add_differences(cJSON *const *namesakes, size_t count) {
	cJSON *known = cJSON_CreateObject();
	bool done = known;
	for (size_t i = 0; done && i < count; i++) {
		done = note_differences(known, namesakes[i], namesakes, count);
	}
	for (size_t i = 0; done && i < count; i++) {
		struct buffer name = {0};
		append_word(&name, json_string(namesakes[i], SERIES_NAME));
		for (const cJSON *label = known->child; label; label = label->next) {
			append_word(&name, cJSON_IsTrue(label) ? json_string(namesakes[i], label->string) : "");
		}
		done = set_name(namesakes[i], &name, 0);
	}
	cJSON_Delete(known);
	return done;
}

/* Series with the same labels come from different queries, or else their names were cut. */
static bool add_keys(cJSON *const *namesakes, size_t count) {
	const cJSON *key = json_member(namesakes[0], SERIES_QUERY);
	bool has_keys = cJSON_IsString(key) && differs(key, namesakes, count);
	for (size_t i = 0; has_keys && i < count; i++) {
		struct buffer name = {0};
		append_word(&name, json_string(namesakes[i], SERIES_NAME));
		append_word(&name, json_string(namesakes[i], SERIES_QUERY));
		if (!set_name(namesakes[i], &name, 0)) {
			return false;
		}
	}
	return true;
}

static bool add_numbers(cJSON *const *namesakes, size_t count) {
	for (size_t i = 0; i < count; i++) {
		struct buffer name = {0};
		append_word(&name, json_string(namesakes[i], SERIES_NAME));
		if (!set_name(namesakes[i], &name, i + 1)) {
			return false;
		}
	}
	return true;
}

static bool for_namesakes(cJSON **series, size_t count, bool (*rename)(cJSON *const *, size_t)) {
	qsort(series, count, sizeof(cJSON *), compare_names);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_names(series + first, series + end); end++) {
		}
		if (end - first > 1 && !rename(series + first, end - first)) {
			return false;
		}
	}
	return true;
}

bool prometheus_separate_names(cJSON *data) {
	cJSON **series = calloc(cJSON_GetArraySize(data) + 1, sizeof(cJSON *));
	if (!series) {
		return false;
	}
	size_t count = 0;
	for (cJSON *item = data->child; item; item = item->next) {
		series[count++] = item;
	}
	bool done = for_namesakes(series, count, add_differences) &&
	            for_namesakes(series, count, add_keys) && for_namesakes(series, count, add_numbers);
	free(series);
	return done;
}
