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

bool state_restore(struct state *state, struct worker *decoder,
                   const struct declaration *scene_file) {
	return false;
}

void state_plan(struct state *state) {
}

void state_save(struct state *state, struct waiter *waiter) {
}
