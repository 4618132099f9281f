#include "state/state.h"

#include "base/log.h"
#include "without/without.h"

bool state_init(struct state *state, struct scene_clock *clock, struct scheduler *scheduler,
                struct scene *scene, const char *path, double autosave_seconds) {
	struct error error;
	error_left_out(&error, NULL, "--state", "WITH_STATE");
	log_error("%s", error.message);
	return false;
}

bool state_finish(struct state *state) {
	return true;
}

void state_restore(struct state *state, struct worker *decoder, struct baseline *baseline) {
}

void state_plan(struct state *state) {
}

void state_save(struct state *state, struct waiter *waiter) {
}
