#include "sight.h"

#include <stdio.h>
#include <string.h>

#include "protocol/json_writer.h"
#include "screens.h"

static void put_name(struct buffer *out, const char *key, const char *name) {
	if (*name) {
		json_put_string(out, key, name);
	} else {
		json_put_null(out, key);
	}
}

static void announce_page(struct server *server, struct sight *sight, const struct view *view) {
	const struct scene *scene = server->host->scene;
	double at;
	const char *page = pages_current(&view->pages, view->tree) ?: "";
	const char *next = pages_next(&view->pages, view->tree, &at) ?: "";
	at = *next ? at : NEVER;
	if (strcmp(page, sight->page) == 0 && strcmp(next, sight->next) == 0 && at == sight->next_at &&
	    sight->is_known) {
		return;
	}
	snprintf(sight->page, sizeof sight->page, "%s", page);
	snprintf(sight->next, sizeof sight->next, "%s", next);
	sight->next_at = at;
	sight->is_known = true;

	struct buffer members = budget_buffer_with_reserve(server->host->budget);
	put_name(&members, "page", page);
	put_name(&members, "next", next);
	json_put_number(&members, "in", round(fmax(at - scene_now(scene), 0) * 1000) / 1000);
	scene_put_screen(&members, scene, view);
	server_send_event(server, EVENT_PAGE, &members);
	buffer_finish(&members);
}

static bool is_in_sight(const struct screens *screens, const struct node *node) {
	list_for_each(struct view_node, view_node, &node->attachments, node_link) {
		if (view_node->place.shown && screens->each[view_node->view->index].sight.lit) {
			return true;
		}
	}
	return false;
}

void sight_announce(struct screens *screens, int index, bool lit) {
	struct sight *sight = &screens->each[index].sight;
	const struct view *view = screens->each[index].frames.view;
	struct host *host = screens->server->host;
	uint64_t layouts = view->layouts, last_serial = view->tree->last_serial;
	bool has_moved = layouts != sight->layouts || lit != sight->lit;
	if (has_moved || !sight->is_known) {
		announce_page(screens->server, sight, view);
	}
	/* A shape that stands alone is shown with no layout. */
	has_moved |= last_serial != sight->last_serial && view->tree->player_count;
	sight->layouts = layouts;
	sight->last_serial = last_serial;
	sight->lit = lit;
	if (!has_moved) {
		return;
	}
	tree_for_each(node, view->tree) {
		const struct place *place = &view_find(view, node)->place;
		node->last_width = place->shown ? box_width(place->box) : node->last_width;
		if (node_can_play(node)) {
			scene_set_in_sight(host->scene, node, is_in_sight(screens, node));
		}
	}
}

/* Where the focus ring moves would give a PIN away, so then all of the screen counts as changed. */
static struct region damage_to_tell(const struct view *view) {
	node_for_each_child(overlay, &view->tree->overlays) {
		const struct value *input = record_find(overlay->record, F_INPUT);
		if (input && input->keyword == DIALOG_PIN) {
			return (struct region){1, {view->screen}};
		}
	}
	return view->damage;
}

void sight_announce_frame(struct server *server, const struct view *view) {
	if (!server_has_subscriber(server, EVENT_FRAME)) {
		return;
	}
	struct region damage = damage_to_tell(view);
	struct buffer members = budget_buffer_with_reserve(server->host->budget);
	json_open(&members, "boxes", '[');
	for (int i = 0; i < damage.count; i++) {
		struct box box = box_intersect(damage.boxes[i], view->screen);
		if (!box_empty(box)) {
			json_open(&members, NULL, '[');
			json_put_number(&members, NULL, box.x0);
			json_put_number(&members, NULL, box.y0);
			json_put_number(&members, NULL, box_width(box));
			json_put_number(&members, NULL, box_height(box));
			json_close(&members, ']');
		}
	}
	json_close(&members, ']');
	scene_put_screen(&members, server->host->scene, view);
	server_send_event(server, EVENT_FRAME, &members);
	buffer_finish(&members);
}
