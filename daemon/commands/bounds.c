#include "commands/bounds.h"

#include <stdio.h>
#include <string.h>

#include "protocol/json_writer.h"
#include "render/refresh.h"
#include "render/view_layout.h"
#include "scene/scene.h"

/* Room for four numbers within LIMIT_COORDINATE and their signs. JSON allows the spaces. */
#define BOUNDS_WIDTH 37

struct late_bounds {
	size_t offset; /* In the results. */
	struct view *view;
	char id[LIMIT_NAME_BYTES + 1];
};

static struct box bounds_of(const struct view *view, const struct node *node) {
	const struct view_node *view_node = view_find(view, node);
	struct box box =
		box_empty(view_node->place.box) ? view_node_extent(view_node) : view_node->place.box;
	return box_empty(box) ? (struct box){0} : box;
}

static int format_bounds(char text[64], struct box box) {
	return snprintf(text, 64, "[%d,%d,%d,%d]", box.x0, box.y0, box_width(box), box_height(box));
}

static void put_later(struct call *call, const struct node *node) {
	char text[64];
	snprintf(text, sizeof text, "[0,0,0,0%*s]", BOUNDS_WIDTH - 9, "");
	json_put_raw(call->results, "bounds", text, BOUNDS_WIDTH);
	struct late_bounds late = {call->results->length - BOUNDS_WIDTH, call->view};
	snprintf(late.id, sizeof late.id, "%s", node->id);
	buffer_append(&call->late_bounds, &late, sizeof late);
	call->results->failed |= call->late_bounds.failed;
}

/* A node that has just ceased to be a tile still has its place until the next layout. */
static bool awaits_layout(const struct view *view, const struct node *node) {
	return view->needs_layout &&
	       (node_depends_on_layout(node) || !box_empty(view_find(view, node)->place.box));
}

static enum progress refresh(struct call *call, const struct node *node) {
	struct view *view = call->view;
	if (awaits_layout(view, node)) {
		call->nodes_laid_out += call->scene->tree.by_id.count;
		view_layout(view, scene_now(call->scene));
	}
	bool has_place = !box_empty(view_find(view, node)->place.box);
	return has_place ? PROGRESS_DONE : view_refresh_node(view, node);
}

enum progress bounds_prepare(struct call *call, const struct node *node) {
	if (node_depends_on_layout(node)) {
		view_take_turns(call->view, scene_now(call->scene));
	}
	bool later = awaits_layout(call->view, node) && call->nodes_laid_out > LIMIT_NODES_LAID_OUT;
	return later ? PROGRESS_DONE : refresh(call, node);
}

void bounds_put(struct call *call, const struct node *node) {
	if (awaits_layout(call->view, node)) {
		put_later(call, node);
	} else {
		char text[64];
		int length = format_bounds(text, bounds_of(call->view, node));
		json_put_raw(call->results, "bounds", text, length);
	}
}

void bounds_finish_line(struct call *call) {
	const struct late_bounds *list = (const struct late_bounds *)call->late_bounds.data;
	for (size_t i = 0; i < call->late_bounds.length / sizeof *list; i++) {
		const struct node *node = tree_find(&call->scene->tree, list[i].id);
		if (node && !call->results->failed) {
			char text[64];
			call->view = list[i].view;
			refresh(call, node);
			/* The closing bracket is there already, after the spaces. */
			int length = format_bounds(text, bounds_of(call->view, node)) - 1;
			memcpy(call->results->data + list[i].offset, text, MIN(length, BOUNDS_WIDTH - 1));
		}
	}
	buffer_finish(&call->late_bounds);
	call->nodes_laid_out = 0;
}
