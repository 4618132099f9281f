#include "client/cli/cli.h"

enum status require_runner(struct cli *cli, const char *path, const struct buffer *text) {
	return STATUS_DONE;
}
