#pragma once

#include "client/runner/screen/feed.h"
#include "client/runner/screen/screen.h"

/* What can be wrong with an instance besides its source. The first that is set becomes its note. */
enum trouble {
	TROUBLE_ACTION,
	TROUBLE_DECLARATION,
	TROUBLE_VALUE, /* Its value could not be computed or bound. */
	TROUBLE_REFUSED_VALUE,
	TROUBLE_FIELD,
	TROUBLE_REFUSED_FIELD,
	TROUBLE_COUNT,
};

/* The part of an instance that keeps an object or a setting up to date. See tile.h. */
struct tile {
	cJSON *computed;       /* The results of its formulas, other than values, by their names. */
	cJSON *looks, *values; /* Fields that are yet to be sent, or NULL. */
	bool appends;          /* `values` adds to a history. */
	bool renews;           /* It has no new value, but the old one is confirmed. */
	bool is_void;          /* What it shows came from a source that it no longer has. */
	bool is_forgotten;     /* The daemon may have none of what was sent. */
	bool has_value, has_acted;
	bool has_bad_data;            /* TROUBLE_VALUE is the tile's own, and not that of `from`. */
	unsigned long valued, voided; /* The ticks of the last such events that it has dealt with. */
	bool is_due;                  /* tile_send has something to look at. */
	cJSON *pushed; /* The last values from a source that cannot be asked for them again. */
	char *note;    /* As the daemon has it, if `knows_note`. */
	bool knows_note, is_stale;
	bool was_declared;
	bool is_new;      /* The last declaration was expected to make its object. */
	bool is_withheld; /* An `at` line has removed it. */
	cJSON *scheduled; /* The fields that `at` lines have given it, or NULL. */
	struct channel_sender looks_sender, values_sender;
};

/* A line that runs. A line with `each` has one for its list, and one for each copy. */
struct instance {
	struct screen *screen;
	const struct line *line;
	char *key;                /* The line's, or for a copy or a member of one, = and its id. */
	bool is_list, has_copies; /* Until a list has, the copies of an earlier run stay. */
	bool is_placed;           /* The last expansion has come by it. */

	/* These are set inside a copy. */
	cJSON *variables;            /* The item of each copy around it, by its line's id. */
	char *item;                  /* The nearest, as JSON. */
	const struct instance *list; /* That of the nearest copy. */
	char *copy_key, *group;
	char *label;  /* What it is called if its line has no label. */
	double place; /* From 0 to under 1: where it stands among the copies of its line. */

	struct feed feed;
	char *received; /* What its source gave, as JSON, if expressions read that. */
	char *data;     /* What `from` made of it, a variable's value, or a list's items, likewise. */
	cJSON *server;  /* A server's settings. */

	/* Ticks of the screen: the last that it has dealt with, and when each thing last happened. */
	unsigned long seen, item_changed, received_changed, data_changed, arrived, voided, touched;

	char *troubles[TROUBLE_COUNT];
	unsigned logged; /* A hash of its last message in the log. */
	struct problem *problem;

	struct tile tile;
	struct action *action; /* NULL until it needs one. */
	struct trigger {
		enum {
			CONDITION_UNKNOWN,
			CONDITION_FALSE,
			CONDITION_TRUE
		} condition;
		bool is_due, is_edited;
		struct channel_sender sender;
	} trigger;
	struct list link;
};

/* It is in the screen's tree, and not yet in its list. */
struct instance *instance_create(struct screen *screen, const struct line *line, const char *key);
void instance_destroy(struct instance *instance);

/* Orders instances by their keys, for tsearch. */
int instance_compare(const void *a, const void *b);

/* Gives it its line in a new version of the file, which takes its data from the same place. */
void instance_move(struct instance *instance, const struct line *line);

/* Evaluates what has changed since it last did. It sends nothing. */
void instance_refresh(struct instance *instance);

/* The daemon is new or has lost the object, so all of it must be sent again. */
void instance_restore(struct instance *instance);

/* NULL unless it is an object. */
static inline const char *instance_id(const struct instance *instance) {
	return *instance->key == '=' ? instance->key + 1 : NULL;
}

/* Its $NAME, or the `.` of its fields, as JSON. NULL while it waits for that. */
const char *instance_data(const struct instance *instance);

/* Its constant fields and those that are computed. The command needs finishing. */
void instance_open_command(const struct instance *instance, struct command *command);

/* Whether every name in the formula has data, and whether any has changed since the last refresh.
 */
bool instance_can_evaluate(const struct instance *instance, const struct formula *formula);
bool instance_must_evaluate(const struct instance *instance, const struct formula *formula);

/* What the formula sees, for evaluator_run. */
struct context instance_context(const struct instance *instance, enum role role);

/* NULL, with that trouble set, on a failure. It does not clear the trouble. */
cJSON *instance_evaluate(struct instance *instance, const struct formula *formula,
                         struct context *context, enum trouble trouble);

/* `brief` is fit for the screen, or NULL once the trouble is over. `detail` goes to the log. */
void instance_set_trouble(struct instance *instance, enum trouble trouble, const char *brief,
                          const char *detail);

/* Logs a message with the line's place, unless it is the same as the last. */
void instance_log(struct instance *instance, const char *message);

/* FILE:LINE. The caller frees it. */
char *instance_label(const struct instance *instance);
