/* Plain text as a value, as lines, or as a chart's samples, which have a line each. */

#include <string.h>

#include "client/command/json_text.h"
#include "client/data/binders/binder.h"
#include "client/data/progress.h"
#include "protocol/words.h"

static char *trim_end(char *text) {
	char *end = strchr(text, '\0');
	while (end > text && words_skip_space(end - 1) == end) {
		*--end = '\0';
	}
	return end;
}

/* The start of as many lines as a widget can keep. */
static char *last_lines(char *start, char *end) {
	for (int count = 0; count < LIMIT_HISTORY; count++) {
		if (!(end = memrchr(start, '\n', end - start))) {
			return start;
		}
	}
	return end + 1;
}

bool bind_text_value(struct command *command, char *text, struct fault *fault) {
	input_unify_line_ends(text, false);
	trim_end(text);
	return bind_put_payload(command, cJSON_CreateString(text), fault);
}

bool bind_text_lines(struct command *command, char *text, struct fault *fault) {
	char *end = trim_end(text), *rest = *text ? last_lines(text, end) : NULL;
	cJSON *lines = cJSON_CreateArray();
	bool complete = true;
	for (char *line; complete && (line = strsep(&rest, "\n"));) {
		progress_keep_last_step(line);
		complete = json_append(lines, cJSON_CreateString(line));
	}
	return bind_put_payload(command, json_finish(lines, complete), fault);
}

/* White space only separates numbers, so a cell that is empty between tabs becomes a dash. */
static cJSON *sample_with_gaps(const char *line) {
	struct buffer out = {0};
	for (const char *tab; (tab = strchr(line, '\t')) && tab[strspn(tab, " \t")]; line = tab + 1) {
		buffer_append(&out, line, tab - line);
		buffer_append_text(&out, line + strspn(line, " ") == tab ? "-\t" : "\t");
	}
	buffer_append(&out, line, strlen(line) + 1);
	cJSON *sample = out.failed ? NULL : cJSON_CreateString(out.data);
	buffer_finish(&out);
	return sample;
}

/* NULL on a fault. */
static cJSON *checked_sample(enum field_id field, const char *line, unsigned long number,
                             struct fault *fault) {
	cJSON *sample = data_complete(sample_with_gaps(line), true, fault);
	if (sample && !json_check_field(field, sample, fault)) {
		fault->line = number;
		return json_finish(sample, fault_brief(fault, "not a number"));
	}
	return sample;
}

static bool names_several_series(const struct command *command) {
	struct buffer list = {0};
	command_decode(command, F_SERIES, &list);
	bool several = list.length && ((const struct value *)list.data)->count > 1;
	buffer_finish(&list);
	return several;
}

/* A text of one line is several samples of one series, unless the command names several. */
bool bind_text_samples(struct command *command, char *text, struct fault *fault) {
	input_unify_line_ends(text, false);
	char *end = trim_end(text), *rest = last_lines(text, end);
	if (rest != text) {
		bind_warn_of_limit(command, input_line_at(text, end));
	}
	if (!strchr(rest, '\n') && !names_several_series(command)) {
		cJSON *samples = checked_sample(F_SAMPLES, rest, 1, fault);
		return samples && bind_put_payload(command, samples, fault);
	}
	cJSON *samples = cJSON_CreateArray();
	for (unsigned long number = input_line_at(text, rest); rest; number++) {
		cJSON *sample = checked_sample(F_SAMPLE, strsep(&rest, "\n"), number, fault);
		if (!sample || !(json_append(samples, sample) || fault_no_memory(fault))) {
			cJSON_Delete(samples);
			return false;
		}
	}
	return bind_put_payload(command, samples, fault);
}

bool bind_next_text(struct command *command, char *text, struct fault *fault) {
	enum field_id field = command_fed_field(command->op);
	return command_put(command, fields[field].name,
	                   fields[field].type == TYPE_SAMPLE ? sample_with_gaps(text)
	                                                     : cJSON_CreateString(text),
	                   fault);
}
