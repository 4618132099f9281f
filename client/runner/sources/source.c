#include "client/runner/sources/source.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "protocol/json.h"

#define FIRST_BACKOFF_SECONDS 1
#define LAST_BACKOFF_SECONDS 60
#define MIN_TIMEOUT_SECONDS 10
/* The time between the starts of two commands, unless their intervals are too short for it. */
#define SPACING_SECONDS 0.025

/* The first that claims a line's settings is its type. */
#define SOURCE_TYPES(X) \
	X(video_source)     \
	X(folder_source)    \
	X(prometheus_source) X(command_source) X(file_source) X(mqtt_source) X(http_source)

#define DECLARE(type) extern const struct source_type type;
#define LIST(type) &(type),

SOURCE_TYPES(DECLARE)

const struct source_type *source_type_for(const cJSON *settings, const char *op) {
	static const struct source_type *const types[] = {SOURCE_TYPES(LIST)};
	for (size_t i = 0; i < ARRAY_LENGTH(types); i++) {
		if (types[i]->claims(settings, op)) {
			return types[i];
		}
	}
	return NULL;
}

static double interval_of(const struct source_type *type, const cJSON *settings) {
	double every = json_number(settings, "every");
	return every > 0 ? every : type->every_seconds;
}

static double timeout_of(const struct source_type *type, const cJSON *settings) {
	double timeout = json_number(settings, "timeout");
	return timeout > 0 ? timeout : MAX(interval_of(type, settings), MIN_TIMEOUT_SECONDS);
}

double source_patience(const struct source_type *type, const cJSON *settings) {
	bool is_file = json_member(settings, "file"),
		 is_slide_show = is_file && json_member(settings, "picture");
	double every = is_slide_show ? 0 : interval_of(type, settings);
	return every ? floor(MAX(3 * every, every + (is_file ? 0 : timeout_of(type, settings)) + 2))
	             : 0;
}

static int compare_keys(const void *a, const void *b) {
	return strcmp(((const struct source *)a)->key, ((const struct source *)b)->key);
}

static void set_busy(struct source *source, bool busy) {
	source->all->busy += busy - source->busy;
	source->busy = busy;
}

static double start_rate(const struct source *source) {
	return source->type->starts_process && source->every_seconds ? 1 / source->every_seconds : 0;
}

static void destroy(struct source *source) {
	if (source->type->finish) {
		source->type->finish(source);
	}
	set_busy(source, false);
	source->all->starts_per_second -= start_rate(source);
	source->all->commands -= source->type->starts_process;
	tdelete(source, &source->all->by_key, compare_keys);
	list_remove(&source->waiting_link);
	timer_finish(&source->timer);
	cJSON_Delete(source->settings);
	free(source->label);
	free(source->failure);
	free(source->key);
	free(source);
}

static void start(struct source *source) {
	double now = loop_now(source->all->loop), every = source->every_seconds;
	/* A start that is a little late keeps the rhythm, and one that is very late catches up nothing.
	 */
	bool on_time = now >= source->due && now - source->due < every / 2;
	source->due = (on_time ? source->due : now) + every;
	source->started = now;
	source->running = true;
	source->again = false;
	source->type->start(source);
}

static void start_next_waiting(void *owner) {
	struct sources *all = owner;
	if (!list_empty(&all->waiting)) {
		struct source *source = CONTAINER_OF(all->waiting.next, struct source, waiting_link);
		list_remove(&source->waiting_link);
		timer_start_real(&all->spacing, 1 / MAX(1 / SPACING_SECONDS, 2 * all->starts_per_second));
		start(source);
	}
}

static void become_due(void *owner) {
	struct source *source = owner;
	struct sources *all = source->all;
	if (source->running) {
		return;
	}
	set_busy(source, true);
	if (!source->type->starts_process) {
		start(source);
	} else if (list_empty(&source->waiting_link)) {
		list_append(&all->waiting, &source->waiting_link);
		if (!timer_is_started(&all->spacing)) {
			start_next_waiting(all);
		}
	}
}

void source_start_after(struct source *source, double seconds) {
	source->again |= source->running && seconds <= 0;
	set_busy(source, source->busy || seconds <= 0);
	timer_start(&source->timer, seconds);
}

void source_refresh(struct source *source) {
	if (source->type->repeat) {
		source->type->repeat(source);
	} else {
		source_start_after(source, source->retry_at - loop_now(source->all->loop));
	}
}

void source_judge(struct source *source, bool accepted) {
	if (source && source->type->judged) {
		source->type->judged(source, accepted);
	}
}

