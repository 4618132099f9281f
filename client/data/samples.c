#include "client/data/samples.h"

#include <stdio.h>
#include <string.h>

#include "client/command/json_text.h"
#include "protocol/json_writer.h"
#include "protocol/limits.h"

void samples_mark_gaps(struct buffer *out, const char *line) {
	for (const char *tab; (tab = strchr(line, '\t')) && tab[strspn(tab, " \t")]; line = tab + 1) {
		buffer_append(out, line, tab - line);
		buffer_append_text(out, line + strspn(line, " ") == tab ? "-\t" : "\t");
	}
	buffer_append(out, line, strlen(line) + 1);
}

void samples_warn_of_limit(char *warning, size_t bytes, size_t count) {
	snprintf(warning, bytes, "a chart holds %d samples, so the first %zu are left out",
	         LIMIT_HISTORY, count - LIMIT_HISTORY);
}

static bool put_line(struct buffer *out, const char *key, enum field_id field, const char *line,
                     unsigned long number, struct fault *fault) {
	struct buffer marked = {0};
	samples_mark_gaps(&marked, line);
	bool valid =
		(!marked.failed || fault_no_memory(fault)) &&
		json_check_field(field, &(cJSON){.type = cJSON_String, .valuestring = marked.data}, fault);
	if (valid) {
		json_put_string(out, key, marked.data);
	} else {
		fault->line = number;
	}
	buffer_finish(&marked);
	return valid;
}

bool samples_put(struct buffer *out, char *text, unsigned long first_line, bool several_series,
                 struct fault *fault) {
	const char *key = fields[F_SAMPLES].name;
	if (!several_series && !strchr(text, '\n')) {
		return put_line(out, key, F_SAMPLES, text, first_line, fault);
	}
	json_open(out, key, '[');
	for (unsigned long number = first_line; text; number++) {
		if (!put_line(out, NULL, F_SAMPLE, strsep(&text, "\n"), number, fault)) {
			return false;
		}
	}
	json_close(out, ']');
	return true;
}
