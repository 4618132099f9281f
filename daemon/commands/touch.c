/* ask, toast and tap. */

#include <ctype.h>

#include "commands/call.h"
#include "interaction/aim.h"
#include "interaction/gesture.h"
#include "interaction/keys.h"
#include "interaction/overlays.h"
#include "interaction/targets.h"
#include "render/hit.h"

#define FINGER_TIMEOUT_SECONDS 30

static bool check_overlay(struct call *call) {
	if (record_op(call->record) == OP_ASK && !call->has_client) {
		return error_set(&call->error, ERROR_UNSUPPORTED, NULL, "ask needs a client to answer to");
	}
	return !call->host->direct ||
	       error_set(&call->error, ERROR_UNSUPPORTED, NULL,
	                 "there is no %s with --direct, which keeps no copy of the screen",
	                 ops[record_op(call->record)].name);
}

static enum progress run_overlay(struct call *call) {
	struct interaction *interaction = call->host->interaction;
	bool opened = overlays_open(interaction, call->record,
	                            record_op(call->record) == OP_ASK ? call : NULL, &call->error);
	interaction_advance(interaction);
	return progress_of(opened);
}

/* Refuses any of the others beside that field. */
static bool check_alone(struct call *call, enum field_id field, const uint16_t *others) {
	for (; record_find(call->record, field) && *others; others++) {
		if (record_find(call->record, *others)) {
			return error_set(&call->error, ERROR_BAD_VALUE, fields[*others].name,
			                 "tap has %s or %s, not both", fields[field].name,
			                 fields[*others].name);
		}
	}
	return true;
}

static bool check_tap(struct call *call) {
	const struct record *record = call->record;
	if (!check_alone(call, F_FINGER, FIELDS(F_ID, F_PART, F_DRAG_TO, F_DRAG_TIME, F_HOLD)) ||
	    !check_alone(call, F_PRESSED_KEY,
	                 FIELDS(F_ID, F_PART, F_X, F_Y, F_DRAG_TO, F_DRAG_TIME, F_HOLD, F_FINGER))) {
		return false;
	}
	if (record_find(record, F_PRESSED_KEY) || record_keyword(record, F_FINGER) == FINGER_CANCEL) {
		return true;
	}
	bool by_name = record_find(record, F_ID) || record_find(record, F_PART);
	bool has_x = record_find(record, F_X), has_y = record_find(record, F_Y);
	if (by_name ? !has_x && !has_y : has_x && has_y) {
		return true;
	}
	return error_set(&call->error, by_name ? ERROR_BAD_VALUE : ERROR_MISSING_FIELD, "id",
	                 "tap needs either an id or a part, or else both x and y");
}

/* A shape may be tapped through its caption, but no control takes a touch that is for another. */
static bool check_reach(struct call *call, const struct touch_screen *screen,
                        const struct node *node, struct point at) {
	const struct node *top = aim_node_at(screen, at, TOUCH_BY_NAME);
	if (!top || top == node || (!top->type->input && !node->type->input)) {
		return true;
	}
	return node_is_overlay(top)
	           ? error_set(&call->error, ERROR_NOT_FOUND, "id",
	                       "\"%s\" is under a dialog, which must be answered first", node->id)
	           : error_set(&call->error, ERROR_NOT_FOUND, "id", "\"%s\" is under \"%s\"", node->id,
	                       top->id);
}