static double back_off(struct source *source, double now) {
	bool ran_well = !source->every_seconds && now - source->started >= LAST_BACKOFF_SECONDS;
	source->backoff_seconds =
		CLAMP(ran_well ? 0 : 2 * source->backoff_seconds, FIRST_BACKOFF_SECONDS,
	          MAX(source->every_seconds, LAST_BACKOFF_SECONDS));
	return source->backoff_seconds;
}

void source_done(struct source *source, double retry_seconds) {
	double now = loop_now(source->all->loop);
	double pause = source->every_seconds ? source->due - now : INFINITY;
	if (source->failure && (source->type->backs_off || !source->every_seconds)) {
		pause = back_off(source, now);
	} else {
		source->backoff_seconds = 0;
	}
	pause = source->again ? 0 : source->all->once ? INFINITY : pause;
	source->retry_at = now + retry_seconds;
	source->running = false;
	set_busy(source, false);
	source_start_after(source, MAX(pause, retry_seconds));
}

/* Subscribers may come and go meanwhile, since one source's data can say what other lines fetch. */
static void tell(struct source *source, const struct message *message) {
	for (source->told = source->subscribers.next; source->told != &source->subscribers;
	     source->told = source->told->next) {
		struct subscriber *subscriber = CONTAINER_OF(source->told, struct subscriber, link);
		if (message) {
			subscriber->take(subscriber->owner, message);
		} else {
			subscriber->changed(subscriber->owner);
		}
	}
	source->told = NULL;
}

void source_deliver(struct source *source, const struct message *message) {
	if (message->kind != MESSAGE_PIECE || message->length) {
		text_replace(&source->failure, NULL);
	}
	tell(source, message);
}

void source_fail(struct source *source, const char *failure) {
	if (failure || source->failure) {
		text_replace(&source->failure, failure);
		tell(source, NULL);
	}
}

void source_rest(struct source *source, bool resting) {
	if (source->resting != resting) {
		source->resting = resting;
		tell(source, NULL);
	}
}

static struct source *create(struct sources *all, const struct source_type *type, cJSON *settings,
                             char *key) {
	struct source *source = memory_allocate(type->bytes);
	*source = (struct source){
		type,
		all,
		settings,
		.every_seconds = interval_of(type, settings),
		.timeout_seconds = timeout_of(type, settings),
		.key = key,
		.due = INFINITY,
	};
	list_init(&source->subscribers);
	list_init(&source->waiting_link);
	list_init(&source->unused_link);
	timer_init(&source->timer, all->loop, become_due, source);
	memory_check(tsearch(source, &all->by_key, compare_keys));
	all->starts_per_second += start_rate(source);
	all->commands += type->starts_process;
	return source;
}

void source_subscribe(struct sources *all, struct subscriber *subscriber,
                      const struct source_type *type, cJSON *settings, const char *label) {
	char *key = json_canonical(settings);
	struct source **found = tfind(&(struct source){.key = key}, &all->by_key, compare_keys);
	struct source *source = found ? *found : create(all, type, settings, key);
	text_replace(&source->label, label);
	list_remove(&source->unused_link);
	list_append(&source->subscribers, &subscriber->link);
	subscriber->source = source;
	if (found) {
		cJSON_Delete(settings);
		free(key);
		if (!source->told) {
			source_refresh(source);
		}
		return;
	}
	if (type->init) {
		type->init(source);
	}
	source_start_after(source, 0);
}

/* A source may be inside one of its own calls, so it is freed from the loop. */
void source_unsubscribe(struct subscriber *subscriber) {
	struct source *source = subscriber->source;
	if (!source) {
		return;
	}
	if (source->told == &subscriber->link) {
		source->told = subscriber->link.prev;
	}
	list_remove(&subscriber->link);
	subscriber->source = NULL;
	if (list_empty(&source->subscribers)) {
		list_append(&source->all->unused, &source->unused_link);
		timer_start(&source->all->sweep, 0);
	}
}

static void sweep(void *owner) {
	struct sources *all = owner;
	list_for_each(struct source, source, &all->unused, unused_link) {
		list_remove(&source->unused_link);
		destroy(source);
	}
}

void sources_init(struct sources *all, struct loop *loop, struct channel *channel,
                  struct watcher *watcher, bool once) {
	*all = (struct sources){loop, channel, watcher, .once = once};
	http_client_init(&all->http, loop);
	brokers_init(&all->brokers, loop);
	list_init(&all->waiting);
	list_init(&all->unused);
	list_init(&all->waiting_queries);
	timer_init(&all->spacing, loop, start_next_waiting, all);
	timer_init(&all->sweep, loop, sweep, all);
}

void sources_finish(struct sources *all) {
	sweep(all);
	timer_finish(&all->sweep);
	timer_finish(&all->spacing);
	brokers_finish(&all->brokers);
	http_client_finish(&all->http);
}
