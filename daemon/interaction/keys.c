#include "interaction/keys.h"

#include <stdlib.h>
#include <string.h>

#include "interaction/overlays.h"
#include "interaction/targets.h"
#include "nodes/controls/scroll.h"
#include "protocol/json_writer.h"
#include "render/hit.h"

/* A place for the focus ring. */
struct stop {
	struct view_node *control;
	struct target target;
	size_t rank; /* In the order of drawing. */
};

struct stops {
	struct buffer buffer;
	struct stop *items;
	size_t count;
};

static struct point center_of(const struct stop *stop) {
	return rect_center(rect_from_box(stop->target.box));
}

static int compare_stops(const void *left, const void *right) {
	const struct stop *a = left, *b = right;
	struct box first = a->control->area, second = b->control->area;
	return first.y0 != second.y0   ? first.y0 - second.y0
	       : first.x0 != second.x0 ? first.x0 - second.x0
	                               : (a->rank > b->rank) - (a->rank < b->rank);
}

/*
 * A notice goes by itself, so a target counts as within reach though it is under one. A list is one
 * stop, so that a knob need not pass all its rows.
 */
static void add_stops(struct buffer *out, struct view_node *control) {
	struct buffer list = view_node_list_targets(control);
	const struct target *targets = (const struct target *)list.data;
	for (size_t i = 0; i < list.length / sizeof *targets; i++) {
		struct stop stop = {control, targets[i], out->length};
		if (targets[i].kind != TARGET_ROW &&
		    (node_is_overlay(control->node) ||
		     view_object_at(control->view, center_of(&stop)) == control->node)) {
			buffer_append(out, &stop, sizeof stop);
		}
	}
	buffer_finish(&list);
}

/* In reading order. With a dialog, they are its own alone. */
static struct stops list_stops(struct view *view, const struct node *dialog) {
	struct buffer buffer = budget_buffer_with_reserve(view->resources->budget);
	for (size_t i = 0; i < view->stack_count; i++) {
		const struct node *node = view->stack[i] ? view->stack[i]->node : NULL;
		if (node && view_node_has_targets(view->stack[i]) &&
		    (dialog ? node == dialog : !node_is_overlay(node))) {
			add_stops(&buffer, view->stack[i]);
		}
	}
	struct stops stops = {buffer, (struct stop *)buffer.data, buffer.length / sizeof(struct stop)};
	if (stops.count) {
		qsort(stops.items, stops.count, sizeof *stops.items, compare_stops);
	}
	return stops;
}

static const struct stop *find_focused(const struct stops *stops, const struct focus *focus) {
	for (size_t i = 0; i < stops->count; i++) {
		if (stops->items[i].control == focus->control &&
		    stops->items[i].target.part == focus->part) {
			return &stops->items[i];
		}
	}
	return NULL;
}

/* The nearest one that is wholly below it, or above it; or else the same. */
static const struct stop *find_vertical(const struct stops *stops, const struct stop *from,
                                        int direction) {
	const struct stop *nearest = from;
	struct box own = from->target.box;
	double least = INFINITY;
	for (size_t i = 0; i < stops->count; i++) {
		struct box box = stops->items[i].target.box;
		double x = center_of(from).x, gap = direction > 0 ? box.y0 - own.y1 : own.y0 - box.y1;
		double cost = 2 * gap + fabs(x - CLAMP(x, box.x0, box.x1));
		if (gap >= -1 && cost < least) {
			least = cost;
			nearest = &stops->items[i];
		}
	}
	return nearest;
}

/* Gives the ring to a row of the list: the top one at first. False past either end. */
static bool move_in_rows(struct touch_screen *screen, const struct stop *stop, int steps) {
	struct view *view = screen->view;
	struct scroll *scroll = &stop->control->scroll;
	double now = scene_now(screen->interaction->scene);
	if (!view->focus.adjusting) {
		scroll_select_top(scroll, now);
	} else if (!scroll_select(scroll, steps, now)) {
		return false;
	}
	view_focus(view, stop->control, stop->target.part, true);
	/* Drawing the rows notes the key of the chosen one, before any new data can come. */
	target_of_part(stop->control, SCROLL_PART, &(struct target){0});
	return true;
}

