#pragma once

#include "model/control.h"

struct budget;
struct container;
struct draw_context;
struct verdict;

/* One update of a node, as its type sees it. */
struct node_change {
	const struct record *record; /* The node's record after the update. */
	const struct record *update; /* The command alone, with its transient fields. */
	struct budget *budget;
	double now, wall; /* The scene clock's two times. */
	struct error *error;
	struct error
		*warning;    /* Set it to accept the update, but say that it cannot be what was meant. */
	int *descriptor; /* One that the client has sent, or -1. Whoever takes it sets that. It may be
	                    NULL. */
};

/* What one op does as an object. Only `draw` is required. */
struct node_type {
	/* Refuses what the table of fields cannot know to be wrong, such as a missing timezone. */
	bool (*check)(const struct node_change *change);

	/*
	 * These three keep what is not in the record, such as a chart's samples. `*state` starts as
	 * NULL. `update` is the last step that can fail, and then leaves the state as it was. `encode`
	 * writes the JSON members of a command that brings the state back, unless it is NULL.
	 */
	bool (*update)(void **state, const struct node_change *change);
	void (*encode)(struct buffer *out, const void *state, double now, double wall);
	void (*destroy)(void *state);

	/*
	 * For a state that can outgrow a line: writes the members of a command that adds the next item
	 * that `encode` left out. `*position` is its own, and starts at 0. False when there is none.
	 */
	bool (*encode_next)(struct buffer *out, const void *state, size_t *position);

	/* Writes the JSON members that `get` adds for it. The context has no box. */
	void (*describe)(struct buffer *out, struct draw_context *context);

	/*
	 * Says how it stands, with the functions of render/verdict.h, so that trouble is announced
	 * while it is out of sight. The context has no box. If time alone can change the answer, it
	 * calls draw_changes_in.
	 */
	void (*judge)(struct verdict *verdict, struct draw_context *context);

	/* Whether the context's rect is too small to show all the parts that `judge` looks at. */
	bool (*hides_parts)(struct draw_context *context);

	/* The size of its content, for grow=0, within the context's rect. By default, a usual tile's.
	 */
	struct point (*measure)(struct draw_context *context);

	/* Makes it a container: says where its members go, when its own box is the context's rect. */
	void (*arrange)(struct draw_context *context, struct container *container);

	/* Adds its shapes to the context's drawing. On failure it sets the error, or `pending`. */
	bool (*draw)(struct draw_context *context);

	/* Makes it a control: says what comes of using one of the targets that `draw` named. */
	struct control_reaction (*input)(const struct control_input *input);

	/* The fewest pixels in which its tile is legible, if that is more than a label over a number.
	 */
	struct point least_size;
	double
		least_share; /* Unless 0, it shares its type's size with neighbours down to this ratio. */
	double default_ttl; /* Unless 0, it turns stale after this long, even with no `ttl`. */
	bool shows_pages;   /* It is drawn again whenever the page, or the list of pages, may have
	                       changed. */
	bool is_compact;    /* Its `grow` is 0 by default. */
	/*
	 * The size that `measure` gives may be kept until the node changes. Where time alone can change
	 * that size, `measure` must say when, through draw_changes_in.
	 */
	bool keeps_size;
};
