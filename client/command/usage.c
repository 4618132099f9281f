#include "client/command/usage.h"

#include <stdio.h>
#include <string.h>

#include "protocol/macros.h"

const struct tool tools[TOOL_COUNT] = {
	[TOOL_RUN] = {"run", "[--check] [--once] [--show NAME] FILE [NAME=VALUE...]",
                  "Shows a screen file, runs its commands, and follows changes to it",
                  "run wall.scanout"},
	[TOOL_NEW] = {"new", "weather|machine|grafana|panel|sign", "Prints a screen file to start from",
                  "new weather >weather.scanout"},
	[TOOL_VIEW] = {"view", "[--listen ADDRESS] [--touch] [FILE [NAME=VALUE...]]",
                   "Serves the screen, or a screen file on a daemon of its own, as a web page",
                   "view --touch"},
	[TOOL_IMPORT] = {"import", "[--rows TITLE,...] [--window DURATION] FILE [NAME=VALUE...]",
                     "Prints a Grafana dashboard as a screen file", "import dashboard.json"},
	[TOOL_SEND] = {"send", "[--atomic] [FILE...]",
                   "Sends JSON in any layout, from files or as a pipe brings it",
                   "send scene.json"},
	[TOOL_BATCH] = {"batch", "[FILE]", "Sends lines in this program's own syntax, as one frame",
                    "batch splash.txt"},
	[TOOL_FEED] = {"feed", "OP ID [FIELD=VALUE...]",
                   "Makes each line of standard input an object's next value or text",
                   "feed log journal label=Journal"},
	[TOOL_SCREENSHOT] = {"screenshot", "[FILE] [FIELD=VALUE...]",
                         "Writes the screen as a PNG, to FILE or standard output",
                         "screenshot screen.png"},
	[TOOL_VIDEO] =
		{"video", "ID file=PATH|URL [FIELD=VALUE...]",
         "Plays a file or a stream through ffmpeg; or with file=- format=rgb size=WxH, raw frames",
         "video door file=rtsp://camera/live tile=true"},
	[TOOL_PREVIEW] = {"preview", "[--watch] [FIELD=VALUE...]",
                      "Shows the screen, or its part x y w h, in the terminal",
                      "preview x=0 y=0 w=320 h=180"},
	[TOOL_EVENTS] = {"events", "[--json] [events=LIST]",
                     "Prints EVENT X Y ID for each event, with - for none", "events events=tap"},
	[TOOL_FOLLOW] = {"follow", "ID", "Prints each value that a person gives a control, a line each",
                     "follow dimmer"},
	[TOOL_HEALTH] = {"health", "[--prometheus]",
                     "Prints a line for each thing that is wrong, and then exits with 1", "health"},
	[TOOL_HELP] = {"help", "[OP]", "Lists the ops, or one op's fields and defaults", "help gauge"},
};

const struct flag flags[FLAG_COUNT] = {
	[FLAG_SOCKET] = {"--socket", "The daemon's socket, in place of $SCANOUT_SOCKET", "PATH"},
	[FLAG_WAIT] = {"--wait", "Waits that long for a daemon, as in 10s", "DURATION"},
	[FLAG_TIMEOUT] = {"--timeout",
                      "Gives up on a daemon that is silent that long (default 5m; 0 is never)",
                      "DURATION"},
	[FLAG_PRINT] = {"--print", "Checks the command and prints its JSON, with no daemon"},
	[FLAG_CHECK] = {"--check", "Looks for mistakes in the file, with no daemon, and runs nothing",
                    .subcommands = {"run"}},
	[FLAG_ONCE] = {"--once", "Runs each command once, draws, and exits", .subcommands = {"run"}},
	[FLAG_SHOW] = {"--show",
                   "Prints the data of one source, for writing expressions",
                   "NAME",
                   {"run"}},
	[FLAG_CLOCK] = {"--clock",
                    "Stops its clock there, for tests: each line of standard input moves it",
                    "TIME",
                    {"run", "view"}},
	[FLAG_ROWS] = {"--rows",
                   "Takes only the rows of a Grafana dashboard that have these titles",
                   "TITLE,...",
                   {"run", "import", "view"}},
	[FLAG_WINDOW] = {"--window",
                     "The time that a Grafana dashboard's charts show",
                     "DURATION",
                     {"run", "import", "view"}},
	[FLAG_LISTEN] =
		{"--listen",
         "Where to listen, as HOST, HOST:PORT or :PORT; by default the loopback address",
         "ADDRESS",
         {"view"}},
	[FLAG_TOUCH] = {"--touch", "Lets viewers work the controls", .subcommands = {"view"}},
	[FLAG_ATOMIC] = {"--atomic", "Sends it all as one frame, or nothing if any is malformed",
                     .subcommands = {"send"}},
	[FLAG_STEP] = {"--step", "Adds one polygon of the file each time Enter is pressed",
                   .subcommands = {"mesh"}},
	[FLAG_WATCH] = {"--watch", "Follows the screen until Ctrl-C", .subcommands = {"preview"}},
	[FLAG_JSON] = {"--json", "Prints each event as JSON", .subcommands = {"events"}},
	[FLAG_PROMETHEUS] = {"--prometheus", "Prints metrics instead", .subcommands = {"health"}},
	[FLAG_HELP] = {"--help", "Explains the program, or the op that it comes with"},
	[FLAG_VERSION] = {"--version", "Prints the version"},
};

const struct read_option read_option_list[READ_OPTION_COUNT] = {
	{"format", "tsv|csv|words|json|prometheus|ics|feed|text",
     "How the data is laid out; words is for ps and df"},
	{"separator", "character", "Takes the place of CSV's comma (default: the one that fits)"},
	{"skip", "integer", "How many lines stand above the header (default: any title)"},
	{"pick", "list",
     "The columns to use: by heading, by number from 1, or by a path such as a.0.b"},
	{"by", "list", "The columns or labels whose values name the series"},
	{"encoding", "name", "The text's character set, such as windows-1252 (default: UTF-8)"},
	{"timezone", "name", "The zone of times that have no offset (default: the system's)"},
	{"since", "time", "Where a calendar's events start: a date, or how long ago (default: 40d)"},
	{"until", "time", "Where a calendar's events end: a date, or how far ahead (default: 400d)"},
};

bool flag_belongs_to(const struct flag *flag, const char *subcommand) {
	for (size_t i = 0; i < ARRAY_LENGTH(flag->subcommands) && flag->subcommands[i]; i++) {
		if (strcasecmp(flag->subcommands[i], subcommand) == 0) {
			return true;
		}
	}
	return false;
}

struct description flag_subcommands(const struct flag *flag) {
	struct description list = {""};
	for (size_t i = 0; i < ARRAY_LENGTH(flag->subcommands) && flag->subcommands[i]; i++) {
		size_t used = strlen(list.text);
		snprintf(list.text + used, sizeof list.text - used, "%s%s", i ? " or " : "",
		         flag->subcommands[i]);
	}
	return list;
}

const struct tool *tool_find(const char *name) {
	for (const struct tool *tool = tools; tool < tools + TOOL_COUNT; tool++) {
		if (strcmp(tool->name, name) == 0) {
			return tool;
		}
	}
	return NULL;
}
