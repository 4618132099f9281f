#pragma once

#include "client/data/stream.h"
#include "client/runner/base/process.h"
#include "client/runner/screen/reading.h"

/* One line's use of a source: it subscribes, reads each message, and knows how things stand. */
struct feed {
	struct sources *sources;
	const struct feed_owner *owner_type;
	void *owner;
	struct subscriber subscriber;

	bool has_data;
	enum message_kind kind; /* Of the last message. Each line of a stream is MESSAGE_LIVE. */
	bool was_repeated;
	double arrived, born; /* On the loop's clock: when the data came, and when it was new. */
	char *failure;        /* Of the source or of the reading, fit for the screen; or NULL. */
	char *warning;        /* The source's own doubt, likewise. */
	bool lost;    /* Nothing will come until the source is back, so the data is stale now. */
	bool overdue; /* A source that has a rhythm has missed it. */

	struct stream stream;
	bool has_stream;
	struct process converter;
	struct message *next; /* It waits for the converter. */
	bool is_document;
	struct timer patience, stream_timer, rereading;
};

struct feed_owner {
	/* Says how to read. `command` is all zeros, may be used for the request, and is finished later.
	 */
	struct reading_request (*request)(void *owner, struct command *command);
	/* `reading` is NULL if only the feed's standing has changed. The owner may take its members. */
	void (*changed)(void *owner, struct reading *reading);
	/* Writes to the log, where a message may quote the data. */
	void (*log)(void *owner, const char *message);
};

void feed_init(struct feed *feed, struct sources *sources, const struct feed_owner *owner_type,
               void *owner);
void feed_finish(struct feed *feed);

/* Takes over the settings. Returns true if it had data from another source, which is now void. */
bool feed_open(struct feed *feed, const struct source_type *type, cJSON *settings,
               const char *label);

/* Leaves its source, and has that failure, which may be NULL. Returns as feed_open does. */
bool feed_close(struct feed *feed, const char *failure);
