/* scanout run: the ways in which it can treat a file. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/cli/cli.h"
#include "client/command/json_text.h"
#include "client/runner/base/memory.h"
#include "client/runner/runner.h"
#include "client/runner/screen/instance.h"
#include "protocol/utf8.h"
#include "protocol/words.h"

static enum status print_fields(const struct screen_file *file) {
	enum status status = STATUS_DONE;
	file_for_each_line(line, file) {
		if (line->kind == LINE_OBJECT || line->kind == LINE_SETTING) {
			char *json = cJSON_PrintUnformatted(line->fields);
			status = json_print(json, strlen(json)) ? status : STATUS_REFUSED;
			free(json);
		}
	}
	return status;
}

static enum status check(const struct screen_file_options *options, bool prints) {
	struct screen_file *file = screen_file_read(options);
	if (!file->mistakes) {
		evaluator_destroy(evaluator_create(file, NULL));
	}
	if (!file->mistakes && !prints) {
		trial_run_alone(file);
	}
	enum status status = file->mistakes ? STATUS_REFUSED
	                     : prints       ? print_fields(file)
	                                    : STATUS_DONE;
	screen_file_destroy(file);
	return status;
}

static void refuse_name(struct screen_file *file, const char *name) {
	struct suggestion suggestion = {.typed = name};
	file_for_each_line(line, file) {
		if (line->kind == LINE_SOURCE || line->kind == LINE_LET) {
			suggestion_offer(&suggestion, line->name);
		}
	}
	char *message =
		text_format("it has no source line \"%.64s\"%s", name, suggestion_text(&suggestion, ""));
	screen_file_refuse(file, NULL, message);
	free(message);
}

/* cJSON indents with tabs, and lets through characters that a terminal would obey. */
static enum status print_data(const char *data) {
	cJSON *json = cJSON_Parse(data);
	char *text = cJSON_Print(json);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		size_t depth = strspn(line, "\t");
		char *tab = strchr(line + depth, '\t');
		if (tab) {
			*tab = ' ';
		}
		utf8_make_printable(line + depth);
		printf("%*s%s\n", 2 * (int)depth, "", line + depth);
	}
	free(text);
	cJSON_Delete(json);
	return STATUS_DONE;
}

static enum status show_source(struct runner *runner, const struct screen_file_options *options,
                               const char *name) {
	struct screen_file *file = screen_file_read(options);
	struct evaluator *evaluator = file->mistakes ? NULL : evaluator_create(file, &runner->loop);
	const struct line *line = screen_file_find(file, '$', name + (*name == '$'));
	if (!file->mistakes && !line) {
		refuse_name(file, name);
	}
	if (file->mistakes || !line) {
		evaluator_destroy(evaluator);
		screen_file_destroy(file);
		return STATUS_REFUSED;
	}
	runner->screen.only = line;
	screen_adopt(&runner->screen, file, evaluator);
	enum status status = runner_run(runner);
	const char *data = instance_data(runner->screen.defined[line->index]);
	return data ? print_data(data) : MAX(status, STATUS_REFUSED);
}

static enum status run(struct cli *cli, const struct runner_options *options) {
	const char *shown = cli->flags[FLAG_SHOW];
	struct runner runner;
	runner_init(&runner, options, &cli->link);
	enum status status =
		shown ? show_source(&runner, &options->file, shown) : runner_start(&runner);
	status = status || shown ? status : runner_run(&runner);
	runner_finish(&runner);
	return status;
}

enum status run_screen_file(struct cli *cli) {
	if (cli->word_count < 2) {
		return report(STATUS_USAGE, "run takes one file, as in scanout run wall.scanout");
	}
	struct runner_options options;
	enum status status = runner_options_init(&options, cli);
	if (!status) {
		bool prints = cli->flags[FLAG_PRINT];
		status =
			prints || cli->flags[FLAG_CHECK] ? check(&options.file, prints) : run(cli, &options);
	}
	runner_options_finish(&options);
	return status;
}
