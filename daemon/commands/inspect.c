/* get, list and dump. */

#include <stdlib.h>

#include "commands/bounds.h"
#include "commands/call.h"
#include "model/filter.h"
#include "protocol/encode.h"
#include "protocol/json_writer.h"
#include "render/trouble.h"
#include "scene/loading.h"

static double to_milliseconds(double seconds) {
	return seconds < 1e12 ? ceil(seconds * 1000) / 1000 : seconds;
}

/* Where it is not known, the ttl will do, so that a replay is stale too. */
static void put_age(struct call *call, const struct node *node) {
	double age = node_age(node, scene_now(call->scene)), ttl = record_number(node->record, F_TTL);
	age = ttl > 0 ? fmax(to_milliseconds(age), node->stale ? ttl : 0) : floor(age);
	if (age > 0 && (ttl > 0 || record_is(node->record, OP_HAS_VALUE))) {
		json_put_number(call->results, "age", age);
	}
}

static void open_command(struct call *call, const char *key, const struct node *node) {
	json_open(call->results, key, '{');
	node_encode_members(call->results, node, scene_now(call->scene), scene_wall(call->scene));
	if (node->image) {
		json_put_base64(call->results, "data", node->image->bytes, node->image->length);
	}
}

/* False once it has put the last of the node's commands. */
static bool dump_some(struct call *call, const struct node *node) {
	struct buffer *out = call->results;
	size_t length = out->length;
	if (!call->cursor_begun) {
		open_command(call, NULL, node);
	} else if (json_open(out, NULL, '{'), !node_encode_next(out, node, &call->cursor_position)) {
		out->length = length;
		return false;
	}
	put_age(call, node);
	json_close(out, '}');
	return true;
}

static void put_description(struct call *call, const struct node *node) {
	view_judge(call->view, scene_now(call->scene));
	struct view_node *view_node = view_find(call->view, node);
	const struct verdict *verdict = view_node->verdict;
	if (*verdict->reason) {
		json_put_string(call->results, "reason", verdict->reason);
	}
	if (verdict->placeholder.shows) {
		json_put_string(call->results, "shown", verdict->placeholder.text);
		json_put_string(call->results, "severity", severity_name(verdict->severity));
	} else if (node->type->describe) {
		const struct place nowhere = {0};
		struct draw_context context =
			view_node_context(view_node, &nowhere, scene_now(call->scene), &call->error);
		node->type->describe(call->results, &context);
	}
}

static enum progress run_get(struct call *call) {
	scene_expire(call->scene);
	const struct node *node =
		tree_require(&call->scene->tree, record_text(call->record, F_ID), &call->error);
	enum progress progress = node ? bounds_prepare(call, node) : PROGRESS_FAILED;
	if (progress == PROGRESS_DONE) {
		open_command(call, "object", node);
		json_close(call->results, '}');
		json_put_boolean(call->results, "stale", node->stale);
		json_put_number(call->results, "age",
		                to_milliseconds(node_age(node, scene_now(call->scene))));
		if (node_can_play(node)) {
			json_put_boolean(call->results, "in_sight", node->in_sight);
		}
		bounds_put(call, node);
		put_description(call, node);
	}
	return progress;
}

static int compare_serials(const void *left, const void *right) {
	return (*(struct node *const *)left)->serial < (*(struct node *const *)right)->serial ? -1 : 1;
}

static enum progress run_list(struct call *call) {
	scene_expire(call->scene);
	const struct tree *tree = &call->scene->tree;
	struct node_filter filter = filter_from(call->record);
	struct index_range range = filter_candidates(&filter, tree);
	struct buffer found = budget_buffer_with_reserve(call->host->budget);
	for (size_t i = range.first; i < range.end; i++) {
		if (filter_passes(&filter, tree->by_id.entries[i].item)) {
			buffer_append(&found, &tree->by_id.entries[i].item, sizeof(struct node *));
		}
	}
	struct node **nodes = (struct node **)found.data;
	size_t count = found.length / sizeof(struct node *);
	if (count) {
		qsort(nodes, count, sizeof(struct node *), compare_serials);
	}
	json_open(call->results, "ids", '[');
	for (size_t i = 0; i < count; i++) {
		json_put_string(call->results, NULL, nodes[i]->id);
	}
	json_close(call->results, ']');
	call->results->failed |= found.failed;
	buffer_finish(&found);
	return PROGRESS_DONE;
}

static void put_load(struct buffer *out, const struct named_image *entry) {
	json_open(out, NULL, '{');
	json_put_string(out, "op", "load");
	json_put_string(out, "name", entry->name);
	if (image_is_raw(entry->image)) {
		json_put_string(out, "format", fields[F_RAW_FORMAT].keywords[entry->image->format]);
		json_put_number(out, "w", entry->image->width);
		json_put_number(out, "h", entry->image->height);
	}
	json_put_base64(out, "data", entry->image->bytes, entry->image->length);
	json_close(out, '}');
}

static void begin_dump(struct call *call, const struct index *images) {
	struct scene *scene = call->scene;
	json_open(call->results, "commands", '[');
	if (scene->theme) {
		record_encode(call->results, NULL, scene->theme);
	}
	for (size_t i = 0; i < images->count; i++) {
		put_load(call->results, images->entries[i].item);
	}
}

static void end_dump(struct call *call, const struct index *images) {
	struct buffer *out = call->results;
	for (size_t i = 0; i < images->count; i++) {
		const struct named_image *entry = images->entries[i].item;
		if (entry->unloaded) {
			json_open(out, NULL, '{');
			json_put_string(out, "op", "unload");
			json_put_string(out, "name", entry->name);
			json_close(out, '}');
		}
	}
	tree_encode_pages(out, &call->scene->tree);
	scene_for_each_view(view, call->scene) {
		if (pages_were_chosen(&view->pages, view->tree)) {
			json_open(out, NULL, '{');
			pages_encode_members(out, &view->pages, view->tree);
			scene_put_screen(out, call->scene, view);
			json_close(out, '}');
		}
	}
	json_close(out, ']');
}

/* A long dump takes turns, and keeps the scene lock, so the object that it stopped at is still
 * there. */
static enum progress run_dump(struct call *call) {
	struct scene *scene = call->scene;
	struct buffer *out = call->results;
	const struct index *images = record_boolean(call->record, F_IMAGES)
	                                 ? &scene->resources.named_images.by_name
	                                 : &(struct index){0};
	if (!call->begun) {
		call->begun = true;
		scene_expire(scene);
		scene_sweep_images(scene);
		begin_dump(call, images);
		call->cursor = node_next(&scene->tree.root);
	}
	while (call->cursor && !out->failed) {
		if (!(call->cursor_begun = dump_some(call, call->cursor))) {
			call->cursor = node_next(call->cursor);
			call->cursor_position = 0;
		}
		if (clock_now() > call->deadline) {
			return PROGRESS_MORE;
		}
	}
	end_dump(call, images);
	return PROGRESS_DONE;
}

const struct handler get_handler = {.run = run_get};
const struct handler list_handler = {.run = run_list};
const struct handler dump_handler = {.run = run_dump};
