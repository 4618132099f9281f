#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/cli/cli.h"
#include "protocol/number.h"
#include "protocol/ops.h"
#include "protocol/words.h"

/* A lone dash is standard input or a missing value, and -5 is a number. */
static bool is_flag(const char *word) {
	return strncmp(word, "--", 2) == 0 || strcmp(word, "-h") == 0;
}

static enum status refuse_flag(const char *word) {
	struct suggestion suggestion = {.typed = word};
	for (int i = 0; i < FLAG_COUNT; i++) {
		suggestion_offer(&suggestion, flags[i].name);
	}
	return report(STATUS_USAGE, "unknown option \"%.40s\"%s", word,
	              suggestion_text(&suggestion, "; see scanout help"));
}

/* Takes the flag at `*argument`, and moves on to its value if that is a word of its own. */
static enum status take_flag(struct cli *cli, char ***argument) {
	const char *word = strcmp(**argument, "-h") == 0 ? flags[FLAG_HELP].name : **argument;
	size_t length = strcspn(word, "=");
	for (int i = 0; i < FLAG_COUNT; i++) {
		const struct flag *flag = &flags[i];
		if (strncmp(flag->name, word, length) != 0 || flag->name[length]) {
			continue;
		}
		if (!flag->value) {
			cli->flags[i] = "";
			return word[length] ? report(STATUS_USAGE, "%s takes no value", flag->name)
			                    : STATUS_DONE;
		}
		cli->flags[i] = word[length] ? word + length + 1 : *++*argument;
		return cli->flags[i] && *cli->flags[i]
		           ? STATUS_DONE
		           : report(STATUS_USAGE, "%s needs a %s", flag->name, flag->value);
	}
	return refuse_flag(word);
}

static enum status take_arguments(struct cli *cli, char **arguments) {
	bool flags_ended = false;
	enum status status = STATUS_DONE;
	for (char **argument = arguments; !status && *argument; argument++) {
		if (flags_ended || !is_flag(*argument)) {
			cli->words[cli->word_count++] = *argument;
		} else if (strcmp(*argument, "--") == 0) {
			flags_ended = true;
		} else {
			status = take_flag(cli, &argument);
		}
	}
	return status;
}

static enum status check_subcommand(const struct cli *cli) {
	const char *name = cli->words[0];
	struct error error;
	if (!tool_find(name) && !op_find(name, &error)) {
		return help_print(name);
	}
	for (int i = 0; i < FLAG_COUNT; i++) {
		if (cli->flags[i] && *flags[i].subcommands && !flag_belongs_to(&flags[i], name)) {
			return report(STATUS_USAGE, "%s goes with %s", flags[i].name,
			              flag_subcommands(&flags[i]).text);
		}
	}
	return STATUS_DONE;
}

/* Leaves `seconds` as it is if the flag was not given. */
static enum status take_duration(const struct cli *cli, enum flag_id flag, double *seconds) {
	const char *text = cli->flags[flag];
	if (text && (!number_parse(text, duration_units, seconds, NULL) || *seconds < 0)) {
		return report(STATUS_USAGE, "%s needs a duration, such as 10s, got \"%.40s\"",
		              flags[flag].name, text);
	}
	return STATUS_DONE;
}

static enum status set_up_link(struct cli *cli) {
	enum status status = link_init(&cli->link, cli->flags[FLAG_SOCKET], 0);
	status = status ? status : take_duration(cli, FLAG_WAIT, &cli->link.wait_seconds);
	return status ? status : take_duration(cli, FLAG_TIMEOUT, &cli->link.timeout_seconds);
}

static enum status run_subcommand(struct cli *cli) {
	static enum status (*const runners[TOOL_COUNT])(struct cli *) = {
		[TOOL_SEND] = run_send,       [TOOL_BATCH] = run_batch,     [TOOL_FEED] = run_feed,
		[TOOL_SCREENSHOT] = run_op,   [TOOL_PREVIEW] = run_preview, [TOOL_EVENTS] = run_events,
		[TOOL_RUN] = run_screen_file, [TOOL_HELP] = run_help,       [TOOL_VIDEO] = run_video,
		[TOOL_FOLLOW] = run_follow,   [TOOL_HEALTH] = run_health,   [TOOL_IMPORT] = run_import,
		[TOOL_NEW] = run_new,         [TOOL_VIEW] = run_view,
	};
	enum status status = set_up_link(cli);
	if (!status) {
		const struct tool *tool = tool_find(cli->words[0]);
		status = tool ? runners[tool - tools](cli) : run_op(cli);
	}
	link_finish(&cli->link);
	return status;
}

static enum status run(int argc, char **argv, char **words) {
	if (argc > 2 && strcmp(argv[1], "--complete") == 0) {
		return complete_print(argv + 2, argc - 2);
	}
	struct cli cli = {.arguments = argv, .words = words};
	enum status status = take_arguments(&cli, argv + (argc > 0));
	if (status) {
		return status;
	}
	if (cli.flags[FLAG_VERSION]) {
		puts("scanout " SCANOUT_VERSION);
		return STATUS_DONE;
	}
	if (cli.flags[FLAG_HELP]) {
		return help_print(cli.word_count ? cli.words[0] : NULL);
	}
	if (!cli.word_count) {
		return report(STATUS_USAGE, "give an op, as in scanout gauge cpu 42; see scanout help");
	}
	status = check_subcommand(&cli);
	return status ? status : run_subcommand(&cli);
}

int main(int argc, char **argv) {
	char **words = calloc(argc + 1, sizeof *words);
	enum status status = words ? run(argc, argv, words) : report_no_memory();
	free(words);
	if (fflush(stdout) != 0 || ferror(stdout)) {
		return report(MAX(status, STATUS_REFUSED), "cannot write the output: %s", strerror(errno));
	}
	return status;
}
