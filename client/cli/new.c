/* scanout new KIND: an example that needs no other file, to start a screen file from. */

#include <stdio.h>

#include "client/cli/cli.h"
#include "client/runner/base/embed.h"
#include "protocol/words.h"

EMBED(weather_example, "client/examples/weather.scanout");
EMBED(machine_example, "client/examples/machine.scanout");
EMBED(prometheus_example, "client/examples/prometheus.scanout");
EMBED(panel_example, "client/examples/panel.scanout");
EMBED(sign_example, "client/examples/sign.scanout");

const struct starter starters[] = {
	{"weather", "The forecast for a place", weather_example},
	{"machine", "This machine's load, memory and disks", machine_example},
	{"grafana", "Charts from Prometheus", prometheus_example,
     "# A Grafana dashboard needs no such file: scanout run dashboard.json shows it, and\n"
     "# scanout import dashboard.json prints it as one. Save this one as prometheus.scanout.\n\n"},
	{"panel", "Controls for a touch screen", panel_example},
	{"sign", "Pages that take turns", sign_example},
	{0},
};

enum status run_new(struct cli *cli) {
	for (const struct starter *starter = starters; cli->word_count == 2 && starter->name;
	     starter++) {
		if (words_equal(cli->words[1], starter->name)) {
			printf("%s%s", starter->preface ? starter->preface : "", starter->text);
			return STATUS_DONE;
		}
	}
	return report(STATUS_USAGE, "new takes one of %s, as in scanout %s", tools[TOOL_NEW].arguments,
	              tools[TOOL_NEW].example);
}
