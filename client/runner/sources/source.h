#pragma once

#include <cJSON.h>

#include "client/command/report.h"
#include "client/runner/base/watch.h"
#include "client/runner/net/broker.h"
#include "client/runner/net/channel.h"
#include "client/runner/net/http.h"

#define SOURCE_TEXT_BYTES (4 << 20)
#define SOURCE_PICTURE_BYTES (16 << 20)

/* All the sources that run, and what they share. */
struct sources {
	struct loop *loop;
	struct channel *channel;
	struct watcher *watcher;
	struct http_client http;
	struct brokers brokers;
	bool once; /* Each source gives its data one time. */

	void *by_key;        /* A tree for tsearch. */
	int busy;            /* How many are fetching, or about to. */
	struct list waiting; /* Commands that are due, which start one by one. */
	struct list unused;  /* Those that have lost their last subscriber. */
	struct timer spacing, sweep;
	double starts_per_second;
	int commands;                /* How many sources start a process. */
	struct list waiting_queries; /* Queries take turns, so that a server gets few at a time. */
	int running_queries;
};

enum message_kind {
	MESSAGE_POLLED,   /* All that the place holds now. */
	MESSAGE_LIVE,     /* It has just happened. */
	MESSAGE_RETAINED, /* The place had kept it, and nobody knows since when. */
	MESSAGE_PIECE,    /* The next bytes of a stream. With none, the stream has ended well. */
};

/* What a source gives: `bytes`, or else `path`, or else `data` or `fields` or both. */
struct message {
	enum message_kind kind;
	const char *bytes;
	size_t length;
	const char *path;         /* A picture's file, which is read in another process. */
	const char *name;         /* A path whose ending may tell the format, or NULL. */
	const char *content_type; /* May be NULL. */
	const cJSON *data;        /* For a source whose protocol settles how to parse. */
	const cJSON *fields;      /* Go to the object as they are, after what `data` gives. */
	const char *warning;      /* Becomes the object's note. May be NULL. */
	bool unchanged;           /* It has none of those: the last message still holds. */
	bool repeated;            /* It was given before, so only a new subscriber needs it. */
	double age_seconds;
};

struct subscriber {
	void (*take)(void *owner, const struct message *message);
	/* `failure` or `resting` has changed. */
	void (*changed)(void *owner);
	void *owner;
	struct source *source; /* NULL while it has none. */
	struct list link;
};

/* A type's own struct starts with this. */
struct source {
	const struct source_type *type;
	struct sources *all;
	/*
	 * The line's settings, as strings, with its server's folded in, paths absolute and `header` an
	 * array. `every` and `timeout` are numbers. `folder` is where commands run, `picture` is true
	 * if the bytes are for an image, and a query has `variables`. See also `for_one_object`.
	 */
	cJSON *settings;
	char *label;                           /* FILE:LINE, for the log. */
	double every_seconds, timeout_seconds; /* `every` is 0 for a source that stays open. */
	char *failure;                         /* NULL while it works. Fit for the screen. */
	bool resting; /* It fetches nothing because nobody looks, so its silence is no failure. */

	char *key;
	struct list subscribers, waiting_link, unused_link;
	struct list *told; /* While subscribers are being told something, the last one that was. */
	struct timer timer;
	double due, started, backoff_seconds, retry_at;
	bool running, again, busy;
};

/* A kind of place that data comes from. `bytes`, `claims` and `start` are required. */
struct source_type {
	size_t bytes; /* Of its own struct, which starts as zeros. */
	/* Whether it is the type for such settings. `op` is NULL for a line that draws nothing. */
	bool (*claims)(const cJSON *settings, const char *op);
	/* Finds mistakes in the settings that a line has as constants. */
	bool (*check)(const cJSON *settings, struct fault *fault);
	void (*init)(struct source *source);
	/* Fetches once, or opens. It must lead to source_done, and may do so at once. */
	void (*start)(struct source *source);
	/* Gives a new subscriber what the others have. By default, it is started again. */
	void (*repeat)(struct source *source);
	/* Learns whether the last message could be read and shown. */
	void (*judged)(struct source *source, bool accepted);
	void (*finish)(struct source *source);

	double every_seconds; /* The default. */
	bool backs_off;       /* A fetch that fails is retried after 1 s, and then ever later. */
	bool may_rest;        /* It calls source_rest, so its objects get no ttl by default. */
	bool starts_process;  /* Its starts are spread out. */
	/* Its settings also have `object`: the line's constant fields, with `op` and `id`. */
	bool for_one_object;
};

void sources_init(struct sources *all, struct loop *loop, struct channel *channel,
                  struct watcher *watcher, bool once);
void sources_finish(struct sources *all);

/* NULL if the settings name no source. */
const struct source_type *source_type_for(const cJSON *settings, const char *op);

/* How long such a source may be silent before its data is stale. 0 if it has no rhythm. */
double source_patience(const struct source_type *type, const cJSON *settings);

/* Takes over the settings. Subscribers with equal settings share a source. */
void source_subscribe(struct sources *all, struct subscriber *subscriber,
                      const struct source_type *type, cJSON *settings, const char *label);

/* The source ends soon after its last subscriber has left. Harmless if it has none. */
void source_unsubscribe(struct subscriber *subscriber);

/* Has the data given again, as soon as the server allows. */
void source_refresh(struct source *source);
void source_judge(struct source *source, bool accepted);

/* The rest is for the types. */

/* Ends any failure. */
void source_deliver(struct source *source, const struct message *message);

/* `failure` goes on the screen, so it must quote no data and no secret. NULL ends a failure. */
void source_fail(struct source *source, const char *failure);

void source_rest(struct source *source, bool resting);

/*
 * Ends what `start` began, and sets the time of the next start: after `every`, or, for a source
 * without one that has failed, after a pause that grows. It is not before `retry_seconds` are over.
 */
void source_done(struct source *source, double retry_seconds);

/* Starts it that long from now, in place of the time that was set. */
void source_start_after(struct source *source, double seconds);
