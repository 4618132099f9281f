#pragma once

#include "render/canvas.h"
#include "render/display_settings.h"
#include "render/glass.h"
#include "render/pages.h"
#include "render/painter.h"
#include "render/strip.h"
#include "render/view_control.h"
#include "render/view_node.h"

/*
 * The tree as one screen shows it. Changes note what is out of date; view_refresh catches up and
 * turns that into damage; view_compose then gives any part of the screen.
 */
struct view {
	struct list link; /* In the scene's list. */
	int index;        /* Its place there, from 0. Users count screens from 1. */
	struct resources *resources;
	struct tree *tree;

	struct box screen;
	bool mono;
	const struct palette *palette; /* The inks of a mono screen, or NULL. */
	struct theme theme;
	struct sizes sizes;
	struct pages pages;
	struct display_settings settings;
	struct region damage;

	struct canvas canvas;
	struct drawing backdrop; /* The theme's background, between the canvas and the nodes. */
	bool has_picture; /* The canvas, or an object that is no tile, may show one behind the tiles. */
	bool has_boxes;   /* There are tiles or widgets, for which that matters. */
	struct glass glass;
	/* The nodes that show, from the bottom up. One that was removed leaves NULL. */
	struct view_node **stack;
	size_t stack_count, stack_capacity;
	struct strip strip;
	struct press press;
	struct focus focus;

	bool needs_layout;
	uint64_t layouts;        /* Counts them, for whoever keeps what follows from one. */
	bool needs_sharing;      /* The sizes that neighbours' values share may have changed. */
	struct transition glide; /* How tiles move to their places in the next layout. */
	double next_turn_at;     /* Of the tiles that take turns. */
	/* Tiles take turns by how long their page has been in sight: see turns_page_seconds. */
	char timed_page[LIMIT_NAME_BYTES + 1];
	double page_timed_from;
	bool pages_turn; /* The carousel has another page to go to. */

	/* Nodes whose drawings are out of date: to be redrawn, or waiting for an image or a frame. */
	struct list dirty, decoding, buffering;
	struct list unjudged; /* Nodes whose verdicts are out of date. */
	double next_judging;  /* No verdict changes by itself before this. */
	/* A new theme or size outdates every drawing. Counting that is cheaper than listing them. */
	uint64_t style_revision, refreshed_style_revision;
	double next_motion; /* Nothing changes by itself before this. */

	struct drawing spare;   /* Scratch, for the drawing that is being prepared. */
	struct painter painter; /* For the loop's own thread. */
};

/* It has no screen until view_resize. */
void view_init(struct view *view, struct resources *resources, struct tree *tree);

/* The tree must be empty. */
void view_finish(struct view *view);

/* Call view_set_theme after it. False, with nothing changed, when out of memory. */
bool view_resize(struct view *view, struct box screen, bool mono);

/* `theme` is the `theme` commands so far, merged, or NULL. It must last until the next call. */
void view_set_theme(struct view *view, const struct record *theme);

/* A context for drawing `record` on this screen, into an emptied `drawing`. */
struct draw_context view_context(const struct view *view, struct drawing *drawing,
                                 const struct node_type *type, const struct record *record,
                                 struct error *error);

/* Empties a drawing, and makes it one for this screen. */
void view_reuse_drawing(const struct view *view, struct drawing *drawing);

/* Gives a node its place in the view, where it does not show yet. False when out of memory. */
bool view_attach(struct view *view, struct node *node);

/* Does nothing if the node is not attached. */
void view_detach(struct view *view, struct node *node);

/* Frees what a view of an empty tree does not need. */
void view_trim(struct view *view);

/* NULL if the node is not attached. */
struct view_node *view_find(const struct view *view, const struct node *node);

/* Whether the layout depends on the size of the node's content. */
static inline bool view_node_is_measured(const struct view_node *view_node) {
	return view_node->place.natural || view_node->measurements.layout == view_node->view->layouts;
}

/* Has the node judged and drawn again by the next refresh. */
void view_invalidate(struct view *view, struct view_node *view_node);
