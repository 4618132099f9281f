#include "interaction/gesture.h"

#include "interaction/aim.h"
#include "interaction/drag.h"
#include "interaction/overlays.h"
#include "interaction/targets.h"
#include "render/hit.h"

/* A swipe covers this share of the screen's width. */
#define SWIPE_LENGTH 0.15
#define FIRST_REPEAT_SECONDS 0.5
#define REPEAT_SECONDS 0.1
/* How often the finger of a `tap` moves on its way. */
#define STEP_SECONDS (1.0 / 60)

static struct node *node_under(const struct touch_screen *screen) {
	return aim_node_at(screen, screen->gesture.at, screen->gesture.source);
}

static void send(const struct touch_screen *screen, enum event_kind kind, const struct node *node) {
	if (!screen->gesture.silent) {
		touch_screen_send_at(screen, kind, screen->gesture.at,
		                     screen->gesture.misses ? NULL : node);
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
	if (control && screen->gesture.scrolls) {
		drag_end(&screen->gesture.drag, control);
	} else if (control && screen->gesture.changed && control_value_field(control->node->record) &&
	           !control_is_disabled(control->node)) {
		control_change(screen, control->node, view_control_value(control));
	}
	view_release(screen->view);
}

/* Finds the target that the finger holds. One that has gone, as with its page, is let go. */
static bool find_held(struct touch_screen *screen, struct target *target) {
	const struct press *press = &screen->view->press;
	uint64_t name = screen->gesture.target_name;
	if (press->control && (name ? target_of_hash(press->control, name, target)
	                            : target_of_part(press->control, press->part, target))) {
		return true;
	}
	release(screen);
	return false;
}

static void take_hold(struct touch_screen *screen, struct view_node *control) {
	struct gesture *gesture = &screen->gesture;
	struct target target;
	if (!target_near(control, gesture->at, &target)) {
		return;
	}
	view_press(screen->view, control, target.part);
	gesture->target_name = name_hash(target.name);
	if (target.kind == TARGET_SCROLLING || target.kind == TARGET_ROW) {
		gesture->scrolls = true;
		/* A finger that stops rolling rows has not chosen the one that it lands on. */
		gesture->wandered =
			drag_begin(&gesture->drag, control, gesture->at) && gesture->source != TOUCH_BY_NAME;
		view_press_move(screen->view, !gesture->wandered);
		return;
	}
	if (target.kind == TARGET_REPEATING) {
		gesture->repeat_at = scene_now(screen->interaction->scene) + FIRST_REPEAT_SECONDS;
	}
	if (target.kind != TARGET_BUTTON) {
		use(screen, &target);
	}
}

/* A list with no boxes to tick has rows to scroll at most, and is tapped as any widget is. */
static bool is_control(const struct node *node) {
	return node && node->type->input &&
	       (record_op(node->record) != OP_ITEMS || record_boolean(node->record, F_CHECKLIST));
}

bool gesture_down(struct touch_screen *screen, struct point at, enum touch_source source) {
	struct gesture *gesture = &screen->gesture;
	gesture_cancel(screen);
	*gesture = (struct gesture){.source = source,
	                            .start = at,
	                            .at = at,
	                            .silent = overlays_dialog(screen->interaction),
	                            .repeat_at = NEVER,
	                            .lift_at = NEVER,
	                            .lost_at = NEVER};
	if (source != TOUCH_BY_NAME && !overlays_admit_input(screen->interaction)) {
		return false;
	}
	overlays_note_use(screen->interaction);
	if (settings_are_dark(&screen->view->settings)) {
		touch_screen_wake(screen);
		send(screen, EVENT_WAKE, NULL);
		return true;
	}
	struct node *node = node_under(screen);
	gesture->down = true;
	gesture->node_name = aim_name(node);
	gesture->on_control = is_control(node);
	gesture->misses = aim_misses(screen, node);
	view_focus(screen->view, NULL, 0, false);
	send(screen, EVENT_DOWN, node);

	struct view_node *control = node && !gesture->misses ? view_find(screen->view, node) : NULL;
	if (control && view_node_has_targets(control)) {
		take_hold(screen, control);
	}
	return !gesture->misses;
}

static void follow(struct touch_screen *screen, struct point at) {
	struct gesture *gesture = &screen->gesture;
	struct view *view = screen->view;
	gesture->at = at;
	gesture->wandered |= !aim_is_near(view, at, gesture->start);
	struct target held, near;
	if (gesture->scrolls && view->press.control) {
		drag_move(&gesture->drag, view->press.control, at);
		gesture->wandered |= gesture->drag.moving;
		view_press_move(view, !gesture->wandered);
	} else if (!find_held(screen, &held)) {
		return;
	} else if (held.kind == TARGET_SLIDING) {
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
	bool swiped = screen->view->pages.swipes && !gesture->silent && !gesture->drag.moving &&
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
	bool on_button = held && (target.kind == TARGET_BUTTON || target.kind == TARGET_ROW);
	int direction = !held || on_button || gesture->scrolls ? swipe_direction(screen) : 0;
	bool is_tap = !gesture->wandered && !gesture->misses;
	bool tapped = is_tap && !gesture->on_control && !is_control(node) && aim_holds(screen, gesture);
	if (is_tap) {
		screen->last_tap = *gesture;
		screen->last_tap_at = scene_now(screen->interaction->scene);
	}
	if (direction) {
		const char *page = view_neighbour_page(screen->view, direction);
		if (page) {
			scene_turn_to(screen->interaction->scene, screen->view, page);
		}
	} else if (on_button && screen->view->press.inside) {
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

void gesture_plan(struct touch_screen *screen, struct point to, double seconds, double hold) {
	struct gesture *gesture = &screen->gesture;
	double now = scene_now(screen->interaction->scene);
	gesture->from = (struct trace){gesture->at, now};
	gesture->to = (struct trace){to, now + seconds};
	gesture->lift_at = now + seconds + hold;
}

/* Moves the finger of a `tap` as far as it has come. Returns when it next moves. */
static double travel(struct touch_screen *screen, double now) {
	const struct gesture *gesture = &screen->gesture;
	struct trace from = gesture->from, to = gesture->to;
	if (gesture->lift_at == NEVER || (gesture->at.x == to.at.x && gesture->at.y == to.at.y)) {
		return NEVER;
	}
	if (now >= to.time) {
		gesture_move(screen, to.at);
		return NEVER;
	}
	double share = (now - from.time) / (to.time - from.time);
	if (share > 0) {
		gesture_move(screen, (struct point){from.at.x + share * (to.at.x - from.at.x),
		                                    from.at.y + share * (to.at.y - from.at.y)});
	}
	return fmin(now + STEP_SECONDS, to.time);
}

double gesture_advance(struct touch_screen *screen, double now) {
	struct gesture *gesture = &screen->gesture;
	double moves_at = gesture->down ? travel(screen, now) : NEVER;
	if (gesture->down && gesture->repeat_at <= fmin(now, gesture->lift_at) &&
	    now < gesture->lost_at) {
		struct target target;
		bool held = find_held(screen, &target);
		if (held && screen->view->press.inside) {
			use(screen, &target);
		}
		gesture->repeat_at = held ? now + REPEAT_SECONDS : NEVER;
	}
	if (gesture->lost_at <= now) {
		gesture_cancel(screen);
	}
	if (gesture->lift_at <= now) {
		gesture_up(screen, gesture->at);
	}
	return gesture->down
	           ? fmin(fmin(gesture->repeat_at, gesture->lift_at), fmin(moves_at, gesture->lost_at))
	           : NEVER;
}
