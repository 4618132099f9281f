#include "client/cli/cli.h"
#include "client/runner/without/without.h"

enum status run_view(struct cli *cli) {
	return report(STATUS_REFUSED, NEEDS_SWITCH("live view", "VIEW"));
}
