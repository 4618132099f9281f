#include <stdio.h>

#include "client/runner/expressions/child.h"
#include "client/runner/without/without.h"

int child_serve(const struct screen_file *file, int socket) {
	dprintf(socket, "%c0 %s\n%c\n", ANSWER_MISTAKE, NEEDS_SWITCH("expressions", "JQ"),
	        ANSWER_READY);
	return STATUS_DONE;
}
