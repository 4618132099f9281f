#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "client/cli/cli.h"
#include "client/command/input.h"
#include "client/runner/base/memory.h"
#include "client/runner/grafana/import.h"

enum status run_import(struct cli *cli) {
	if (cli->word_count != 2) {
		return report(STATUS_USAGE, "import takes one file: a Grafana dashboard as JSON");
	}
	memory_take_over_json();
	const char *name = input_name(cli->words[1]);
	struct import_options options = {cli->flags[FLAG_ROWS], cli->flags[FLAG_WINDOW]};
	struct buffer json = {0}, text = {0}, notes = {0};
	struct fault fault = {0};
	enum status status = STATUS_DONE;
	if (!input_read_all(cli->words[1], &json, &fault)) {
		status = report_fault(&fault);
	} else if (!grafana_import(&text, &notes, json.data, json.length, &options, &fault)) {
		fault_locate(&fault, name);
		status = report_fault(&fault);
	} else if (fwrite(text.data, 1, text.length, stdout) != text.length || fflush(stdout) != 0) {
		status = report(STATUS_REFUSED, "cannot write the screen file: %s", strerror(errno));
	} else {
		grafana_report_notes(&notes, name);
	}
	buffer_finish(&json);
	buffer_finish(&text);
	buffer_finish(&notes);
	return status;
}
