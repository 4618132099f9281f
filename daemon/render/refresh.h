#pragma once

#include "render/view.h"

/* Turns the page, or asks for the layout of the next tiles or of the strip, if that is due. */
void view_take_turns(struct view *view, double now);

/* The same, and has what moves drawn again. */
void view_advance(struct view *view, double now);

/* Brings the layout and the drawings up to date: PROGRESS_DONE, or PROGRESS_MORE. */
enum progress view_refresh(struct view *view, double deadline);

/* Brings one node's drawing up to date, but not the layout: PROGRESS_DONE, or PROGRESS_WAIT. */
enum progress view_refresh_node(struct view *view, const struct node *node);

/* An image's decoding has ended, so the nodes that waited for one may be drawn again. */
void view_resume(struct view *view);

/* The wall clock was set, so whatever changes with time may look different. */
void view_clock_jumped(struct view *view);

static inline bool view_has_changed(const struct view *view) {
	return view->damage.count || view->needs_layout || view->needs_sharing ||
	       !list_empty(&view->dirty);
}

/* Whether a node lacks the image that it should be showing. */
static inline bool view_is_decoding(const struct view *view) {
	return !list_empty(&view->decoding);
}
