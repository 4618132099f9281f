#include "interaction/aim.h"

#include "interaction/overlays.h"
#include "interaction/targets.h"
#include "render/hit.h"

/* A touch that strays further than this share of the screen's shorter side is a drag. */
#define TAP_SLOP 0.05

struct node *aim_node_at(const struct touch_screen *screen, struct point at,
                         enum touch_source source) {
	/* A dialog shields what is under it even before its first frame. */
	struct node *dialog = overlays_dialog(screen->interaction);
	if (dialog) {
		return dialog;
	}
	return (source == TOUCH_BY_NAME ? view_object_at : view_node_at)(screen->view, at);
}

uint64_t aim_name(const struct node *node) {
	return node ? name_hash(node->id) + node_is_overlay(node) : 0;
}

bool aim_is_near(const struct view *view, struct point a, struct point b) {
	return hypot(a.x - b.x, a.y - b.y) <= fmax(MIN(view->screen.x1, view->screen.y1) * TAP_SLOP, 8);
}

bool aim_holds(const struct touch_screen *screen, const struct gesture *gesture) {
	return aim_name(aim_node_at(screen, gesture->start, gesture->source)) == gesture->node_name;
}

/* The second of a double tap, whose first has opened a dialog or turned the page. */
static bool repeats_a_tap(const struct touch_screen *screen, double now) {
	const struct gesture *first = &screen->last_tap, *second = &screen->gesture;
	/* A script that draws its own buttons may also tap them as fast as it likes. */
	bool matters = second->source == TOUCH_BY_FINGER || first->on_control || second->on_control;
	return matters && first->down && now < screen->last_tap_at + REACTION_SECONDS &&
	       aim_is_near(screen->view, first->start, second->start) && !aim_holds(screen, first);
}

/* As when a dialog opens, a page or a turn comes round, or a list is sorted anew. */
static bool has_just_come(const struct touch_screen *screen, const struct node *node, double now) {
	double since = now - REACTION_SECONDS;
	if (node == overlays_dialog(screen->interaction)) {
		return screen->interaction->dialog_opened_at > since;
	}
	/* Some scripts make all their objects anew for each frame, and those must take touches. */
	if (node->created_at > since) {
		return false;
	}
	const struct view_node *view_node = view_find(screen->view, node);
	struct point at = screen->gesture.start;
	return (view_node->moved_at > since &&
	        !box_has_pixel(view_node->moved_from, (int)at.x, (int)at.y)) ||
	       (screen->gesture.on_control && view_node->scroll.replaced_at > since);
}

bool aim_misses(const struct touch_screen *screen, const struct node *node) {
	enum touch_source source = screen->gesture.source;
	double now = scene_now(screen->interaction->scene);
	return (source != TOUCH_BY_NAME && repeats_a_tap(screen, now)) ||
	       (source == TOUCH_BY_FINGER && node && has_just_come(screen, node, now));
}
