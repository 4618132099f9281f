#pragma once

#include "model/node.h"
#include "render/draw.h"
#include "render/fade.h"
#include "render/measurements.h"
#include "render/turns.h"

struct view;

/* What a layout decided for a node. All zeros does not show. */
struct place {
	bool shown;        /* Visible, on the page, and if a tile, in its turn. */
	struct box box;    /* Of a tile or a group; empty for any other node. */
	struct point cell; /* The rest is as in struct draw_context. */
	bool natural, on_plate, has_members;
	struct sizes sizes; /* Its own, in a crowded part of the screen. Otherwise all zeros. */

	bool on_page; /* It shows, or waits for its turn. */
	bool steady;  /* It shows in every turn, and so does any part of it that is in trouble. */
	/* Of a group's members, and where it says so. */
	struct turns turns;
	struct box turns_box;
};

/* A node as one view shows it. */
struct view_node {
	struct view *view;
	struct node *node;
	struct list node_link; /* In the node's attachments. */
	struct list work_link; /* While its drawing is out of date. */
	size_t stack_index;    /* While it shows. */

	struct place place, next_place;
	struct measurements measurements;
	struct rect glide_from;
	struct transition glide;
	double fitted_size, shared_size; /* As in struct draw_context. */
	struct scroll scroll;
	double moved_at;       /* When it last came into sight, or got another box... */
	struct box moved_from; /* ...and the pixels that it had until then. */

	/* How it was last judged. */
	const struct verdict *verdict;
	struct verdict
		*own_verdict; /* NULL unless its type has `judge`, which spares shapes the memory. */
	enum severity judged_severity; /* These two count its staleness too. */
	bool had_trouble;
	double judge_at;        /* When time alone may change the verdict. */
	struct list judge_link; /* While the verdict is out of date. */

	double seconds_in_sight; /* Up to `in_sight_since`, if it shows. */
	double in_sight_since;   /* NAN until its first layout. */
	double page_seconds;     /* How long its page had been in sight when that last left. */

	/* How it was last drawn. */
	struct drawing drawing;
	uint64_t revision; /* Counts its drawings. */
	struct rect rect;  /* The box that it filled on the screen, before any transform. */
	struct box area;   /* The pixels that this box covered. */
	double opacity;    /* What it passed on to its members. */
	uint64_t style_revision;
	double redraw_at;
	struct playback playback;

	struct fade *fade; /* NULL unless it is cross-fading from an older drawing. */
};

/* It joins the node's attachments. */
void view_node_init(struct view_node *view_node, struct view *view, struct node *node);
void view_node_finish(struct view_node *view_node);

/* NULL when out of memory. */
struct view_node *view_node_create(struct view *view, struct node *node);
void view_node_destroy(struct view_node *view_node);

/* The pixels that it can touch. */
static inline struct box view_node_bounds(const struct view_node *view_node) {
	struct box bounds = view_node->drawing.bounds;
	return view_node->fade ? box_union(bounds, view_node->fade->outgoing.bounds) : bounds;
}

/* The pixels that count as its own: for a widget with no plate, that is more than it draws. */
static inline struct box view_node_extent(const struct view_node *view_node) {
	return box_union(view_node->drawing.bounds, view_node->area);
}

/* How long it has shown, in all. */
double view_node_seconds_in_sight(const struct view_node *view_node, double now);

/* Damages what it covers, if it shows. */
void view_node_damage(struct view_node *view_node);

/* A context for its node as it is now, at this place, that draws into the view's spare. */
struct draw_context view_node_context(struct view_node *view_node, const struct place *place,
                                      double now, struct error *error);

/* Prepares it as it looks now, and damages what differs. After PROGRESS_WAIT it looks as it did. */
enum progress view_node_redraw(struct view_node *view_node, double now);

/* A struct target for each part of a control, as it would be drawn now. The caller finishes it. */
struct buffer view_node_list_targets(struct view_node *view_node);

/* Takes the view's spare as its drawing, which will stay the same until the node changes. */
void view_node_take_still(struct view_node *view_node);

/* What it shows now becomes what it fades from. With no memory for that, it changes at once. */
void view_node_start_fade(struct view_node *view_node);

/* Has the members of a group drawn again, since they are placed and dimmed by it. */
void view_node_invalidate_members(struct view_node *view_node);
