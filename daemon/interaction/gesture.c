#include "interaction/gesture.h"

#include "interaction/overlays.h"
#include "interaction/targets.h"
#include "render/hit.h"

/* A touch that strays further than this share of the screen's shorter side is a drag. */
#define TAP_SLOP 0.05
/* A swipe covers this share of the screen's width. */
#define SWIPE_LENGTH 0.15
#define FIRST_REPEAT_SECONDS 0.5
#define REPEAT_SECONDS 0.1

static struct node *node_under(const struct touch_screen *screen) {
	struct point at = screen->gesture.at;
	/* A dialog shields what is under it even before its first frame. */
	struct node *dialog = overlays_dialog(screen->interaction);
	return dialog ? dialog : view_node_at(screen->view, (int)floor(at.x), (int)floor(at.y));
}

static void send(const struct touch_screen *screen, enum event_kind kind, const struct node *node) {
	if (!screen->gesture.silent) {
		touch_screen_send_at(screen, kind, screen->gesture.at, node);
	}
}

static double position_along(const struct target *target, struct point at) {
	double dx = target->to.x - target->from.x, dy = target->to.y - target->from.y;
	double along = (at.x - target->from.x) * dx + (at.y - target->from.y) * dy;
	return along > 0 ? fmin(along / (dx * dx + dy * dy), 1) : 0;
}

static struct outcome use(struct touch_screen *screen, const struct target *target) {
	struct outcome outcome = target_use(screen, screen->view->press.control, target,
	                                    position_along(target, screen->gesture.at), 0);
	screen->gesture.changed |= outcome.changed;
	return outcome;
}

/* What the finger left is the last word, even if a script set another value meanwhile. */
static void release(struct touch_screen *screen) {
	struct view_node *control = screen->view->press.control;
	if (control && screen->gesture.changed && control_value_field(control->node->record)) {
		control_change(screen, control->node, view_control_value(control));
	}
	view_release(screen->view);
}

/* Finds the target that the finger holds. One that has gone, as with its page, is let go. */
static bool find_held(struct touch_screen *screen, struct target *target) {
	const struct press *press = &screen->view->press;
	if (press->control && target_of_part(press->control, press->part, target)) {
		return true;
	}
	release(screen);
	return false;
}

void gesture_down(struct touch_screen *screen, struct point at) {
	struct gesture *gesture = &screen->gesture;
	gesture_cancel(screen);
	*gesture = (struct gesture){.start = at,
	                            .at = at,
	                            .silent = overlays_dialog(screen->interaction),
	                            .repeat_at = NEVER,
	                            .lift_at = NEVER};
	if (settings_are_dark(&screen->view->settings)) {
		touch_screen_wake(screen);
		send(screen, EVENT_WAKE, NULL);
		return;
	}
	struct node *node = node_under(screen);
	gesture->down = true;
	gesture->on_control = node && node->type->input;
	view_focus(screen->view, NULL, 0, false);
	send(screen, EVENT_DOWN, node);

	struct view_node *control = gesture->on_control ? view_find(screen->view, node) : NULL;
	struct target target;
	if (control && target_near(control, at, &target)) {
		view_press(screen->view, control, target.part);
		if (target.kind == TARGET_REPEATING) {
			gesture->repeat_at = scene_now(screen->interaction->scene) + FIRST_REPEAT_SECONDS;
		}
		if (target.kind != TARGET_BUTTON) {
			use(screen, &target);
		}
	}
}

static void follow(struct touch_screen *screen, struct point at) {
	struct gesture *gesture = &screen->gesture;
	struct view *view = screen->view;
	double slop = fmax(MIN(view->screen.x1, view->screen.y1) * TAP_SLOP, 8);
	gesture->at = at;
	gesture->wandered |= hypot(at.x - gesture->start.x, at.y - gesture->start.y) > slop;
	struct target held, near;
	if (!find_held(screen, &held)) {
		return;
	}
	if (held.kind == TARGET_SLIDING) {
		use(screen, &held);
	} else {
		struct view_node *control = view->press.control;
		view_press_move(view, node_under(screen) == control->node &&
		                          target_near(control, at, &near) && near.part == held.part);
	}
}

void gesture_move(struct touch_screen *screen, struct point at) {
	if (screen->gesture.down) {
		follow(screen, at);
		send(screen, EVENT_MOVE, node_under(screen));
	}
}

/* 1 for the next page, -1 for the one before, and 0 if the gesture is no swipe. */
static int swipe_direction(const struct touch_screen *screen) {
	const struct gesture *gesture = &screen->gesture;
	double dx = gesture->at.x - gesture->start.x, dy = gesture->at.y - gesture->start.y;
	bool swiped = screen->view->pages.swipes && !gesture->silent &&
	              fabs(dx) > fmax(SWIPE_LENGTH * box_width(screen->view->screen), 2 * fabs(dy));
	return !swiped ? 0 : dx < 0 ? 1 : -1;
}

static void end(struct touch_screen *screen) {
	release(screen);
	screen->gesture.down = false;
	touch_screen_note_use(screen);
}

void gesture_up(struct touch_screen *screen, struct point at) {
	const struct gesture *gesture = &screen->gesture;
	if (!gesture->down) {
		return;
	}
	follow(screen, at);
	const struct node *node = node_under(screen);
	send(screen, EVENT_UP, node);
	struct target target;
	bool held = find_held(screen, &target);
	int direction = !held || target.kind == TARGET_BUTTON ? swipe_direction(screen) : 0;
	bool tapped = !gesture->on_control && !gesture->wandered && !(node && node->type->input);
	if (direction) {
		const char *page = view_neighbour_page(screen->view, direction);
		if (page) {
			scene_turn_to(screen->interaction->scene, screen->view, page);
		}
	} else if (held && target.kind == TARGET_BUTTON && screen->view->press.inside) {
		tapped = use(screen, &target).tapped;
	}
	if (tapped) {
		send(screen, EVENT_TAP, node);
	}
	end(screen);
}

void gesture_cancel(struct touch_screen *screen) {
	if (screen->gesture.down) {
		send(screen, EVENT_UP, NULL);
		end(screen);
	}
}

double gesture_advance(struct touch_screen *screen, double now) {
	struct gesture *gesture = &screen->gesture;
	if (gesture->down && gesture->repeat_at <= fmin(now, gesture->lift_at)) {
		struct target target;
		bool held = find_held(screen, &target);
		if (held && screen->view->press.inside) {
			use(screen, &target);
		}
		gesture->repeat_at = held ? now + REPEAT_SECONDS : NEVER;
	}
	if (gesture->lift_at <= now) {
		gesture_up(screen, gesture->at);
	}
	return gesture->down ? fmin(gesture->repeat_at, gesture->lift_at) : NEVER;
}