static bool find_named_point(struct call *call, const struct touch_screen *screen,
                             struct point *at) {
	const char *id = record_text(call->record, F_ID), *part = record_text(call->record, F_PART);
	const struct node *node = id ? tree_require(&call->scene->tree, id, &call->error)
	                             : overlays_dialog(call->host->interaction);
	if (!node) {
		return id ? false
		          : error_set(&call->error, ERROR_NOT_FOUND, "part",
		                      "no dialog is open, so part needs an id");
	}
	struct view_node *view_node = view_find(call->view, node);
	struct target target = {.box = view_node_extent(view_node)};
	if (!view_node->place.shown || box_empty(target.box)) {
		return error_set(&call->error, ERROR_NOT_FOUND, "id",
		                 "\"%s\" is not on the screen: it is hidden, or on another page", node->id);
	}
	if (control_is_disabled(node)) {
		error_set(&call->warning, ERROR_BAD_VALUE, "id", "\"%s\" is disabled, and takes no touch",
		          node->id);
	} else if (!(node->type->input && target_named(view_node, part, &target)) && part) {
		return error_set(&call->error, ERROR_NOT_FOUND, "part", "\"%s\" has no part \"%s\"%s",
		                 node->id, part, view_node->scroll.window > 0 ? " in sight" : "");
	}
	*at = rect_center(rect_from_box(target.box));
	return check_reach(call, screen, node, *at);
}

static struct point on_screen(const struct view *view, struct point at) {
	return (struct point){CLAMP(at.x, 0, view->screen.x1 - 1), CLAMP(at.y, 0, view->screen.y1 - 1)};
}

static void come_down(struct call *call, struct touch_screen *screen, struct point at,
                      enum touch_source source) {
	if (!gesture_down(screen, on_screen(call->view, at), source)) {
		error_set(&call->warning, ERROR_BAD_VALUE, "x",
		          "the touch pressed nothing, since what was there has only just gone; wait a "
		          "moment, or tap by id");
	}
}

static bool tap_whole(struct call *call, struct touch_screen *screen, struct point at) {
	const struct record *record = call->record;
	enum touch_source source = record_find(record, F_X) ? TOUCH_BY_PLACE : TOUCH_BY_NAME;
	if (source == TOUCH_BY_NAME && !find_named_point(call, screen, &at)) {
		return false;
	}
	come_down(call, screen, at, source);
	const struct value *to = record_find(record, F_DRAG_TO);
	gesture_plan(screen, on_screen(call->view, to ? length_point(call->view->screen, to) : at),
	             record_number(record, F_DRAG_TIME), record_number(record, F_HOLD));
	return true;
}

/* A step does nothing to a touch that began in another way, such as a real finger's. */
static void take_step(struct call *call, struct touch_screen *screen, struct point at) {
	enum finger_step step = record_keyword(call->record, F_FINGER);
	if (step == FINGER_DOWN) {
		come_down(call, screen, at, TOUCH_BY_FINGER);
	} else if (screen->gesture.lost_at == NEVER) {
		return;
	} else if (step == FINGER_CANCEL) {
		gesture_cancel(screen);
	} else {
		(step == FINGER_MOVE ? gesture_move : gesture_up)(screen, on_screen(call->view, at));
	}
	screen->gesture.lost_at = scene_now(call->scene) + FINGER_TIMEOUT_SECONDS;
}

static void press_key(struct touch_screen *screen, const char *name) {
	char key[LIMIT_NAME_BYTES + 1] = "";
	for (size_t i = 0; name[i]; i++) {
		key[i] = (char)tolower((unsigned char)name[i]);
	}
	keys_press(screen, key);
}

static enum progress run_tap(struct call *call) {
	const struct record *record = call->record;
	enum progress progress = call_refresh(call);
	if (progress != PROGRESS_DONE) {
		return progress;
	}
	struct interaction *interaction = call->host->interaction;
	struct touch_screen *screen = &interaction->screens[call->view->index];
	struct rect place = length_box(call->view->screen, record);
	struct point at = {place.x, place.y};
	if (record_find(record, F_PRESSED_KEY)) {
		press_key(screen, record_text(record, F_PRESSED_KEY));
	} else if (record_find(record, F_FINGER)) {
		take_step(call, screen, at);
	} else if (!tap_whole(call, screen, at)) {
		return PROGRESS_FAILED;
	}
	interaction_advance(interaction);
	return PROGRESS_DONE;
}

const struct handler overlay_handler = {.check = check_overlay, .run = run_overlay};
const struct handler tap_handler = {.check = check_tap, .run = run_tap};
