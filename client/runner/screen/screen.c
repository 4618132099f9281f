#include "client/runner/screen/screen.h"

#include <search.h>
#include <stdlib.h>

#include "client/runner/base/memory.h"
#include "client/runner/screen/action.h"
#include "client/runner/screen/copies.h"
#include "client/runner/screen/tile.h"
#include "client/runner/screen/trigger.h"

struct instance *screen_find(const struct screen *screen, const char *key) {
	struct instance **found =
		tfind(&(struct instance){.key = (char *)key}, &screen->by_key, instance_compare);
	return found ? *found : NULL;
}

/* The same for an object's id. */
static struct instance *screen_find_object(const struct screen *screen, const char *id) {
	char *key = text_format("=%s", id);
	struct instance *instance = screen_find(screen, key);
	free(key);
	return instance;
}

static bool is_in_copy(const struct instance *instance) {
	return instance->variables;
}

void screen_refresh(struct screen *screen, enum cause cause) {
	screen->cause = cause;
	screen_for_each_instance(instance, screen) {
		/* A copy waits for its new item, so that it never shows a mix of old and new. */
		if (!is_in_copy(instance) || !timer_is_started(&screen->expansion)) {
			instance_refresh(instance);
		}
	}
	declaration_send(&screen->declaration);
	screen_for_each_instance(instance, screen) {
		tile_send(instance);
		trigger_send(instance);
	}
}

/* Makes the instances those that the file and its lists call for, and then refreshes. */
static void screen_expand(struct screen *screen) {
	copies_expand(screen);
	timer_stop(&screen->expansion);
	screen_refresh(screen, CAUSE_QUIET);
}

static void expand(void *screen) {
	screen_expand(screen);
}

void screen_adopt(struct screen *screen, struct screen_file *file, struct evaluator *evaluator) {
	struct screen_file *old_file = screen->file;
	evaluator_destroy(screen->evaluator);
	free(screen->defined);
	screen->file = file;
	screen->evaluator = evaluator;
	screen->defined = memory_allocate(file->line_count * sizeof(struct instance *));
	screen->cause = CAUSE_QUIET;
	declaration_change(&screen->declaration);
	screen_expand(screen);
	timetable_replay(&screen->timetable, REPLAY_EDITED);
	screen_file_destroy(old_file);
}

static void take_new_daemon(void *owner) {
	struct screen *screen = owner;
	if (screen->file) {
		screen_for_each_instance(instance, screen) {
			instance_restore(instance);
		}
		declaration_change(&screen->declaration);
		declaration_send(&screen->declaration);
		backlog_send(&screen->backlog);
		screen_refresh(screen, CAUSE_QUIET);
		timetable_replay(&screen->timetable, REPLAY_LOOKS);
	} else {
		problems_send_all(&screen->problems);
	}
}

static void take_event(void *owner, const cJSON *event) {
	const char *id = json_string(event, "id");
	struct instance *instance = id ? screen_find_object(owner, id) : NULL;
	if (instance) {
		action_take_event(instance, event);
	}
}

void screen_init(struct screen *screen, struct sources *sources, const char *owner) {
	*screen = (struct screen){
		sources,          sources->loop,
		sources->channel, owner,
		.tick = 1,        .listener = {take_new_daemon, .event = take_event, .owner = screen}};
	list_init(&screen->instances);
	backlog_init(&screen->backlog, screen->channel);
	timer_init(&screen->expansion, screen->loop, expand, screen);
	declaration_init(&screen->declaration, screen);
	timetable_init(&screen->timetable, screen);
	problems_init(&screen->problems, screen->channel, owner);
	channel_listen(screen->channel, &screen->listener);
}

void screen_finish(struct screen *screen) {
	/* The picture stays when the runner ends, and so does what is wrong with it. */
	problems_freeze(&screen->problems);
	screen_for_each_instance(instance, screen) {
		instance_destroy(instance);
	}
	backlog_finish(&screen->backlog);
	list_remove(&screen->listener.link);
	timetable_finish(&screen->timetable);
	declaration_finish(&screen->declaration);
	timer_finish(&screen->expansion);
	evaluator_destroy(screen->evaluator);
	screen_file_destroy(screen->file);
	free(screen->defined);
}

bool screen_is_idle(const struct screen *screen) {
	return !screen->sources->busy && !timer_is_started(&screen->expansion) &&
	       channel_is_idle(screen->channel);
}