/* Left and right go through every stop and round again, since a knob has no other direction. */
static void move(struct touch_screen *screen, const struct stops *stops, int across, int down) {
	struct view *view = screen->view;
	const struct stop *stop = find_focused(stops, &view->focus);
	bool in_rows = stop && stop->target.kind == TARGET_SCROLLING;
	if (in_rows && (view->focus.adjusting || down > 0) &&
	    move_in_rows(screen, stop, across + down)) {
		return;
	}
	if (stop && view->focus.adjusting && !in_rows) {
		target_use(screen, stop->control, &stop->target, 0, across - down);
	} else if (stops->count) {
		stop = !stop  ? stops->items
		       : down ? find_vertical(stops, stop, down)
		              : &stops->items[(stop - stops->items + stops->count + across) % stops->count];
		view_focus(view, stop->control, stop->target.part, false);
	}
}

/* It goes into the list, ticks the row that has the ring, or else leaves the list again. */
static void press_rows(struct touch_screen *screen, const struct stop *stop) {
	struct target row;
	if (!screen->view->focus.adjusting) {
		move_in_rows(screen, stop, 0);
	} else if (target_of_part(stop->control, scroll_part_of(stop->control->scroll.row), &row)) {
		move_in_rows(screen, stop, 0);
		target_use(screen, stop->control, &row, 0, 0);
	} else {
		view_focus(screen->view, stop->control, stop->target.part, false);
	}
}

static void press(struct touch_screen *screen, const struct stop *stop) {
	struct view *view = screen->view;
	if (stop->target.kind == TARGET_SCROLLING) {
		press_rows(screen, stop);
	} else if (stop->target.kind == TARGET_SLIDING) {
		view_focus(view, stop->control, stop->target.part, !view->focus.adjusting);
	} else if (target_use(screen, stop->control, &stop->target, 0, 0).tapped) {
		touch_screen_send_at(screen, EVENT_TAP, center_of(stop), stop->control->node);
	}
}

/* Keyboards, keypads and remote controls have different names for keys that mean the same. */
static const char *meaning_of(const char *key) {
	static const char *const meanings[][2] = {
		{"ok", "enter"},   {"select", "enter"}, {"tab", "right"},
		{"esc", "cancel"}, {"back", "cancel"},  {"exit", "cancel"},
		{"dot", "."},      {"comma", "."},      {"minus", "-"},
	};
	key += strncmp(key, "kp", 2) == 0 ? 2 : strncmp(key, "numeric_", 8) == 0 ? 8 : 0;
	for (size_t i = 0; i < ARRAY_LENGTH(meanings); i++) {
		if (strcmp(key, meanings[i][0]) == 0) {
			return meanings[i][1];
		}
	}
	return key;
}

static void act(struct touch_screen *screen, const struct node *dialog, const char *key) {
	struct view *view = screen->view;
	int across = !strcmp(key, "right") - !strcmp(key, "left");
	int down = !strcmp(key, "down") - !strcmp(key, "up");
	struct stops stops = list_stops(view, dialog);
	const struct stop *focused = find_focused(&stops, &view->focus);
	struct stop typed = {dialog ? view_find(view, dialog) : NULL};
	if (across || down) {
		move(screen, &stops, across, down);
	} else if (focused && strcmp(key, "enter") == 0) {
		press(screen, focused);
	} else if (dialog && target_named(typed.control, key, &typed.target)) {
		view_focus(view, NULL, 0, false);
		press(screen, &typed);
	} else if (strcmp(key, "cancel") == 0) {
		view_focus(view, NULL, 0, false);
	}
	buffer_finish(&stops.buffer);
}

void keys_press(struct touch_screen *screen, const char *key) {
	if (!overlays_admit_input(screen->interaction)) {
		return;
	}
	overlays_note_use(screen->interaction);
	const struct node *dialog = overlays_dialog(screen->interaction);
	if (!dialog) {
		struct buffer members = touch_screen_open_event(screen);
		json_put_string(&members, "key", key);
		touch_screen_send_event(screen, EVENT_KEY, &members);
	}
	if (!settings_are_dark(&screen->view->settings)) {
		touch_screen_note_use(screen);
		act(screen, dialog, meaning_of(key));
	} else if (screen->view->settings.idle_seconds > 0) {
		touch_screen_wake(screen);
	}
}
