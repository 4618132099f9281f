#include "input/input.h"

#include <stdio.h>

#include "base/log.h"
#include "without/without.h"

/* A caller takes NULL for a lack of memory, so there has to be something to point at. */
struct input {
	char unused;
};

static struct error reason(void) {
	struct error error;
	error_left_out(&error, NULL, "touch and keys", "WITH_INPUT");
	return error;
}

struct input *input_create(struct event_base *loop, bool keys,
                           void (*handle)(void *data, const struct input_action *event),
                           void *data) {
	static const struct input none;
	log_write(keys ? LEVEL_WARNING : LEVEL_DEBUG, "%s", reason().message);
	return (struct input *)&none;
}

void input_destroy(struct input *input) {
}

void input_add_display(struct input *input, int screen, const struct display *display) {
}

void input_follow_displays(struct input *input) {
}

void input_probe(void) {
	printf("/dev/input: cannot be used: %s\n", reason().message);
}
