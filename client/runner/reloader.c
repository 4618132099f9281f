#include "client/runner/reloader.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"

static void drop_next(struct reloader *reloader) {
	channel_forget(reloader->screen->channel, &reloader->trial_sender);
	trial_finish(&reloader->trial);
	evaluator_destroy(reloader->evaluator);
	screen_file_destroy(reloader->next);
	reloader->evaluator = NULL;
	reloader->next = NULL;
}

/* The log says what came of a change only once the daemon has dealt with it. */
static void tell_when_done(struct reloader *reloader, const char *outcome) {
	cJSON *command = cJSON_CreateObject();
	json_set_string(command, "op", ops[OP_SYNC].name);
	json_set_string(command, "seq", outcome);
	channel_send(reloader->screen->channel, command, &reloader->done_sender);
	cJSON_Delete(command);
}

static void take_done(void *owner, const cJSON *reply) {
	struct reloader *reloader = owner;
	const char *outcome = json_string(reply, "seq");
	if (outcome && *outcome && !reloader->screen->sources->once) {
		report(STATUS_DONE, "%s: %s", reloader->options->name, outcome);
	}
	memory_return_free();
}

static void tell_follower(const struct reloader *reloader, const char *mistakes) {
	if (reloader->follow) {
		reloader->follow(reloader->follower, mistakes ? mistakes : "");
	}
}

static void reject(struct reloader *reloader) {
	struct screen *screen = reloader->screen;
	screen->failed = true;
	tell_follower(reloader, reloader->next->messages);
	if (!screen->sources->once) {
		problems_set(&screen->problems, &reloader->problem, reloader->next->first_mistake);
		tell_when_done(reloader,
		               screen->file ? "the screen stays as it was" : "waiting for it to be mended");
	}
	drop_next(reloader);
}

static void take_verdict(void *owner, const cJSON *reply) {
	struct reloader *reloader = owner;
	struct screen *screen = reloader->screen;
	reloader->must_end = trial_judge(&reloader->trial, reply) && !screen->file;
	if (reloader->must_end) {
		drop_next(reloader);
	} else if (reloader->next->mistakes) {
		reject(reloader);
	} else {
		bool is_first = !screen->file && !reloader->problem;
		problems_set(&screen->problems, &reloader->problem, NULL);
		screen_adopt(screen, reloader->next, reloader->evaluator);
		reloader->next = NULL;
		reloader->evaluator = NULL;
		drop_next(reloader);
		tell_follower(reloader, NULL);
		tell_when_done(reloader, is_first ? "" : "reloaded");
	}
}

static void start_trial(void *owner) {
	struct reloader *reloader = owner;
	if (reloader->next) {
		channel_send(reloader->screen->channel, reloader->trial.command, &reloader->trial_sender);
	}
}

static void load_soon(void *owner) {
	timer_start(&((struct reloader *)owner)->timer, 0);
}

static struct watch *take_or_create_watch(struct reloader *reloader, const char *path) {
	for (size_t i = 0; i < reloader->watch_count; i++) {
		struct watch *watch = reloader->watches[i];
		if (watch && strcmp(watch->path, path) == 0) {
			reloader->watches[i] = NULL;
			return watch;
		}
	}
	return watch_create(reloader->screen->sources->watcher, path, false, load_soon, reloader);
}

/* Watches the parts of a file, or with NULL nothing. Returns whether none changed while it was
 * read. */
static bool watch_parts(struct reloader *reloader, const struct screen_file *file) {
	struct buffer watches = {0};
	bool is_whole = true;
	if (file && !reloader->screen->sources->once) {
		list_for_each(struct part, part, &file->parts, link) {
			struct watch *watch = take_or_create_watch(reloader, part->path);
			is_whole &= watch_is_unchanged(watch);
			memory_check(buffer_reserve(&watches, sizeof(struct watch *)));
			buffer_append(&watches, &watch, sizeof(struct watch *));
		}
	}
	for (size_t i = 0; i < reloader->watch_count; i++) {
		watch_destroy(reloader->watches[i]);
	}
	free(reloader->watches);
	reloader->watches = (struct watch **)watches.data;
	reloader->watch_count = watches.length / sizeof(struct watch *);
	return is_whole;
}

void reloader_load(struct reloader *reloader) {
	drop_next(reloader);
	reloader->next = screen_file_read(reloader->options);
	/* The watch of a part that is being written will call again. */
	if (!watch_parts(reloader, reloader->next)) {
		drop_next(reloader);
		return;
	}
	if (!reloader->next->mistakes) {
		reloader->evaluator = evaluator_create(reloader->next, reloader->screen->loop);
	}
	if (reloader->next->mistakes) {
		reject(reloader);
		return;
	}
	trial_init(&reloader->trial, reloader->next);
	start_trial(reloader);
}

static void load(void *reloader) {
	reloader_load(reloader);
}

void reloader_force(struct reloader *reloader) {
	if (reloader->watch_count) {
		watch_force(reloader->watches[0]);
	}
}

void reloader_init(struct reloader *reloader, struct screen *screen,
                   const struct screen_file_options *options) {
	*reloader = (struct reloader){screen, options, .trial_sender = {take_verdict, reloader},
	                              .done_sender = {take_done, reloader},
	                              .listener = {start_trial, .owner = reloader}};
	timer_init(&reloader->timer, screen->loop, load, reloader);
	channel_listen(screen->channel, &reloader->listener);
	/* The file is watched from before it is read, so that no change falls in between. */
	if (options->path && !screen->sources->once) {
		reloader->watches = memory_allocate(sizeof(struct watch *));
		reloader->watches[0] = take_or_create_watch(reloader, options->path);
		reloader->watch_count = 1;
	}
}

void reloader_finish(struct reloader *reloader) {
	drop_next(reloader);
	watch_parts(reloader, NULL);
	channel_forget(reloader->screen->channel, &reloader->done_sender);
	list_remove(&reloader->listener.link);
	timer_finish(&reloader->timer);
	problems_set(&reloader->screen->problems, &reloader->problem, NULL);
}
