#include "client/cli/cli.h"

enum status run_screen_file(struct cli *cli) {
	return report(STATUS_REFUSED, "this build cannot run screen files");
}
