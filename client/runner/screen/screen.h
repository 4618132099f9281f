#pragma once

#include "client/runner/expressions/evaluator.h"
#include "client/runner/screen/backlog.h"
#include "client/runner/screen/declaration.h"
#include "client/runner/screen/problems.h"
#include "client/runner/screen/timetable.h"
#include "client/runner/sources/source.h"

/* What set off a refresh, which decides whether a `when` line may run. */
enum cause {
	CAUSE_QUIET, /* A reload, or a message that is no news. */
	CAUSE_POLL,
	CAUSE_LIVE,
};

/* A screen file that runs: its lines' instances, and all that they share. */
struct screen {
	struct sources *sources;
	struct loop *loop;
	struct channel *channel;
	const char *owner;
	struct screen_file *file; /* NULL until a version has been adopted. */
	struct evaluator *evaluator;
	const struct line *only; /* If set, nothing runs but this line and what it uses. */

	struct list instances;     /* The definitions, and then the rest in the file's order. */
	void *by_key;              /* A tree for tsearch. */
	struct instance **defined; /* For each line that is a definition, by its index. */

	/* Goes up with each change. An instance that is behind it looks at what it depends on. */
	unsigned long tick, minute_tick;
	enum cause cause;
	struct timer expansion; /* Started while copies are to be made or removed. */

	struct declaration declaration;
	struct timetable timetable;
	struct problems problems;
	struct backlog backlog;
	struct channel_listener listener;
	bool failed; /* Something has, at any time. */
};

#define screen_for_each_instance(item, screen) \
	list_for_each(struct instance, item, &(screen)->instances, link)

void screen_init(struct screen *screen, struct sources *sources, const char *owner);
void screen_finish(struct screen *screen);

/* Takes over a version that has no mistakes. What is the same as in the last one goes on as it was.
 */
void screen_adopt(struct screen *screen, struct screen_file *file, struct evaluator *evaluator);

/* Brings every instance up to date, and sends what has changed. */
void screen_refresh(struct screen *screen, enum cause cause);

/* NULL if there is none with that key. */
struct instance *screen_find(const struct screen *screen, const char *key);

/* Whether nothing is being fetched, read or sent. */
bool screen_is_idle(const struct screen *screen);
