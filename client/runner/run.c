/* scanout run: its arguments, and the ways in which it can treat a file. */

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "client/cli/cli.h"
#include "client/command/json_text.h"
#include "client/runner/base/memory.h"
#include "client/runner/file/path.h"
#include "client/runner/runner.h"
#include "client/runner/screen/instance.h"
#include "protocol/quantity.h"
#include "protocol/socket_path.h"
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

/* Commands call scanout from another folder, and must reach the same daemon. */
static void export_socket(const struct link *link) {
	char *path = link->address_count == 1 ? path_make_absolute(link->addresses->sun_path) : NULL;
	if (path) {
		setenv(SOCKET_VARIABLE, path, true);
	}
	free(path);
}

/* A file with a mistake waits for a mend, since on a remote screen nobody is there to start it
 * again. */
static enum status show_file(struct runner *runner, const struct screen_file_options *options,
                             struct link *link) {
	struct stat file;
	export_socket(link);
	reloader_load(&runner->reloader);
	if (runner->screen.failed &&
	    (runner->sources.once || stat(options->path, &file) < 0 || !S_ISREG(file.st_mode))) {
		return STATUS_REFUSED;
	}
	enum status status = link_open(link);
	if (status) {
		return runner->screen.failed ? STATUS_REFUSED : status;
	}
	if (runner->screen.failed) {
		report(STATUS_DONE, "%s: waiting for it to be mended", options->name);
	}
	channel_open(&runner->channel);
	return runner_run(runner);
}

/* A pipe must not take the place of a standard stream that the caller closed. */
static void fill_standard_streams(void) {
	int fd;
	while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
	}
	if (fd >= 0) {
		close(fd);
	}
}

static enum status start(struct cli *cli, struct runner_options *options) {
	const char *clock = cli->flags[FLAG_CLOCK], *shown = cli->flags[FLAG_SHOW];
	if (clock && !quantity_parse_time(clock, &options->clock)) {
		return report(STATUS_USAGE, "--clock needs a time such as 2027-01-01T12:00, got \"%.40s\"",
		              clock);
	}
	fill_standard_streams();
	if (cli->flags[FLAG_CHECK] || cli->flags[FLAG_PRINT]) {
		return check(&options->file, cli->flags[FLAG_PRINT]);
	}
	struct runner runner;
	options->once = cli->flags[FLAG_ONCE] || shown;
	runner_init(&runner, options, &cli->link);
	enum status status = shown ? show_source(&runner, &options->file, shown)
	                           : show_file(&runner, &options->file, &cli->link);
	runner_finish(&runner);
	return status;
}

enum status run_screen_file(struct cli *cli) {
	bool is_usable = cli->word_count >= 2 && strcmp(cli->words[1], "-") != 0;
	for (int i = 2; i < cli->word_count; i++) {
		is_usable = is_usable && strchr(cli->words[i], '=');
	}
	if (!is_usable) {
		return report(STATUS_USAGE,
		              "run takes one file and then any NAME=VALUE, as in scanout run wall.scanout");
	}
	memory_take_over_json();
	char *path = path_make_absolute(cli->words[1]);
	if (!path) {
		return report(STATUS_REFUSED, "%s: %s", cli->words[1], strerror(errno));
	}
	char *owner = path_normalize(path);
	struct runner_options options = {{cli->words[1], path, owner, cli->words + 2,
	                                  cli->word_count - 2, cli->flags[FLAG_ROWS],
	                                  cli->flags[FLAG_WINDOW]},
	                                 .clock = NAN};
	enum status status = start(cli, &options);
	free(path);
	free(owner);
	return status;
}
