#pragma once

#include "model/easing.h"
#include "model/node_type.h"
#include "protocol/list.h"

struct image;
struct page;

/* An object: a drawing command that stays. The root of a tree has no type, record or id. */
struct node {
	const struct node_type *type;
	const char *id;
	struct record *record; /* All its updates, merged, without their transient fields. */
	struct image *image;   /* Its `data`. */
	void *state;           /* Its type's own. */
	struct easing easing;

	struct node *parent;
	struct list children; /* In the order in which they joined. */
	struct list sibling_link;
	struct page *page;       /* NULL if it names none. */
	struct list image_link;  /* In the tree's list, if its record names a loaded image. */
	struct list attachments; /* Each view keeps what it knows of the node here. */
	uint64_t serial;         /* Higher for a node that was made later. */

	double z;          /* Its `z`, kept here since sorting reads it often. */
	int last_width;    /* Of its box, in the last layout that showed it. */
	double screenfuls; /* What it costs to paint. */

	double created_at;
	double renewed_at; /* -INFINITY when nobody knows. */
	double expires_at; /* NEVER once it has expired. */
	bool stale;
	bool in_sight;        /* A lit screen shows it. This is kept only if node_can_play. */
	bool told_stale;      /* A command said `stale`, and it has not been renewed since. */
	bool abandoned;       /* The client that held its declaration is gone. */
	bool unfed;           /* It has a `source`, and has not been fed since it was abandoned. */
	bool restored;        /* It came from saved state, and has not been renewed since. */
	double restored_wall; /* When it was renewed before that, on the wall clock; or NAN. */
};

#define node_for_each_child(child, group) \
	list_for_each(struct node, child, &(group)->children, sibling_link)

/* For a root. */
void node_init(struct node *node);

/* It has no record yet, and is in no tree. NULL when out of memory. */
struct node *node_create(struct budget *budget, const struct node_type *type, const char *id);

/* It must have no children or attachments. Takes NULL. */
void node_destroy(struct node *node);

static inline bool node_is_root(const struct node *node) {
	return !node->parent;
}

static inline bool node_is_top_level(const struct node *node) {
	return node_is_root(node->parent);
}

static inline bool node_is_overlay(const struct node *node) {
	return record_is(node->record, OP_IS_OVERLAY);
}

/* Whether it is a picture or a video, which a player may feed. */
static inline bool node_can_play(const struct node *node) {
	return record_op(node->record) == OP_IMAGE || record_op(node->record) == OP_VIDEO;
}

/* Whether it is `handled` by a client that is gone, so that a touch would do nothing. */
static inline bool node_lacks_handler(const struct node *node) {
	return node->abandoned && record_boolean(node->record, F_HANDLED);
}

/* The next in a walk of the tree that visits each group before its members. NULL after the last. */
struct node *node_next(const struct node *node);

/* Whether it is `ancestor`, or is inside it at any depth. */
bool node_is_within(const struct node *node, const struct node *ancestor);

/* Whether neither it nor a group around it names another page. `page` may be NULL. */
bool node_suits_page(const struct node *node, const char *page);

/* Whether a layout gives it its box, and not its own x and y. */
bool record_is_tile(const struct record *record);

/* Whether it fills a box, as tiles, widgets and groups do, rather than having a shape of its own.
 */
static inline bool record_has_box(const struct record *record) {
	return record_is(record, OP_CAN_TILE) &&
	       (!record_is(record, OP_DRAWS) || record_is_tile(record));
}

/* Seconds since it was renewed, or NAN. */
static inline double node_age(const struct node *node, double now) {
	return isinf(node->renewed_at) ? NAN : now - node->renewed_at;
}

/* How long it lasts without being renewed, or 0 for ever. */
double node_ttl(const struct node *node);

/* Whether a field of this op holds what a `source` feeds it with. */
bool field_is_data(enum op_id op, enum field_id field);

/* Appends a record without those fields. */
void record_put_without_data(struct buffer *out, const struct record *record);

/* Whether expiring removes it. Otherwise it turns stale. */
bool node_expires_by_removal(const struct node *node);

/* Writes the members of the command that makes it anew. Its image is left to the caller. */
void node_encode_members(struct buffer *out, const struct node *node, double now, double wall);

/*
 * The same for the commands that must follow that one, for a state that is too large for one line.
 * `*position` starts at 0. False, with nothing written, when there are no more.
 */
bool node_encode_next(struct buffer *out, const struct node *node, size_t *position);

/* A restored node starts expired, so one that expires by removal is gone, with all its members. */
bool node_survives_restart(const struct node *node);
